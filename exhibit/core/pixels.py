"""The pixel convention, and the source that every aligner reads from.

Loaded pixels are upright sRGB, `uint8` or `uint16`, shaped (height, width, 3) or, for grey,
(height, width). Pictures are `float32` RGB from 0 to 1 until they are dithered for output.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import cv2
import numpy as np

from exhibit.core.geometry import Array, resized, scale, shift
from exhibit.core.units import Size


def size_of(pixels: Array) -> Size:
    return pixels.shape[1], pixels.shape[0]


def eight_bit(pixels: Array) -> Array:
    return pixels if pixels.dtype == np.uint8 else cv2.convertScaleAbs(pixels, alpha=1 / 257)


def as_rgb(pixels: Array) -> Array:
    return pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)


def as_grey(pixels: Array) -> Array:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def to_linear(colour: Array) -> Array:
    """From sRGB to light, both from 0 to 1."""
    return np.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)


def from_linear(light: Array) -> Array:
    """From light to sRGB, both from 0 to 1."""
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


@dataclass(frozen=True)
class Raster:
    """Decoded pixels, perhaps reduced, with the matrix that leads back to the source's own."""

    pixels: Array
    alpha: Array | None = None
    """`uint8` coverage, or None for an opaque image."""
    to_source: Array = field(default_factory=lambda: np.eye(3))

    def halved(self) -> "Raster":
        """Half the size, by area. Repeated halving is many times quicker than one free resize."""
        width, height = (side // 2 for side in size_of(self.pixels))
        if not width or not height:
            return self

        def halve(plane: Array) -> Array:
            even = plane[: 2 * height, : 2 * width]
            return cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)

        alpha = None if self.alpha is None else halve(self.alpha)
        return Raster(halve(self.pixels), alpha, self.to_source @ resized(2))

    def oriented(self, orientation: int, source_size: Size) -> "Raster":
        """Turned as an EXIF orientation, 1 to 8, asks."""
        if orientation == 1:
            return self
        swap, flip_x, flip_y = _ORIENTATIONS[orientation]

        def flip(plane: Array) -> Array:
            plane = cv2.transpose(plane) if swap else plane
            plane = cv2.flip(plane, 1) if flip_x else plane
            return cv2.flip(plane, 0) if flip_y else plane

        undo = np.linalg.inv(orienting(orientation, size_of(self.pixels)))
        return Raster(
            flip(self.pixels),
            None if self.alpha is None else flip(self.alpha),
            orienting(orientation, source_size) @ self.to_source @ undo,
        )


# For each EXIF orientation: swap the axes, then mirror x, then mirror y.
_ORIENTATIONS = {
    1: (False, False, False),
    2: (False, True, False),
    3: (False, True, True),
    4: (False, False, True),
    5: (True, False, False),
    6: (True, True, False),
    7: (True, True, True),
    8: (True, False, True),
}
CLOCKWISE = {0: 1, 90: 6, 180: 3, 270: 8}
"""The EXIF orientation that turns an image clockwise by so many degrees."""


def oriented_size(orientation: int, size: Size) -> Size:
    return (size[1], size[0]) if _ORIENTATIONS[orientation][0] else size


def orienting(orientation: int, size: Size) -> Array:
    """From the pixels of an image of this size to those of its oriented copy."""
    swap, flip_x, flip_y = _ORIENTATIONS[orientation]
    width, height = oriented_size(orientation, size)
    mirror = shift(flip_x * (width - 1), flip_y * (height - 1)) @ scale(
        1 - 2 * flip_x, 1 - 2 * flip_y
    )
    return mirror @ np.eye(3)[[1, 0, 2] if swap else [0, 1, 2]]


class Source(ABC):
    """One upright image, which decodes itself only as finely as it is asked to."""

    size: Size

    @abstractmethod
    def halvings(self, count: int) -> Raster:
        """The image halved so many times."""

    def raster(self, shrink: float = 1) -> Raster:
        """The image reduced by the largest power of two that is no more than `shrink`."""
        return self.halvings(int(math.log2(max(1, min(shrink * 1.001, *self.size)))))

    def view(self, longest: int) -> Raster:
        """An opaque 8-bit copy to look at, its longer side no more than `longest`."""
        raster = self.raster(max(self.size) / longest)
        pixels = eight_bit(raster.pixels)
        if raster.alpha is not None:
            alpha = raster.alpha if pixels.ndim == 2 else as_rgb(raster.alpha)
            pixels = 255 - cv2.multiply(255 - pixels, alpha, scale=1 / 255)
        width, height = size_of(pixels)
        if (factor := longest / max(width, height)) >= 1:
            return Raster(pixels, None, raster.to_source)
        small = max(1, round(width * factor)), max(1, round(height * factor))
        return Raster(
            cv2.resize(pixels, small, interpolation=cv2.INTER_AREA),
            None,
            raster.to_source @ resized(width / small[0], height / small[1]),
        )


class Loaded(Source):
    """A source that is already in memory."""

    def __init__(self, pixels: Array, alpha: Array | None = None) -> None:
        self.size = size_of(pixels)
        self._full = Raster(pixels, alpha)

    def halvings(self, count: int) -> Raster:
        return self.halvings(count - 1).halved() if count else self._full


class Turned(Source):
    """A source turned clockwise by quarter turns."""

    def __init__(self, source: Source, degrees: int) -> None:
        self._source, self._orientation = source, CLOCKWISE[degrees]
        self.size = oriented_size(self._orientation, source.size)

    def halvings(self, count: int) -> Raster:
        return self._source.halvings(count).oriented(self._orientation, self._source.size)
