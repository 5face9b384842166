"""Converts to sRGB from any space that is a tone curve and three primaries."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import from_linear

_STRIP = 32  # rows converted at once, which stay in the processor's cache
_WHITE = 65_535  # of light: one step is at most a twentieth of an 8-bit level


def remixed(pixels: Array, curve: Array, mixing: Array) -> Array:
    """`curve` gives each level's light, from 0 to 1. `mixing` takes that light to sRGB's."""
    table = np.rint(curve * _WHITE).astype(np.uint16)
    return _by_strips(pixels, lambda strip: cv2.transform(cv2.LUT(strip, table), mixing))


def tone_mapped(pixels: Array, light_of: Callable[[Array], Array]) -> Array:
    """`light_of` takes some rows to linear sRGB, from 0 to 1."""
    white = (float(_WHITE),) * 4
    return _by_strips(pixels, lambda strip: cv2.multiply(light_of(strip), white, dtype=cv2.CV_16U))


def _by_strips(pixels: Array, light_of: Callable[[Array], Array]) -> Array:
    converted, levels = np.empty_like(pixels), _levels(pixels.dtype)
    for row in range(0, len(pixels), _STRIP):
        converted[row : row + _STRIP] = cv2.LUT(light_of(pixels[row : row + _STRIP]), levels)
    return converted


@cache
def _levels(depth: np.dtype) -> Array:
    coded = from_linear(np.arange(_WHITE + 1) / _WHITE)
    return np.rint(coded * np.iinfo(depth).max).astype(depth)
