"""Where in a window there may be faces, by BlazeFace (Bazarevsky et al., 2019)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from exhibit.align.face.networks import FAR_DETECTOR, NEAR_DETECTOR, Network
from exhibit.align.face.window import Lens, Window, exposed
from exhibit.core.geometry import Array, moved

MIN_SCORE = 0.3
MESH_MARGIN = 1.5  # the mesh network expects a window this much wider than the face
SAME_FACE = 0.3  # boxes whose centres are within this fraction of a side are merged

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
    lens: Lens, window: Window, detector: Network, develop: Callable[[Array], Array] = exposed
) -> list[Sighting]:
    """What one detector sees in a window, the likeliest first."""
    rows, logits = detector(develop(lens.look(window, detector.side)))
    scores = 1 / (1 + np.exp(-logits.clip(-50, 50)))
    rows = rows.reshape(len(scores), -1, 2)
    likely = np.flatnonzero((scores > MIN_SCORE) & (rows[:, 1].min(axis=1) > 1))
    scores, sides = scores[likely], rows[likely, 1].mean(axis=1)
    points = rows[likely][:, [0, 2, 3, 4, 5]] + _cell_centres(detector)[likely, None]
    to_source = window.to_source(detector.side)

    seen = []
    while scores.any():
        best = scores.argmax()
        apart = np.hypot(*(points[:, 0] - points[best, 0]).T)
        weights = scores * (apart < SAME_FACE * sides[best])
        centre, *marks = moved(to_source, np.average(points, axis=0, weights=weights))
        side = np.average(sides, weights=weights) * MESH_MARGIN * window.side / detector.side
        across = marks[1] - marks[0]
        tilt = math.degrees(math.atan2(across[1], across[0]))
        around = Window(centre[0], centre[1], float(side), tilt)
        seen.append(Sighting(float(scores[best]), around, np.array(marks)))
        scores = scores - weights
    return seen


@cache
def _cell_centres(detector: Network) -> Array:
    grids = []
    for cells, boxes in _GRIDS[detector]:
        along = (np.arange(cells) + 0.5) * detector.side / cells - 0.5
        grids.append(np.stack(np.meshgrid(along, along), -1).reshape(-1, 2).repeat(boxes, axis=0))
    return np.concatenate(grids)
