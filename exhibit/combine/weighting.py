"""Means in which the members count unequally, or are first brought to one exposure."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from exhibit.combine.bands import bands, release
from exhibit.combine.group import Group, Stack
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, as_rgb, to_linear

_GAMMA = 2.2  # a gain in light is nearly this root of it in sRGB
_MOST_STOPS = 4  # an image further than this from the mean is black or blank, not misexposed


def weighted_means(
    group: Group, stack: Stack, weights: Array, tone: Callable[[Layer], Array] | None = None
) -> list[Array]:
    """A mean of the originals for each row of weights, from one reading of each.

    `tone` gives the value, from 0 to 1, of each level of a layer.
    """
    width, height = group.size
    grey = all(lane.grey for lane in group.sums.lanes)
    means = [group.blank((height, width, 3)[: 3 - grey], np.float32) for _ in weights]
    partial = group.sums.coverage is not None
    reaches = [group.blank((height, width), np.float32) for _ in weights if partial]
    shares = weights / weights.sum(axis=1, keepdims=True)

    def read(index: int) -> tuple[int, Layer, Array]:
        layer = stack.layer(index)
        return index, layer, tone(layer) if tone else levels(layer)

    for index, layer, table in stack.run(read, np.flatnonzero(shares.any(axis=0)).tolist()):
        for rows in bands(group.size):
            values = _looked_up(layer.pixels[rows], table)
            values = values if grey else as_rgb(values)
            cover = np.ones(values.shape[:2], np.float32) if partial else None
            if layer.weight is not None:
                cover = layer.weight[rows] * np.float32(1 / 255)
                values *= cover if grey else as_rgb(cover)
            for sums, added in [(means, values), (reaches, cover)]:
                for total, share in zip(sums, shares[:, index].tolist(), strict=False):
                    cv2.scaleAdd(added, share, total[rows], total[rows])
            release(*means, *reaches)
    for number, mean in enumerate(means):
        for rows in bands(group.size):
            if partial:
                reach = np.maximum(reaches[number][rows], 1e-30)
                mean[rows] /= reach if grey else reach[..., None]
            np.minimum(mean[rows], 1, out=mean[rows])
            release(mean, *reaches)
    return means


def levels(layer: Layer, linear: bool = False) -> Array:
    """The value of each level of a layer, from 0 to 1, in sRGB or as light."""
    return _levels(layer.pixels.dtype.itemsize, linear)


@cache
def _levels(depth: int, linear: bool) -> Array:
    values = np.linspace(0, 1, 256**depth)
    return (to_linear(values) if linear else values).astype(np.float32)


def exposed(layer: Layer, mean: Array, linear: bool) -> Array:
    """`levels`, with the gain that makes a layer as bright as a small grey mean, where it lies."""
    size = mean.shape[1], mean.shape[0]
    own = cv2.resize(as_grey(layer.pixels), size, interpolation=cv2.INTER_AREA)
    cover = np.ones_like(mean)
    if layer.weight is not None:
        cover = cv2.resize(layer.weight, size, interpolation=cv2.INTER_AREA)
    gain = (mean * cover).sum() / max((levels(layer)[own] * cover).sum(), 1e-9)
    most = 2 ** (_MOST_STOPS / _GAMMA)
    values = levels(layer) * np.float32(np.clip(gain, 1 / most, most))
    return to_linear(values) if linear else values


def _looked_up(pixels: Array, table: Array) -> Array:
    return cv2.LUT(pixels, table) if pixels.dtype == np.uint8 else table[pixels]
