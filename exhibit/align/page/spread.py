"""Cuts a scan of an open book into its two pages."""

from dataclasses import replace

import cv2
import numpy as np

from exhibit.align.page.block import column_activity
from exhibit.align.page.leaf import Leaf, read_leaf, read_print
from exhibit.align.page.paper import SMALLEST, surface
from exhibit.align.page.skew import levelling
from exhibit.align.profiles import by_column, runs, smoothed
from exhibit.core.geometry import Array, shift
from exhibit.core.pixels import Raster, as_grey, size_of
from exhibit.core.units import Size

NARROWEST = 0.95  # width over height: two pages side by side are wider than this
FOLD_ZONE = 0.12  # of the width, either side of the middle
FOLD_SHADOW = 8  # grey levels


def read_spread(view: Raster, source_size: Size, turn: bool) -> list[Leaf]:
    """The left and the right page, or nothing when the view is of a single page."""
    ink = surface(view.pixels).ink
    reading = read_print(ink, turn)
    angle = reading.angle if reading else 0
    across, down = size_of(ink)[:: -1 if round(angle / 90) % 2 else 1]
    if across < NARROWEST * down or down < SMALLEST:
        return []
    matrix, size = levelling(size_of(ink), angle)
    # Cut to the scan's own size, so that each half is as large as a single page would be.
    matrix = shift((across - size[0]) / 2, (down - size[1]) / 2) @ matrix
    level = cv2.warpAffine(view.pixels, matrix[:2], (across, down), borderMode=cv2.BORDER_REPLICATE)
    fold = _fold(as_grey(level), cv2.warpAffine(ink, matrix[:2], (across, down)))
    if fold is None:
        return []
    to_source = view.to_source @ np.linalg.inv(matrix)
    halves = (
        Raster(level[:, start:stop].copy(), None, to_source @ shift(start, 0))
        for start, stop in [(0, fold), (fold, across)]
    )
    left, right = (read_leaf(half, source_size, turn=False) for half in halves)
    return [
        replace(left, side="left", angle=angle + left.angle),
        replace(right, side="right", angle=angle + right.angle),
    ]


def _fold(grey: Array, ink: Array) -> int | None:
    """In the gap between the blocks: the line of shadow, or else the point nearest the middle."""
    width = grey.shape[1]
    activity = smoothed(column_activity(ink), width / 300)
    quiet = activity <= 0.15 * np.percentile(activity, 90)
    zone = np.clip(
        runs(quiet, bridge=width / 60), *np.rint(width * (0.5 + FOLD_ZONE * np.array([-1, 1])))
    ).astype(int)
    if not len(zone) or np.diff(zone).max() < width / 80:
        return None
    start, stop = zone[np.diff(zone).argmax()]
    tone = by_column(grey[:, start:stop])
    if np.percentile(tone, 75) - tone.min() > FOLD_SHADOW:
        return int(start + tone.argmin())
    return int(np.clip(width // 2, start + (stop - start) // 4, stop - (stop - start) // 4))
