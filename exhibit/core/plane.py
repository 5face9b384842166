"""Values that span the canvas, resampled on demand for any region at any size."""

import math
import threading
from functools import lru_cache

import cv2
import numpy as np

from exhibit.core.draw import remapped
from exhibit.core.geometry import Array, Region
from exhibit.core.grid import Grid
from exhibit.core.pixels import size_of
from exhibit.core.placement import Bend
from exhibit.core.units import Size

_REACH = 6  # pixels: that of the blur and of the cubic together
_BY_AREA = 2  # a slighter reduction by area would beat against the pixels, in faint stripes
_ANTIALIAS = 0.42  # the blur of one pixel, which a slighter reduction tops up
_BENT_FIRST = 2  # past this enlargement, bending the values and then enlarging them is quicker
_BLOCK = 16  # rows that one product makes: more would mostly multiply zeros

# The six-point cubic of Keys (1981), for distances within 1, 2 and 3. It is true to any cubic.
_KEYS = np.array([[4 / 3, -7 / 3, 0, 1], [-7 / 12, 3, -59 / 12, 2.5], [1 / 12, -2 / 3, 1.75, -1.5]])


class Plane:
    """`float32` values, seen through a bend if one is given.

    A mask is bent by a cheaper interpolation, as it has no detail to lose.
    """

    def __init__(self, values: Array, bend: Bend | None = None, is_mask: bool = False) -> None:
        self._values, self._bend, self._is_mask = values, bend, is_mask
        self._reduced = values
        self._reducing = threading.Lock()

    def draw(self, region: Region) -> Array:
        """A view of the values, or else a new array, which may overshoot them a little.

        Only the part that the region reaches is read, as the values may lie on disk.
        """
        values = self._for_canvas(region.canvas)
        size, shrink = size_of(values), len(values) / region.canvas[1]
        if self._bend and shrink * _BENT_FIRST > 1:
            return self._bent(values, region)
        if region.canvas == size:
            return _part(values, region)
        source = reached(region, size)
        part = self._bent(values, source) if self._bend else _part(values, source)
        return stretched(_antialiased(part, shrink), source, region)

    def _bent(self, values: Array, region: Region) -> Array:
        grid, size = Grid(region), np.array(size_of(values))
        positions = grid.bent(self._bend) * size - 0.5
        left, top = np.clip(positions.min(axis=(0, 1)) - _REACH, 0, size - 1).astype(int)
        right, bottom = np.clip(positions.max(axis=(0, 1)) + _REACH, 0, size - 1).astype(int)
        part = _antialiased(values[top : bottom + 1, left : right + 1], size[1] / region.canvas[1])
        result = np.empty((region.height, region.width, *values.shape[2:]), np.float32)
        for rows, fine in grid.spread_in_bands(positions - (left, top)):
            if self._is_mask:
                result[rows] = remapped(part, fine)
            else:
                result[rows] = remapped(part, _true_to_a_slope(fine), cv2.INTER_CUBIC)
        return result

    def _for_canvas(self, canvas: Size) -> Array:
        """The latest reduction is kept, since every tile of a print asks for the same."""
        if _BY_AREA * canvas[1] > self._values.shape[0]:
            return self._values
        with self._reducing:
            if size_of(self._reduced) != canvas:
                self._reduced = cv2.resize(self._values, canvas, interpolation=cv2.INTER_AREA)
            return self._reduced


def _part(values: Array, region: Region) -> Array:
    return values[region.y : region.y + region.height, region.x : region.x + region.width]


def reached(region: Region, size: Size) -> Region:
    """The part of a canvas of that size which a region is interpolated from."""
    ends = np.cumsum([(region.x, region.y), region.size], axis=0) * size // region.canvas
    left, top = np.maximum(ends[0] - _REACH, 0).tolist()
    right, bottom = np.minimum(ends[1] + 1 + _REACH, size).tolist()
    return Region(size, left, top, right - left, bottom - top)


def stretched(values: Array, source: Region, region: Region) -> Array:
    """A region, from the values of the part of another canvas that it has `reached`."""
    across = _blocks(source.canvas[0], region.canvas[0], region.x, region.width)
    down = _blocks(source.canvas[1], region.canvas[1], region.y, region.height)
    wide = _resampled(cv2.transpose(values), across, source.x)
    return _resampled(cv2.transpose(wide), down, source.y)


def _antialiased(values: Array, shrink: float) -> Array:
    if shrink <= 1:
        return values
    return cv2.GaussianBlur(values, (5, 5), _ANTIALIAS * math.sqrt(shrink**2 - 1))


@lru_cache(maxsize=64)
def _blocks(length: int, new_length: int, start: int, count: int) -> list[tuple[int, Array]]:
    """The weights that stretch an axis: for each block of samples, from the first that it reads."""
    places = (start + np.arange(count) + 0.5) * (length / new_length) - 0.5
    taps = np.floor(places).astype(int)[:, None] + np.arange(-2, 4)
    apart, (a, b, c, d) = np.abs(taps - places[:, None]), _KEYS[[2, 1, 0, 0, 1, 2]].T
    weights = ((a * apart + b) * apart + c) * apart + d
    taps, samples = taps.clip(0, length - 1), np.arange(count)
    firsts = taps[::_BLOCK, 0]
    taps = taps - firsts[samples // _BLOCK, None]
    table = np.zeros((count, taps.max() + 1), np.float32)
    np.add.at(table, (samples[:, None], taps), weights.astype(np.float32))
    return [
        (first, table[top : top + _BLOCK, : taps[top : top + _BLOCK].max() + 1])
        for first, top in zip(firsts.tolist(), range(0, count, _BLOCK), strict=True)
    ]


def _resampled(values: Array, blocks: list[tuple[int, Array]], top: int) -> Array:
    """Along the rows, which begin at `top`. BLAS does this many times quicker than a remap."""
    rows = values.reshape(len(values), -1)
    result = np.empty((sum(len(weights) for _, weights in blocks), *values.shape[1:]), np.float32)
    into = result.reshape(len(result), -1)
    for at, (first, weights) in zip(range(0, len(result), _BLOCK), blocks, strict=True):
        np.matmul(weights, rows[first - top :][: weights.shape[1]], out=into[at : at + _BLOCK])
    return result


def _true_to_a_slope(positions: Array) -> Array:
    """Moves positions by a polynomial that undoes the error of OpenCV's cubic.

    That draws a slope as slight steps, as if each sample were t(1 - t)(1 - 2t) / 2 of a pixel too
    far on. It would weave a grid into a large print, and `texture` would raise it.
    """
    back = np.floor(positions) - positions + 0.5  # to the middle of its pixel
    rest = 0.25 - back * back
    back *= rest
    rest *= 2.70
    rest += 0.54
    back *= rest
    return np.subtract(positions, back, out=back)
