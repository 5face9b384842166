"""Where in a window there may be faces, by BlazeFace (Bazarevsky et al., 2019)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from exhibit.align.face.networks import FAR_DETECTOR, NEAR_DETECTOR, Network
from exhibit.align.face.window import Lens, Window, exposed
from exhibit.core.geometry import Array, moved

MIN_SCORE = 0.35
MESH_MARGIN = 1.5  # the mesh network expects a window this much wider than the face
SAME_FACE = 0.3  # boxes whose centres are within this fraction of a side are merged

_MIN_LOG_ODDS = math.log(MIN_SCORE / (1 - MIN_SCORE))
_ROW = 16
# The cells along a side of each output grid, and the boxes proposed in each cell.
_GRIDS = {NEAR_DETECTOR: [(16, 2), (8, 6)], FAR_DETECTOR: [(48, 1)]}


@dataclass(frozen=True, eq=False)
class Sighting:
    score: float
    """From 0 to 1."""
    window: Window
    """Where to read the mesh."""
    points: Array
    """Roughly: the eyes, the tip of the nose and the mouth, in source pixels."""


def sightings(
    lens: Lens, window: Window, detector: Network, exposure: Callable[[Array], Array] = exposed
) -> list[Sighting]:
    """What one detector sees in a window, the likeliest first."""
    values = detector(exposure(lens.look(window, detector.side)))
    odds = np.array(values[_ROW * len(_cell_centres(detector)) :])  # after a row for each box
    likely = np.flatnonzero(odds > _MIN_LOG_ODDS)
    if not len(likely):
        return []
    # A row holds a box's centre, its size, and then landmarks. Few are worth turning into arrays.
    rows = np.array([values[_ROW * row : _ROW * row + 12] for row in likely]).reshape(-1, 6, 2)
    scores, sides = 1 / (1 + np.exp(-odds[likely])), np.maximum(rows[:, 1].sum(axis=1) / 2, 1)
    points = rows[:, [0, 2, 3, 4, 5]] + _cell_centres(detector)[likely, None]
    points = moved(window.to_source(detector.side), points)
    sides *= window.side / detector.side

    seen = []
    while scores.any():
        best = scores.argmax()
        apart = np.hypot(*(points[:, 0] - points[best, 0]).T)
        merged = scores * (apart < SAME_FACE * sides[best])
        weights = merged / merged.sum()
        mean = (points.T @ weights).T
        across = mean[2] - mean[1]
        tilt = math.degrees(math.atan2(across[1], across[0]))
        around = Window(mean[0, 0], mean[0, 1], float(sides @ weights) * MESH_MARGIN, tilt)
        seen.append(Sighting(float(scores[best]), around, mean[1:]))
        scores = scores - merged
    return seen


@cache
def _cell_centres(detector: Network) -> Array:
    grids = []
    for cells, boxes in _GRIDS[detector]:
        along = (np.arange(cells) + 0.5) * detector.side / cells - 0.5
        grids.append(np.stack(np.meshgrid(along, along), -1).reshape(-1, 2).repeat(boxes, axis=0))
    return np.concatenate(grids)
