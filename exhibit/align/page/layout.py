"""The layout that a series' pages share, and where each page lies on it.

Its unit is a pixel of one typical page, and its origin is the middle of the first row.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from exhibit.align.page.leaf import FEW_ROWS, Leaf
from exhibit.align.page.rows import Rows
from exhibit.core.geometry import Array

AGREE = 0.035  # how far two measures of one scale may differ
SAME_TYPE = 0.25  # a pitch this near the common one is matched to it, even in another book


@dataclass(frozen=True, eq=False)
class Layout:
    ys: Array
    """The common rows."""
    wide: Array
    width: float
    thickness: float
    pitch: float | None
    staves: bool
    page_size: Array
    paper_y: float = 0
    """Where the middle of the paper usually lies."""
    paper_x: float = 0
    """How far that is to one side or the other, on left and right pages."""

    @cached_property
    def step(self) -> float:
        """From one row to the next."""
        return float(np.median(np.diff(self.ys))) if len(self.ys) > 1 else 3 * self.thickness


def common_layout(leaves: Sequence[Leaf]) -> Layout | None:
    """None when no page has enough print to go by."""
    pages = [(leaf, leaf.rows) for leaf in leaves if leaf.rows and len(leaf.rows) >= FEW_ROWS]
    if not pages:
        return None
    staves = 2 * sum(rows.staves for _, rows in pages) > len(pages)
    pages = [(leaf, rows) for leaf, rows in pages if rows.staves == staves]
    counts = np.array([len(rows) for _, rows in pages])
    # Engravers fill a page with any number of staves. In text, fewer lines leave gaps.
    usual = np.bincount(counts).argmax() if staves else np.sort(counts)[len(counts) * 3 // 4]
    full = [(leaf, rows) for leaf, rows in pages if len(rows) == usual]

    model, rows = sorted(full, key=lambda page: _width(page[1]) / np.ptp(page[1].ys))[
        len(full) // 2
    ]
    layout = Layout(
        rows.ys, rows.wide, _width(rows), rows.thickness, rows.pitch, staves, model.size
    )
    scaled = [rows.carried(scale_onto(layout, leaf), 0, 0) for leaf, rows in full]
    gaps = np.median([np.diff(rows.ys) for rows in scaled], axis=0)
    if staves:
        gaps *= np.median([np.ptp(rows.ys) for rows in scaled]) / gaps.sum()
    wide = np.mean([rows.wide for rows in scaled], axis=0) >= 0.5
    # Where paragraphs are spaced apart, the block has room for more lines than any page holds.
    depth = np.median([rows.ys[rows.wide][-1] - rows.ys[0] for rows in scaled])
    spare = max(0, round((depth - gaps.sum()) / np.median(gaps)))
    layout = replace(
        layout,
        ys=np.r_[0, gaps, [np.median(gaps)] * spare].cumsum(),
        wide=np.pad(wide, (0, spare), constant_values=True),
        width=float(np.median([_width(rows) for rows in scaled])),
    )
    centres = [
        (leaf.centre - [np.mean(rows.sides), rows.ys[0]]) * scale_onto(layout, leaf)
        for leaf, rows in full
    ]
    xs, ys = np.transpose(centres)
    return replace(layout, paper_x=float(np.median(np.abs(xs))), paper_y=float(np.median(ys)))


def scale_onto(layout: Layout, leaf: Leaf) -> float:
    """By the pitch of the lines where that can be trusted, and otherwise by the paper."""
    by_paper = _scale_of_paper(layout, leaf)
    rows = leaf.rows
    if not rows or len(rows) < FEW_ROWS or rows.staves != layout.staves:
        return by_paper
    by_width = layout.width / _width(rows)
    pitch = rows.pitch
    if not pitch or not layout.pitch:
        return by_width if _near(by_width, by_paper, AGREE) else by_paper
    by_pitch = layout.pitch / pitch
    if rows.staves and _near(by_pitch, by_width, 3 * AGREE):
        return by_width  # five lines are a short ruler
    if _near(by_pitch, by_width, AGREE):
        return by_pitch
    if _near(by_pitch, by_paper, AGREE):
        return by_pitch  # verse, or a list
    if _near(by_width, by_paper, AGREE):
        return by_width  # smaller type, as in notes
    full = len(rows) > len(layout.ys) / 2
    return by_pitch if full and _near(by_pitch, by_width, SAME_TYPE) else by_paper


def shift_onto(layout: Layout, leaf: Leaf, factor: float) -> tuple[float, float]:
    """Where the scaled page goes: its place on the paper, corrected by what is printed."""
    x, y = np.array([0, layout.paper_y]) - leaf.centre * factor
    if not leaf.rows:
        return x, y
    rows = leaf.rows.carried(factor, x, y)
    down = _shift_down(layout, rows) if rows.staves == layout.staves else 0
    return x + _shift_across(layout, rows), y + down


def _scale_of_paper(layout: Layout, leaf: Leaf) -> float:
    """The same page at another resolution has the same shape. Another crop of it has not."""
    across, down = layout.page_size / leaf.size
    ratio = float(np.sqrt(across * down))
    if leaf.photographed or (_near(across, down, 0.06) and not _near(ratio, 1, 0.1)):
        return ratio
    octaves = round(np.log2(ratio))
    return 2.0**octaves if abs(octaves) <= 1 else ratio


def _shift_across(layout: Layout, rows: Rows) -> float:
    left, right = rows.sides
    centred = -(left + right) / 2
    if _near(right - left, layout.width, AGREE):
        return centred
    flush = -layout.width / 2 - left
    if len(rows) >= FEW_ROWS and _near(right - left, layout.width, SAME_TYPE):
        lefts, rights = rows.ends[rows.wide].T
        return flush if 2 * lefts.std() < rights.std() else centred
    nearest = min(centred, flush, key=lambda shift: abs(abs(shift) - layout.paper_x))
    return nearest if abs(nearest) < layout.paper_x + 0.05 * layout.width else 0


def _shift_down(layout: Layout, rows: Rows) -> float:
    """Puts rows on rows, inside the block. Among equal fits, the page keeps its place."""
    step, ys = layout.step, rows.ys
    wide = np.diff(rows.ends)[:, 0] > 0.6 * layout.width
    weights = np.where(wide, 1, 0.4)
    reach = max(0.35 * layout.ys[-1], step)
    shifts = np.arange(-reach, reach, step / 10)
    tried = ys + shifts[:, None]
    nearest = np.rint(np.interp(tried, layout.ys, np.arange(len(layout.ys)))).astype(int)
    misses = (tried - layout.ys[nearest]) / step
    fits = np.exp(-0.5 * (misses / 0.2) ** 2)
    outside = np.clip(np.maximum(-tried, tried - layout.ys[-1]) / step - 0.3, 0, 1)
    scores = (fits * np.where(wide & ~layout.wide[nearest], 0, 0.3) - 2 * outside) @ weights
    if len(rows) >= FEW_ROWS:
        body = layout.ys[layout.wide] if layout.wide.any() else layout.ys
        first, last = tried[:, wide if wide.any() else ~wide][:, [0, -1]].T
        scores += 2.5 * np.exp(-0.5 * ((first - body[0]) / (0.3 * step)) ** 2)
        scores += (2.5 if rows.staves else 1) * np.exp(
            -0.5 * ((last - body[-1]) / (0.3 * step)) ** 2
        )
        if wide[0] == layout.wide[0] and not rows.staves:
            scores += np.exp(-0.5 * (tried[:, 0] / (0.3 * step)) ** 2)
    elif outside[len(shifts) // 2].any():
        return 0
    best = (scores - 0.8 * np.log1p((shifts / step) ** 2)).argmax()
    pull = fits[best] * weights + 1e-9
    return float(shifts[best] - step * np.average(np.clip(misses[best], -0.3, 0.3), weights=pull))


def _width(rows: Rows) -> float:
    left, right = rows.sides
    return max(right - left, 1)


def _near(one: float, other: float, tolerance: float) -> bool:
    return abs(one / other - 1) < tolerance
