"""Lightness split into octaves of fineness, which are fractions of the canvas at any size."""

from collections.abc import Iterator

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, size_of
from exhibit.core.units import Size, fitted

OCTAVES = (2048, 1024, 512, 256, 128)
"""Each is named by the canvas's longer side at which its detail is one pixel across."""

_MAP_SIDE = 64
_SLACK = 0.7  # a canvas this much smaller than an octave still holds some of it


def octave_size(aspect: float, side: int) -> Size:
    return fitted(aspect, (side, side))


def finest_octave(longer_side: int) -> int:
    return next((side for side in OCTAVES if longer_side >= _SLACK * side), OCTAVES[-1])


def lightness_at(pixels: Array, size: Size) -> Array:
    """Whole-numbered pixels as `float32` lightness from 0 to 1."""
    grey = as_grey(pixels)
    white = np.iinfo(grey.dtype).max
    if grey.shape[0] > 2 * size[1]:
        grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    return cv2.resize(np.multiply(grey, np.float32(1 / white), dtype=np.float32), size)


def split(lightness: Array, finest: int) -> Iterator[tuple[int, Array]]:
    """The bands of a Laplacian pyramid (Burt and Adelson, 1983), the finest first."""
    for side in OCTAVES[OCTAVES.index(finest) :]:
        coarser = cv2.pyrDown(lightness)
        yield side, lightness - cv2.pyrUp(coarser, dstsize=size_of(lightness))
        lightness = coarser


def map_size(aspect: float) -> Size:
    return octave_size(aspect, _MAP_SIDE)


def strength(band: Array, size: Size) -> Array:
    """The mean size of a band's swings, place by place."""
    swings = np.abs(band)
    while min(np.divide(size_of(swings), size)) >= 2:  # far quicker than one free resize
        width, height = (side // 2 for side in size_of(swings))
        swings = cv2.resize(swings, (width, height))
    return cv2.resize(swings, size)
