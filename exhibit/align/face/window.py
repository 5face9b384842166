"""Square windows on an image, at any place, size and tilt, and the pixels seen through them."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import Raster, Source, as_grey, as_rgb, eight_bit

BASE_SIDE = 1024  # coarser copies are halved from one decoding of at least this size
WHITE = 235  # where exposure puts the highlights of a face
MAX_GAIN = 12


@dataclass(frozen=True, slots=True)
class Window:
    x: float
    y: float
    side: float
    tilt: float = 0
    """Clockwise, in degrees."""

    def to_source(self, pixels: int) -> Array:
        """From a square of so many pixels that shows the window, to the source's pixels."""
        step = cmath.rect(self.side / pixels, math.radians(self.tilt))
        corner = complex(self.x, self.y) - step * (1 + 1j) * (pixels - 1) / 2
        return np.array(
            [[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag], [0, 0, 1]]
        )

    def distance(self, other: "Window") -> float:
        """Between centres, as a fraction of the larger side."""
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.side, other.side)

    def twist(self, other: "Window") -> float:
        """The angle between the two, from 0 to 180 degrees."""
        return abs((self.tilt - other.tilt + 180) % 360 - 180)


class Lens:
    """Looks at one source through windows, decoding it no more finely than they need."""

    def __init__(self, source: Source) -> None:
        self.size = source.size
        self._source = source
        self._base = _halvings(min(max(source.size) / BASE_SIDE, *source.size))
        self._rasters: dict[int, Raster] = {}

    def look(self, window: Window, pixels: int) -> Array:
        """An 8-bit RGB square. Beyond the image it is black, as the networks were taught."""
        # Halving a little early blurs less than bilinear sampling would alias.
        raster = self._raster(_halvings(1.3 * window.side / pixels))
        matrix = (np.linalg.inv(raster.to_source) @ window.to_source(pixels))[:2]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        square = as_rgb(
            eight_bit(cv2.warpAffine(raster.pixels, matrix, (pixels,) * 2, flags=flags))
        )
        if raster.alpha is None:
            return square
        alpha = cv2.warpAffine(raster.alpha, matrix, (pixels, pixels), flags=flags)
        return 255 - cv2.multiply(255 - square, as_rgb(alpha), scale=1 / 255)

    def _raster(self, halvings: int) -> Raster:
        if halvings not in self._rasters:
            self._rasters[halvings] = (
                self._raster(halvings - 1).halved()
                if halvings > self._base
                else self._source.halvings(halvings)
            )
        return self._rasters[halvings]


def _halvings(shrink: float) -> int:
    return int(math.log2(max(1, shrink)))


def exposed(square: Array, middle: float = 1) -> Array:
    """Brightened as a camera would, metering on this fraction of the square."""
    margin = round(len(square) * (1 - middle) / 2)
    metered = square[margin : len(square) - margin : 4, margin : len(square) - margin : 4]
    values = np.sort(metered, axis=None, kind="stable")
    gain = min(MAX_GAIN, WHITE / max(1, int(values[len(values) * 49 // 50])))
    return cv2.convertScaleAbs(square, alpha=gain) if gain > 1 else square


def evened(square: Array) -> Array:
    """Each part exposed for itself, which brings out a face in shadow or against the light."""
    reach = len(square) // 5 | 1
    brightness = cv2.stackBlur(as_grey(square), (reach, reach))
    grey = WHITE // 2
    return cv2.divide(square, as_rgb(np.maximum(brightness, grey // MAX_GAIN)), scale=grey)


def softened(square: Array) -> Array:
    """Blurred until hatching and halftone dots read as shading."""
    return cv2.GaussianBlur(exposed(square), (0, 0), 1.2)
