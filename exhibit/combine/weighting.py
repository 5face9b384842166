"""Means in which the members count unequally, or are first brought to one exposure."""

from collections.abc import Iterable

import cv2
import numpy as np

from exhibit.combine.bands import Blank, as_float, bands, reduced_to, release
from exhibit.combine.tables import levels, looked_up
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, as_rgb, size_of, to_linear

_GAMMA = 2.2  # a gain in light is nearly this root of it in sRGB
_MOST_STOPS = 4  # an image further than this from the mean is black or blank, not misexposed
_BAND_PIXELS = 100_000  # so that a band's floats stay in the processor's cache


def add_weighted(total: Array, parts: Iterable[tuple[Layer, float, Array]], blank: Blank) -> Array:
    """Adds layers to a canvas, each with its share and the value of each of its levels.

    Returns the shares that reach each pixel.
    """
    spread = as_rgb if total.ndim == 3 else np.asarray
    reach, everywhere = blank(total.shape[:2], np.float32), 0.0
    for layer, share, table in parts:
        everywhere += share * (layer.weight is None)
        for rows in bands(size_of(total), _BAND_PIXELS):
            values = looked_up(spread(layer.pixels[rows]), share * table)
            if layer.weight is not None:
                cover = as_float(layer.weight[rows])
                values *= spread(cover)
                cv2.scaleAdd(cover, share, reach[rows], reach[rows])
            total[rows] += values
            release(total, reach)
    for rows in bands(size_of(total)):
        reach[rows] += everywhere
        release(reach)
    return reach


def divide(total: Array, reach: Array) -> None:
    """Turns what `add_weighted` made into a mean."""
    spread = as_rgb if total.ndim == 3 else np.asarray
    for rows in bands(size_of(total)):
        total[rows] = np.minimum(total[rows] / spread(np.maximum(reach[rows], 1e-30)), 1)
        release(total, reach)


def exposed(layer: Layer, mean: Array, linear: bool) -> Array:
    """`levels`, with the gain that makes a layer as bright as a small grey mean, where it lies."""
    own = as_float(as_grey(reduced_to(layer.pixels, size_of(mean))))
    cover = 1 if layer.weight is None else reduced_to(layer.weight, size_of(mean))
    gain = (mean * cover).sum() / max((own * cover).sum(), 1e-9)
    most = 2 ** (_MOST_STOPS / _GAMMA)
    values = levels(layer.pixels.dtype) * np.float32(np.clip(gain, 1 / most, most))
    return to_linear(values) if linear else values
