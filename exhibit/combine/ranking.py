"""Exact order statistics of a stack, found bit by bit with no sorting.

The value at a rank is the largest one that has no more than that many values below it. Each of its
bits takes one comparison and one count, which a processor does for dozens of pixels at a time.
"""

import numpy as np

from exhibit.core.geometry import Array

_TILE_BYTES = 2_000_000  # so that the passes over a tile stay in the processor's cache
_MOST_ROWS = 255  # so that a count fits in a byte


def percentile(stack: Array, counts: Array | int, share: float) -> Array:
    """Down each column, interpolated as in `numpy.percentile`.

    A column has `counts` values. Its other rows must hold the largest integer of their type.
    """
    place = np.broadcast_to(share * np.maximum(np.subtract(counts, 1), 0), stack.shape[1:])
    ranks = place.astype(np.uint32)
    beyond = (place - ranks).astype(np.float32)
    low, high = ranked(stack, ranks, with_next=bool(beyond.any()))
    return low + beyond * (high - low)


def ranked(stack: Array, ranks: Array, with_next: bool = False) -> tuple[Array, Array]:
    """Each column's value at a rank, from 0, and at the next rank if that is asked for."""
    count, columns = stack.shape
    # A deep stack is folded, to lay several of its rows side by side.
    folds = -(-count // _MOST_ROWS)
    rows = -(-count // folds)
    width = min(columns, max(64, _TILE_BYTES // (count * stack.itemsize) // 64 * 64))
    tile = np.full((rows * folds, width), np.iinfo(stack.dtype).max, stack.dtype)
    folded = tile.reshape(rows, folds, width)
    below = np.empty(folded.shape, bool)
    ranks = ranks.astype(np.min_scalar_type(len(tile)))
    low, high = np.empty((2, columns), stack.dtype)
    for start in range(0, columns, width):
        start = min(start, columns - width)
        some = slice(start, start + width)
        tile[:count] = stack[:, some]
        low[some] = high[some] = found = _at_rank(folded, ranks[some], below)
        if with_next:
            repeats = _counted(np.less_equal(folded, found, out=below)) > ranks[some] + 1
            # Subtracting wraps round, which sends all values up to the one found to the top.
            tile[:count] -= found + 1
            high[some] = np.where(repeats, found, tile[:count].min(axis=0) + found + 1)
    return low, np.maximum(low, high)


def _at_rank(folded: Array, ranks: Array, below: Array) -> Array:
    found = np.zeros(folded.shape[2], folded.dtype)
    for place in reversed(range(8 * folded.itemsize)):
        bit = folded.dtype.type(1 << place)
        found |= bit * (_counted(np.less(folded, found | bit, out=below)) <= ranks)
    return found


def _counted(marks: Array) -> Array:
    counts = np.add.reduce(marks.view(np.uint8), axis=0, dtype=np.uint8)
    return counts[0] if len(counts) == 1 else counts.sum(axis=0, dtype=np.uint32)
