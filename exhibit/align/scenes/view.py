"""What is kept of one image of a place, and the forms in which it is compared."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, resized
from exhibit.core.pixels import Source, as_grey, as_rgb, size_of
from exhibit.core.units import Size

VIEW_SIDE = 640  # pixels; keypoints are found at this size
THUMBNAIL_SIDE = 432
THUMBNAIL_QUALITY = 85
KEYPOINTS = 1000
SHORTEST_SIDE = 48  # pixels of the view
FAINTEST_DETAIL = 0.5  # standard deviation, in grey levels


@dataclass(frozen=True, slots=True, eq=False)
class View:
    """Positions are in the thumbnail's pixels, so tolerances hold at any resolution."""

    source_size: Size
    size: Size
    to_source: Array
    points: Array
    descriptors: Array
    """The square roots of SIFT's bins (Arandjelovic and Zisserman, 2012), two to a byte."""
    thumbnail: bytes
    """A grey JPEG."""
    colours: Array
    """A few Lab cells, which tell which other views are worth trying first."""


def view_of(source: Source) -> View:
    raster = source.view(VIEW_SIDE)
    grey = as_grey(raster.pixels)
    width, height = size_of(grey)
    if min(width, height) < SHORTEST_SIDE:
        raise Unusable("too small or narrow to match with other views")
    if grey.std() < FAINTEST_DETAIL:
        raise Unusable("blank, with no detail to match")
    grey = cv2.normalize(grey, None, 0, 255, cv2.NORM_MINMAX)
    factor = THUMBNAIL_SIDE / max(width, height)
    size = round(width * factor), round(height * factor)
    thumbnail = cv2.resize(
        grey, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    )
    points, descriptors = _keypoints(grey)
    cells = cv2.resize(as_rgb(raster.pixels), (6, 4), interpolation=cv2.INTER_AREA)
    return View(
        source.size,
        size,
        raster.to_source @ resized(width / size[0], height / size[1]),
        ((points + 0.5) * np.divide(size, (width, height)) - 0.5).astype(np.float32),
        descriptors,
        cv2.imencode(".jpg", thumbnail, [cv2.IMWRITE_JPEG_QUALITY, THUMBNAIL_QUALITY])[1].tobytes(),
        cv2.cvtColor(cells, cv2.COLOR_RGB2Lab),
    )


def _keypoints(grey: Array) -> tuple[Array, Array]:
    # Evening out the contrast lets shadows and dusk yield their share of keypoints.
    evened = cv2.createCLAHE(3, (4, 4)).apply(grey)
    sift = cv2.SIFT_create(KEYPOINTS, contrastThreshold=0.02, enable_precise_upscale=True)
    keypoints, bins = sift.detectAndCompute(evened, None)
    if not keypoints:
        return np.empty((0, 2)), np.empty((0, 64), np.uint8)
    points = cv2.KeyPoint_convert(keypoints)
    # OpenCV's order may depend on its threads.
    order = np.lexsort([[each.angle for each in keypoints], *points.T])
    roots = np.minimum(np.sqrt(bins[order]).round(), 15).astype(np.uint8)
    return points[order], roots[:, :64] << 4 | roots[:, 64:]


class Unpacked:
    """A view made ready for comparing. Each form is worked out when it is first needed."""

    def __init__(self, view: View, rim: float) -> None:
        self.view, self.size, self.rim = view, view.size, rim

    def inner(self, points: Array) -> Array:
        """Which points are clear of the top and bottom, where cameras print their captions."""
        return np.abs((points[:, 1] + 0.5) / self.size[1] - 0.5) <= 0.5 - self.rim

    @cached_property
    def descriptors(self) -> Array:
        packed = self.view.descriptors
        roots = np.hstack([packed >> 4, packed & 15]).astype(np.float32)
        return roots / np.maximum(np.linalg.norm(roots, axis=1, keepdims=True), 1)

    @cached_property
    def texture(self) -> Array:
        """Fine detail at one contrast throughout, which outlasts fog, dusk and leaf-fall."""
        grey = cv2.imdecode(np.frombuffer(self.view.thumbnail, np.uint8), cv2.IMREAD_GRAYSCALE)
        grey = grey.astype(np.float32)
        detail = cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 2.5)
        return detail / (np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 2.5)) + FAINTEST_DETAIL)
