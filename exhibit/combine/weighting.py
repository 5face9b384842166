"""Means in which the members count unequally, or are first brought to one exposure."""

from collections.abc import Callable, Sequence
from functools import cache

import cv2
import numpy as np

from exhibit.combine.bands import as_float, bands, reduced_to, release
from exhibit.combine.group import Group, Stack
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, as_rgb, size_of, to_linear

_GAMMA = 2.2  # a gain in light is nearly this root of it in sRGB
_MOST_STOPS = 4  # an image further than this from the mean is black or blank, not misexposed


def weighted_mean(
    group: Group, stack: Stack, weights: Sequence[float], tone: Callable[[Layer], Array]
) -> Array:
    """From one reading of each member. `tone` gives the value of each level of a layer."""
    mean, spread = group.canvas(), as_rgb if group.channels == 3 else np.asarray
    reach = group.blank(mean.shape[:2], np.float32)
    shares = (np.array(weights, float) / max(weights)).tolist()

    def read(index: int) -> tuple[Layer, Array]:
        layer = stack.layer(index)
        return layer, tone(layer)

    for share, (layer, table) in zip(shares, stack.run(read, range(len(shares))), strict=True):
        for rows in bands(group.size):
            values = _looked_up(spread(layer.pixels[rows]), share * table)
            cover = np.ones(1, np.float32) if layer.weight is None else as_float(layer.weight[rows])
            mean[rows] += values if layer.weight is None else values * spread(cover)
            reach[rows] += share * cover
            release(mean, reach)
    for rows in bands(group.size):
        mean[rows] = np.minimum(mean[rows] / spread(np.maximum(reach[rows], 1e-30)), 1)
        release(mean, reach)
    return mean


def levels(layer: Layer, linear: bool = False) -> Array:
    """The value of each level of a layer, from 0 to 1, in sRGB or as light."""
    return _levels(layer.pixels.dtype.itemsize, linear)


@cache
def _levels(depth: int, linear: bool) -> Array:
    values = np.linspace(0, 1, 256**depth)
    return (to_linear(values) if linear else values).astype(np.float32)


def exposed(layer: Layer, mean: Array, linear: bool) -> Array:
    """`levels`, with the gain that makes a layer as bright as a small grey mean, where it lies."""
    own = as_float(as_grey(reduced_to(layer.pixels, size_of(mean))))
    cover = 1 if layer.weight is None else reduced_to(layer.weight, size_of(mean))
    gain = (mean * cover).sum() / max((own * cover).sum(), 1e-9)
    most = 2 ** (_MOST_STOPS / _GAMMA)
    values = levels(layer) * np.float32(np.clip(gain, 1 / most, most))
    return to_linear(values) if linear else values


def _looked_up(pixels: Array, table: Array) -> Array:
    return cv2.LUT(pixels, table) if pixels.dtype == np.uint8 else table[pixels]
