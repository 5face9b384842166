"""The rows of a level block of print: its lines of text, or its staves."""

from dataclasses import dataclass, replace

import numpy as np

from exhibit.align.page.block import row_activity
from exhibit.align.page.staves import find_staves, stave_ends
from exhibit.align.profiles import by_row, by_strip, peaks, period, runs, smoothed, summit
from exhibit.core.geometry import Array

STATIONS = 12  # places along a row at which its height is measured
DEGREE = 5  # of the polynomial that a row follows
GATHERED = 0.15  # how far the rows' share of the ink must pass their share of the height
MANY = 15  # rows: a picture seldom has so many by chance
INKED = 64
WIDE = 0.6  # of the block: a row of the body, not a heading or the end of a paragraph


@dataclass(frozen=True, eq=False)
class Rows:
    ys: Array
    """The middle of each row, from the top down."""
    ends: Array
    """The left and right x of each."""
    thickness: float
    """Of a stave, or of the small letters in a line."""
    staves: bool
    stations: Array
    sags: Array
    """How far below its middle each row runs at the x of each station."""

    def __len__(self) -> int:
        return len(self.ys)

    def carried(self, factor: float, x: float, y: float) -> "Rows":
        """Scaled, then shifted."""
        return replace(
            self,
            ys=self.ys * factor + y,
            ends=self.ends * factor + x,
            thickness=self.thickness * factor,
            stations=self.stations * factor + x,
            sags=self.sags * factor,
        )

    @property
    def wide(self) -> Array:
        lengths = self.ends[:, 1] - self.ends[:, 0]
        return lengths >= WIDE * lengths.max()

    @property
    def sides(self) -> tuple[float, float]:
        """The left and right of the block, whatever is indented or hangs in the margin."""
        lefts, rights = np.sort(self.ends[self.wide], axis=0).T
        return float(lefts[len(lefts) // 3]), float(rights[-1 - len(rights) // 3])

    @property
    def pitch(self) -> float | None:
        """From line to line of a stave or of the text, if most of the text keeps to one."""
        if self.staves:
            return self.thickness / 4
        gaps = np.diff(self.ys)
        if len(gaps) < 3:
            return None
        regular = gaps[np.abs(gaps / np.sort(gaps)[len(gaps) // 3] - 1) < 0.1]
        return float(regular.mean()) if len(regular) >= max(3, 0.4 * len(gaps)) else None


def find_rows(ink: Array, page_side: int) -> Rows | None:
    """None when the ink does not lie in rows, as in a picture."""
    for find in (_staves, _lines):
        if (rows := find(ink, page_side)) and _looks_printed(ink, rows):
            return rows
    return None


def _looks_printed(ink: Array, rows: Rows) -> bool:
    """The rows hold far more than their share of the ink, and in strokes as close as letters'."""
    heights, profile = np.arange(len(ink)), by_row(ink)
    inside = np.abs(heights - rows.ys[:, None]).min(axis=0) < 0.6 * rows.thickness
    gathered = GATHERED if len(rows) < MANY else GATHERED / 3  # columns may be out of step
    if profile[inside].sum() < (inside.mean() + gathered) * profile.sum():
        return False
    strokes = np.interp(rows.ys, heights, row_activity(ink)).sum() * ink.shape[1] / (4 * 255)
    to_a_square = strokes * rows.thickness / np.diff(rows.ends).sum()
    fewest = 0 if rows.staves else 0.2 if len(rows) >= MANY else 0.35
    return bool(fewest < to_a_square < 3)


def _staves(ink: Array, page_side: int) -> Rows | None:
    if not (found := find_staves(ink, page_side)):
        return None
    ys, space = found
    whole = np.tile([0, ink.shape[1]], (len(ys), 1))
    stations, sags = _sags(ink, ys, whole, 2.5 * space, 0.45 * space)
    ends = stave_ends(ink, stations, ys[:, None] + sags, space)
    return Rows(ys, ends, 4 * space, True, stations, sags)


def _lines(ink: Array, page_side: int) -> Rows | None:
    profile = by_row(ink)
    outline = smoothed(profile, page_side / 600)
    bands = np.diff(runs(outline >= outline.max() / 3))
    # The top and foot of the small letters repeat too, and in a few words nothing else does.
    least = round(min(1.3 * np.median(bands), page_side / 70))
    pitch = period(outline, least, page_side // 16) or max(4, page_side // 45)
    soft, strokes = smoothed(profile, pitch / 7), smoothed(row_activity(ink), pitch / 7)
    tops = peaks(soft)
    tops = tops[strokes[tops] * ink.shape[1] > 400]  # about a letter's worth
    tops = tops[strokes[tops] > 0.2 * soft[tops]]  # rules have no strokes
    padded = np.pad(soft, pitch)
    around = padded[tops[:, None] + np.arange(2 * pitch + 1)]
    near = around[:, pitch - pitch // 2 : pitch + pitch // 2 + 1].max(axis=1)
    valleys = np.minimum(around[:, :pitch].min(axis=1), around[:, pitch:].min(axis=1))
    tops = tops[(soft[tops] >= near) & (valleys < 0.6 * soft[tops])]
    if not len(tops):
        return None
    reach = round(0.6 * pitch)
    held = np.zeros(len(profile), bool)
    held[np.clip(tops[:, None] + np.arange(-reach, reach + 1), 0, len(held) - 1)] = True
    if profile[held].sum() < (0.5 if len(tops) < 8 else 0.25) * profile.sum():
        return None

    ys = tops - 1 + summit(soft[tops[:, None] + [-1, 0, 1]])
    bands = np.pad(profile, reach)[tops[:, None] + np.arange(2 * reach + 1)]
    thickness = float(np.median((bands > bands.max(axis=1, keepdims=True) / 2).sum(axis=1)))
    half = max(1, round(thickness / 2))
    inked = ink[np.clip(tops[:, None] + np.arange(-half, half + 1), 0, len(ink) - 1)].max(1) > INKED
    ends = np.column_stack([inked.argmax(1), inked.shape[1] - inked[:, ::-1].argmax(1)]) - 0.5
    return Rows(ys, ends, thickness, False, *_sags(ink, ys, ends, 0.45 * pitch, 0.25 * pitch))


def _sags(ink: Array, ys: Array, ends: Array, half: float, reach: float) -> tuple[Array, Array]:
    """Follows each row across the page, by matching each strip of it to the whole."""
    strips, stations = by_strip(ink, STATIONS)
    half, reach = round(half), max(1, round(reach))
    margin = half + reach + 1
    edges = np.gradient(smoothed(np.pad(strips, [(0, 0), (margin, margin)]), reach / 5), axis=1)
    window = np.rint(ys).astype(int)[:, None] + margin + np.arange(-half, half + 1)
    tries = edges[:, window[:, None] + np.arange(-reach, reach + 1)[:, None]]
    likeness = np.einsum("srdw,rw->rsd", tries, edges.mean(axis=0)[window])
    sags = summit(likeness) - reach
    covered = (stations > ends[:, :1]) & (stations < ends[:, 1:]) & (np.abs(sags) < reach)
    trust = np.maximum(likeness.max(axis=2), 0) * covered
    trust = np.minimum(trust / max(np.median(trust), 1e-6), 1)

    # Paper bends smoothly, so neighbouring rows share what they show.
    sharing = np.exp(-0.5 * ((ys[:, None] - ys) / (2.5 * half)) ** 2)
    weights, sums = sharing @ trust, sharing @ (trust * sags)
    basis = np.polynomial.legendre.legvander(np.linspace(-1, 1, len(stations)), DEGREE)
    normal = np.einsum("rs,si,sj->rij", weights, basis, basis) + 0.1 * np.eye(DEGREE + 1)
    return stations, np.linalg.solve(normal, (sums @ basis)[..., None])[..., 0] @ basis.T
