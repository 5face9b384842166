"""Which way up a level page is."""

import numpy as np

from exhibit.align.page.rows import Rows
from exhibit.align.profiles import by_strip
from exhibit.core.geometry import Array

CERTAIN = 3  # standard errors


def seems_upright(ink: Array, rows: Rows) -> bool:
    """The likelier way up, however slight the evidence."""
    if rows.staves:
        return _agreement(_clefs(ink, rows)) >= 0
    return _agreement(_ascenders(ink, rows)) + 2 * _ragged_ends(rows) >= 0


def is_inverted(ink: Array, rows: Rows) -> bool:
    """Beyond doubt: in text, the layout and the shapes of the letters must both say so."""
    if rows.staves:
        return _agreement(_clefs(ink, rows)) < -CERTAIN
    return _ragged_ends(rows) < 0 and _agreement(_ascenders(ink, rows)) < -CERTAIN


def _ascenders(ink: Array, rows: Rows) -> Array:
    """More letters rise above a line than hang below it."""
    strips, _ = by_strip(ink, len(rows.stations))
    steps = np.linspace(0.7, 1, 4) * rows.thickness
    courses = rows.ys + rows.sags.T
    above, below = (
        sum(
            np.interp(course[:, None] + side * steps, np.arange(len(strip)), strip).sum(axis=1)
            for course, strip in zip(courses, strips, strict=False)
        )
        for side in (-1, 1)
    )
    return np.asarray((above - below) / (above + below + 1))[rows.wide]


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
    """Every stave begins with a clef, which fills its spaces. Few notes lie so near its end."""
    space = rows.thickness / 4
    between = np.arange(-1.5, 2) * space
    inward = np.arange(round(0.8 * space), round(3.2 * space) + 1)
    filled = []
    for xs, sags in [
        (rows.ends[:, :1] + inward, rows.sags[:, :1]),
        (rows.ends[:, 1:] - inward, rows.sags[:, -1:]),
    ]:
        ys = np.clip(np.rint(rows.ys[:, None] + sags + between).astype(int), 0, len(ink) - 1)
        xs = np.clip(xs.astype(int), 0, ink.shape[1] - 1)
        filled.append(ink[ys[:, :, None], xs[:, None]].mean(axis=(1, 2)))
    return (filled[0] - filled[1]) / (filled[0] + filled[1] + 1)


def _agreement(votes: Array) -> float:
    return float(votes.mean() * np.sqrt(len(votes) - 1) / (votes.std() + 0.05))
