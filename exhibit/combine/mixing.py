"""Fit small, draw large: thumbnails of a stack, and signed sums of its originals.

Where a member does not reach, the group's mean stands in for it.
"""

from collections.abc import Iterable
from functools import partial

import numpy as np

from exhibit.combine.bands import as_float, bands, reduced_to, release
from exhibit.combine.group import Group, Stack
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_rgb, size_of

_BAND_PIXELS = 60_000
_AT_ONCE = 32  # members in one product


def thumbnails(group: Group, stack: Stack, indices: Iterable[int], side: int) -> Array:
    """`float32`, as `Group.reduced` would make them."""
    mean = group.reduced(lambda rows: group.sums.rows(rows).mean(), side)

    def thumbnail(index: int) -> Array:
        layer = stack.layer(index)
        weight = None if layer.weight is None else reduced_to(layer.weight, size_of(mean))
        return _filled(Layer(reduced_to(layer.pixels, size_of(mean)), weight), mean)

    return np.array(list(stack.run(thumbnail, indices)))


def mixtures(group: Group, stack: Stack, shares: Array) -> list[Array]:
    """A canvas for each row of shares, which has a column for each member."""
    canvases = [group.canvas() for _ in shares]
    parts = list(bands(group.size, _BAND_PIXELS))
    mixed = stack.run(partial(_mixed, group, stack, shares.astype(np.float32)), parts)
    for rows, colours in zip(parts, mixed, strict=True):
        for canvas, colour in zip(canvases, colours, strict=True):
            canvas[rows] = colour
        release(*canvases)
    return canvases


def _mixed(group: Group, stack: Stack, shares: Array, rows: slice) -> Array:
    mean, members = group.sums.rows(rows).mean(), range(len(stack.members))
    total = np.zeros((len(shares), mean.size), np.float32)
    for start in members[::_AT_ONCE]:
        some = slice(start, start + _AT_ONCE)
        values = [_filled(stack.layer(index, rows), mean).ravel() for index in members[some]]
        total += shares[:, some] @ np.array(values)
    return total.reshape(-1, *mean.shape)


def _filled(layer: Layer, mean: Array) -> Array:
    spread = as_rgb if mean.ndim == 3 else np.asarray
    values = as_float(spread(layer.pixels))
    if layer.weight is None or layer.weight.min() == 255:
        return values
    return mean + (values - mean) * as_float(spread(layer.weight))
