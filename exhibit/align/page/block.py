"""On a level page: the box that holds the print, and the bare paper around it.

A box is left, top, right, bottom, in whole pixels, with right and bottom just outside it.
"""

import cv2
import numpy as np

from exhibit.align.page.skew import levelled, levelling
from exhibit.align.profiles import by_column, by_row, runs, smoothed
from exhibit.core.geometry import Array
from exhibit.core.pixels import Raster, size_of

Box = tuple[int, int, int, int]

WORD_GAP = 0.02  # of the longer side
EDGE_ZONE = 0.15  # of the way in from the leaf's boundary, where a long line is not print
STRAY = 0.01  # of the print: less than this, far from the rest, is not part of the block
LONG = 0.35  # the share of a side that an edge runs along


def within(image: Array, box: Box) -> Array:
    left, top, right, bottom = box
    return image[top:bottom, left:right]


def box_corners(box: Box | Array) -> Array:
    """Clockwise from the top left."""
    left, top, right, bottom = box
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) - 0.5


def column_activity(ink: Array) -> Array:
    """How much the ink changes down each column: much in print, little along a gutter."""
    return by_column(cv2.absdiff(ink[2:], ink[:-2]))


def row_activity(ink: Array) -> Array:
    """How much the ink changes along each row: much in print, little along an edge or a rule."""
    return by_row(cv2.absdiff(ink[:, 2:], ink[:, :-2]))


def print_box(ink: Array) -> Box | None:
    """Leaves out edges, specks, and the strip of a facing page. None when nothing is printed."""
    height, width = ink.shape
    if not ink.any():
        return None
    gap = WORD_GAP * max(height, width)
    columns = smoothed(column_activity(ink), gap / 8)
    if not columns.any():
        return None
    plateau = np.average(columns, weights=columns)
    spans = runs(columns > 0.2 * plateau, bridge=gap / 2)
    masses = _sums(columns, spans)
    middles = spans.mean(axis=1) / width
    outlying = np.minimum(middles, 1 - middles) < EDGE_ZONE
    spans = spans[masses >= np.where(outlying, 0.4, 0.1) * masses.max()]
    left, right = max(0, spans[0, 0] - round(gap / 4)), min(width, spans[-1, 1] + round(gap / 4))
    if right - left < gap:
        return None

    rows = smoothed(row_activity(ink[:, left:right]), gap / 16) * (right - left)
    spans = runs(rows > 255, bridge=gap / 8)  # more than half a stroke to a row
    masses = _sums(rows, spans)
    spans = spans[(masses > 255 * gap) & (spans[:, 1] - spans[:, 0] > gap / 4)]
    if not len(spans):
        return None
    printed = np.zeros(height)
    for start, stop in spans:
        printed[start:stop] = rows[start:stop]
    spans = runs(printed > 0, bridge=3 * gap)
    spans = spans[_sums(printed, spans) > STRAY * printed.sum()]
    top, bottom = max(0, spans[0, 0] - round(gap / 2)), min(height, spans[-1, 1] + round(gap / 2))
    return int(left), int(top), int(right), int(bottom)


def _sums(profile: Array, spans: Array) -> Array:
    totals = np.concatenate([[0], profile.cumsum(dtype=float)])
    return totals[spans[:, 1]] - totals[spans[:, 0]]


def paper_box(marks: Array, angle: float, printed: Box) -> Box:
    """Grows the print's box as far as the first edge on each side, once the page is level."""
    width, height = levelling(size_of(marks), angle)[1]
    clear = levelled(cv2.bitwise_not(Raster(marks).halved().pixels), angle)
    step = width / clear.shape[1], height / len(clear)
    left, top, right, bottom = (np.array(printed) / np.tile(step, 2)).astype(int)
    reach = len(clear) // 5  # so that a short page still sees enough of each edge
    band = clear[max(0, top - reach * (bottom - top < reach)) : bottom + reach // 4 + 1]
    left, right = _grown(by_column(band) / 255, left, right + 1)
    top, bottom = _grown(by_row(clear[:, left:right]) / 255, top, bottom + 1)
    left, top, right, bottom = np.rint(np.tile(step, 2) * (left, top, right, bottom)).astype(int)
    return left, top, right, bottom


def _grown(clear: Array, start: int, stop: int) -> tuple[int, int]:
    leaf = np.flatnonzero(clear > 0.1)
    if not len(leaf):
        return start, stop
    zone = EDGE_ZONE * (leaf[-1] - leaf[0])
    blocked = np.flatnonzero(clear < 1 - LONG)
    before = blocked[blocked < min(start, leaf[0] + zone)]
    after = blocked[blocked >= max(stop, leaf[-1] - zone)]
    return int(before.max(initial=-1)) + 1, int(after.min(initial=len(clear)))
