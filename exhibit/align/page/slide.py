"""Slides each row of a page onto the common rows, stretching only the gaps between them."""

from dataclasses import dataclass

import numpy as np

from exhibit.align.page.layout import AGREE, Layout
from exhibit.align.page.rows import Rows
from exhibit.core.geometry import Array

REACH = 0.8  # rows: the furthest that one may slide
MOST_STRAIN = 2.4  # a gap may grow or shrink by this factor
CHOICES = 21  # the nearest slots that a row is tried in


@dataclass(frozen=True, slots=True, eq=False)
class Slide:
    """Steps given along each row, which moves as one, and linear between the rows."""

    xs: Array
    ys: Array
    """The top and the foot of each row in turn."""
    steps: Array
    """Shaped (row, len(xs), 2)."""

    def offsets(self, xs: Array, ys: Array) -> Array:
        rows, columns = (np.arange(count) for count in self.steps.shape[:2])
        down, across = np.interp(ys, self.ys, rows.repeat(2)), np.interp(xs, self.xs, columns)
        steps = _shares(down, rows) @ self.steps.transpose(2, 0, 1) @ _shares(across, columns).T
        return steps.transpose(1, 2, 0)


def _shares(places: Array, knots: Array) -> Array:
    """Each knot's share in each place, for linear interpolation."""
    return np.maximum(0, 1 - np.abs(places[:, None] - knots))


def slide_onto(layout: Layout, rows: Rows, box: Array) -> Slide:
    """For rows already on the layout. `box` is the canvas: left, top, right and bottom."""
    # A stave's rigid part takes in its ledger lines, which also keeps it clear of the stretch.
    gaps = np.diff(rows.ys)
    rigid = min(rows.thickness * (0.8 if rows.staves else 0.5), 0.35 * gaps.min())
    middles = rows.ys + np.median(rows.sags, axis=1)
    targets = _slotted(layout, middles, np.where(rows.wide, 1, 0.5), gaps - 2 * rigid)

    xs, sags = _extended(rows.stations), _extended(rows.sags.T).T
    down = (rows.ys - targets)[:, None] + sags
    lefts, rights = _margin_steps(layout, rows)
    across = lefts[:, None] + (rights - lefts)[:, None] * (xs / layout.width + 0.5)
    steps = np.dstack([across, down])
    ys = (targets[:, None] + [-rigid, rigid]).ravel()
    size = box[2:] - box[:2]
    return Slide(
        (xs - box[0]) / size[0], (ys - box[1]) / size[1], (steps / size).astype(np.float32)
    )


def _extended(values: Array) -> Array:
    """Carried straight on by one more at each end."""
    return np.concatenate([2 * values[:1] - values[1:2], values, 2 * values[-1:] - values[-2:-1]])


def _slots(layout: Layout) -> tuple[Array, Array]:
    """The heights that a row may take, and the worth of each.

    A stave that cannot reach a common one still puts its lines on the lines of one.
    """
    unit = layout.thickness / 4 if layout.staves else layout.step / 6
    offsets = np.arange(-40, 41)
    heights = layout.ys[:, None] + unit * offsets
    bounds = np.r_[-np.inf, (layout.ys[1:] + layout.ys[:-1]) / 2, np.inf]
    own = (heights >= bounds[:-1, None]) & (heights < bounds[1:, None])
    worth = np.where(offsets == 0, 1, np.maximum(0, 0.5 - 0.12 * np.abs(offsets)))
    return heights[own], np.broadcast_to(worth, heights.shape)[own]


def _slotted(layout: Layout, ys: Array, weights: Array, slack: Array) -> Array:
    """The heights with the most worth and the least strain, by Viterbi's algorithm."""
    heights, worth = _slots(layout)
    nearest = np.searchsorted(heights, ys)[:, None] + np.arange(CHOICES) - CHOICES // 2
    nearest = np.clip(nearest, 0, len(heights) - 1)
    moves = np.column_stack([heights[nearest] - ys[:, None], np.zeros(len(ys))])  # or stay put
    gains = np.pad(worth[nearest], [(0, 0), (0, 1)]) * weights[:, None]
    distances = np.abs(moves) / layout.step
    costs = np.where(distances > REACH, np.inf, 0.5 * distances**2 - gains)
    stretch = 1 + (moves[1:, :, None] - moves[:-1, None]) / slack[:, None, None]
    strain = np.abs(np.log(np.maximum(stretch, 1e-9)))
    strain = np.where(strain > np.log(MOST_STRAIN), np.inf, 0.6 * strain**2)

    total, trail = costs[0], []
    for cost, link in zip(costs[1:], strain, strict=True):
        ways = total + link
        trail.append(ways.argmin(axis=1))
        total = cost + ways.min(axis=1)
    path = [int(total.argmin())]
    for came_from in reversed(trail):
        path.append(came_from[path[-1]])
    return ys + moves[np.arange(len(ys)), path[::-1]]


def _margin_steps(layout: Layout, rows: Rows) -> Array:
    """How far each row's two margins lie from the common ones, where they are straight and near."""
    steps = np.zeros((2, len(rows)))
    for step, ends, side in zip(steps, rows.ends.T, (-0.5, 0.5), strict=True):
        errors = ends - side * layout.width
        flush = np.abs(errors) < AGREE * layout.width
        if flush.sum() < max(4, len(rows) / 2):
            continue
        ys, errors = rows.ys[flush], errors[flush]
        first, second = np.triu_indices(len(ys), 1)  # the Theil-Sen line ignores stray ends
        slope = np.median((errors[second] - errors[first]) / (ys[second] - ys[first]))
        step[:] = slope * rows.ys + np.median(errors - slope * ys)
    return steps
