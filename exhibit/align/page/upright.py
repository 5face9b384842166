"""Which way up a level page is."""

import numpy as np

from exhibit.align.page.profiles import by_row
from exhibit.align.page.rows import Rows
from exhibit.core.geometry import Array


def uprightness(ink: Array, rows: Rows) -> tuple[float, float]:
    """Two separate witnesses, in standard errors: positive for upright, negative for inverted."""
    if rows.staves:
        clefs = _agreement(_clefs(ink, rows))
        return clefs, clefs
    return _agreement(_ascenders(ink, rows)), _ragged_ends(rows)


def _ascenders(ink: Array, rows: Rows) -> Array:
    """More letters rise above a line than hang below it."""
    profile = by_row(ink)
    steps = np.linspace(0.65, 1, 4) * rows.thickness
    above, below = (
        np.interp(rows.ys[:, None] + side * steps, np.arange(len(profile)), profile).sum(axis=1)
        for side in (-1, 1)
    )
    return ((above - below) / (above + below + 1))[rows.wide]


def _ragged_ends(rows: Rows) -> float:
    """A paragraph's last line stops shorter than its first is indented."""
    left, right = rows.sides
    indents, shortfalls = rows.ends[:, 0] - left, right - rows.ends[:, 1]
    flush, short = 0.03 * (right - left), 0.2 * (right - left)
    return float(
        ((indents < flush) & (shortfalls > short)).sum()
        - ((shortfalls < flush) & (indents > short)).sum()
    )


def _clefs(ink: Array, rows: Rows) -> Array:
    """Every stave begins alike, with a clef and a key, and each ends differently."""
    space = rows.thickness / 4
    heights = np.rint(rows.ys[:, None] + np.arange(-3.5, 4) * space).astype(int)  # between lines
    inward = np.arange(round(0.8 * space), round(7 * space))
    ends = []
    for xs in (rows.ends[:, :1] + inward, rows.ends[:, 1:] - inward):
        patches = ink[
            np.clip(heights, 0, len(ink) - 1)[:, :, None],
            np.clip(xs.astype(int), 0, ink.shape[1] - 1)[:, None],
        ].reshape(len(rows), -1)
        patches = patches - patches.mean(axis=1, keepdims=True)
        patches /= np.linalg.norm(patches, axis=1, keepdims=True) + 1
        ends.append((patches @ patches.T - 2 * np.eye(len(rows))).max(axis=1))
    return ends[0] - ends[1]


def _agreement(votes: Array) -> float:
    return float(votes.mean() * np.sqrt(len(votes) - 1) / (votes.std() + 0.05))
