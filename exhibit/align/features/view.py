"""What is kept of one image of a place, and the forms in which it is compared."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, resized
from exhibit.core.pixels import Source, as_grey, as_rgb, size_of
from exhibit.core.units import Size

THUMBNAIL_SIDE = 432
THUMBNAIL_QUALITY = 85
KEYPOINTS = 1000
SHORTEST_SIDE = 32  # pixels of the thumbnail
FAINTEST_DETAIL = 0.5  # standard deviation, in grey levels
_KEPT = 48  # views whose forms stay in memory, about 1 MB each: a chain's keys and as many more


@dataclass(frozen=True, slots=True, eq=False)
class View:
    """Positions are in the thumbnail's pixels, so tolerances hold at any resolution."""

    source_size: Size
    size: Size
    to_source: Array
    thumbnail: bytes
    """A grey JPEG."""
    colours: Array
    """A few cells, which tell which other views are worth trying first."""


def view_of(source: Source) -> View:
    raster = source.view(THUMBNAIL_SIDE)
    grey = as_grey(raster.pixels)
    width, height = size_of(grey)
    if min(width, height) < SHORTEST_SIDE:
        raise Unusable("too small or narrow to match with other views")
    if cv2.meanStdDev(grey)[1].item() < FAINTEST_DETAIL:
        raise Unusable("blank, with no detail to match")
    factor = THUMBNAIL_SIDE / max(width, height)
    size = round(width * factor), round(height * factor)
    grey = cv2.normalize(grey, None, 0, 255, cv2.NORM_MINMAX)
    thumbnail = cv2.resize(grey, size, interpolation=cv2.INTER_CUBIC)
    cells = cv2.resize(as_rgb(raster.pixels), (6, 4), interpolation=cv2.INTER_AREA)
    return View(
        source.size,
        size,
        raster.to_source @ resized(width / size[0], height / size[1]),
        cv2.imencode(".jpg", thumbnail, [cv2.IMWRITE_JPEG_QUALITY, THUMBNAIL_QUALITY])[1].tobytes(),
        cv2.cvtColor(cells, cv2.COLOR_RGB2YCrCb),
    )


class Unpacked:
    """A view made ready for comparing. Each form is worked out when it is first needed."""

    def __init__(self, view: View, rim: float) -> None:
        self.view, self.size, self.rim = view, view.size, rim

    def inner(self, points: Array) -> Array:
        """Which points are clear of the top and bottom, where cameras print their captions."""
        return np.abs((points[:, 1] + 0.5) / self.size[1] - 0.5) <= 0.5 - self.rim

    @property
    def texture(self) -> Array:
        """Fine detail at one contrast throughout, which outlasts fog, dusk and leaf-fall."""
        return _texture(self.view.thumbnail)

    @property
    def keypoints(self) -> tuple[Array, Array]:
        """Their places, and the unit roots of SIFT's bins (Arandjelovic and Zisserman, 2012)."""
        return _keypoints(self.view.thumbnail)


def _decoded(thumbnail: bytes) -> Array:
    return cv2.imdecode(np.frombuffer(thumbnail, np.uint8), cv2.IMREAD_GRAYSCALE)


@lru_cache(_KEPT)
def _texture(thumbnail: bytes) -> Array:
    grey = _decoded(thumbnail).astype(np.float32)
    detail = cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 2.5)
    return detail / (np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 2.5)) + FAINTEST_DETAIL)


@lru_cache(_KEPT)
def _keypoints(thumbnail: bytes) -> tuple[Array, Array]:
    # Evening out the contrast lets shadows and dusk yield their share of keypoints.
    evened = cv2.createCLAHE(3, (4, 4)).apply(_decoded(thumbnail))
    sift = cv2.SIFT_create(KEYPOINTS, contrastThreshold=0.02, enable_precise_upscale=True)
    keypoints, bins = sift.detectAndCompute(evened, None)
    if not keypoints:
        return np.empty((0, 2)), np.empty((0, 128), np.float32)
    points = cv2.KeyPoint_convert(keypoints).astype(float)
    # OpenCV's order may depend on its threads.
    order = np.lexsort([[each.angle for each in keypoints], *points.T])
    return points[order], np.sqrt(bins / np.maximum(bins.sum(axis=1, keepdims=True), 1))[order]
