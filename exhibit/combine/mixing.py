"""Fit small, draw large: thumbnails of a stack, and signed sums of its originals.

Where a member does not reach, the group's mean stands in for it.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from exhibit.combine.bands import as_float, bands, reduced_to, release
from exhibit.combine.group import Group, Stack
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_rgb, size_of

_BAND_PIXELS = 30_000
_AT_ONCE = 32  # members in one product


def thumbnails(group: Group, stack: Stack, indices: Sequence[int], side: int) -> Array:
    """`float32`, as `Group.reduced` would make them."""
    mean = group.reduced(group.mean, side)

    def reduced(index: int) -> Layer:
        layer = stack.layer(index)
        weight = None if layer.weight is None else reduced_to(layer.weight, size_of(mean))
        return Layer(reduced_to(layer.pixels, size_of(mean)), weight)

    made = np.empty((len(indices), *mean.shape), np.float32)
    for values, layer in zip(made, stack.run(reduced, indices), strict=True):
        _fill(values, layer, mean)
    return made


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
    mean, members = group.mean(rows), range(len(stack.members))
    total = np.zeros((len(shares), mean.size), np.float32)
    block = np.empty((min(_AT_ONCE, len(members)), *mean.shape), np.float32)
    for start in members[::_AT_ONCE]:
        some = members[start : start + _AT_ONCE]
        for values, index in zip(block, some, strict=False):
            _fill(values, stack.layer(index, rows), mean)
        total += shares[:, some] @ block[: len(some)].reshape(len(some), -1)
    return total.reshape(-1, *mean.shape)


def _fill(values: Array, layer: Layer, mean: Array) -> None:
    spread = as_rgb if mean.ndim == 3 else np.asarray
    as_float(spread(layer.pixels), values)
    if layer.weight is not None and layer.weight.min() < 255:
        values -= mean
        values *= spread(as_float(layer.weight))
        values += mean
