"""Tables from whole levels to values, which are far quicker than any formula."""

from functools import cache

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import to_linear


@cache
def levels(depth: np.dtype, linear: bool = False) -> Array:
    """The value of each level of pixels of that type, from 0 to 1, in sRGB or as light."""
    values = np.linspace(0, 1, np.iinfo(depth).max + 1)
    return (to_linear(values) if linear else values).astype(np.float32)


def looked_up(pixels: Array, table: Array) -> Array:
    return cv2.LUT(pixels, table) if pixels.dtype == np.uint8 else table.take(pixels)
