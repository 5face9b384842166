"""The smooth warp that carries the features of one or more faces onto those of the mean face.

All is in face units: the mean face's pupils are one apart.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from exhibit.align.face.framing import Frame
from exhibit.align.face.landmarks import mean_face, twins
from exhibit.core.geometry import Array, moved
from exhibit.core.placement import Spline

# The left half and the midline. The inner edge of the lower lip is left out: on a closed mouth it
# meets the upper lip, and no smooth warp can part two points that coincide.
_HALF = {
    "eye": [33, 160, 159, 158, 133, 153, 145, 144, 468],
    "brow": [70, 63, 105, 66, 107, 46, 52, 55],
    "nose": [168, 197, 4, 2, 98, 129, 217],
    "lips": [61, 40, 37, 0, 81, 13, 91, 84, 17],
    "cheek": [50, 216],
    "outline": [10, 67, 54, 162, 234, 132, 172, 150, 176, 152],
}
_HEAD_CENTRE = np.array([0, 0.5])
_PIN_RADII, _PIN_COUNT = np.array([3.6, 4.2]), 12

STIFFNESS = 0.004  # enough to ignore the landmarks' jitter, and no more
MIN_STRETCH = 0.2  # of area; at 0 the warp would fold
_PROBE_RADII, _PROBE_STEP = (1.3, 1.5), 0.06
_FAR_PROBES = np.geomspace(0.2, 8, 7)
_MIN_MARGIN = 0.55  # of the mean face's
_EASING_REACH = 0.2
_EASING_ROUNDS = 20


@cache
def features() -> Array:
    """The landmarks that the warp follows."""
    half = [index for part in _HALF.values() for index in part]
    return np.unique([half, twins()[half]])


@cache
def _outline() -> tuple[Array, Array, Array]:
    """The landmarks around the face, the outward direction at each, and the features within."""
    half = _HALF["outline"]
    ring = np.concatenate([half, twins()[half[-2:0:-1]]])
    points = mean_face()[ring, :2]
    along = np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0)
    outward = along[:, ::-1] * [-1, 1] / np.linalg.norm(along, axis=1, keepdims=True)
    return ring, outward, np.setdiff1d(features(), ring)


def _margins(points: Array) -> Array:
    """How far each landmark of the outline stands out beyond the features."""
    ring, outward, inner = _outline()
    return (points[ring] * outward).sum(axis=1) - (outward @ points[inner].T).max(axis=1)


def _roomy_features(points: Array) -> Array:
    """A turned head hides its far cheek, and the sliver left must not be smeared to fill it."""
    ring, outward, _ = _outline()
    lacking = np.maximum(0, _MIN_MARGIN * _margins(mean_face()[:, :2]) - _margins(points))
    points = points.copy()
    points[ring] += outward * lacking[:, None]
    return points[features()]


class Bender:
    """Bends faces onto mean faces, inside a ring of pins that keeps the background still.

    A seat is where one mean face has the point between its pupils.
    """

    def __init__(self, seats: Array) -> None:
        centre, spread = seats.mean(axis=0) + _HEAD_CENTRE, np.ptp(seats, axis=0) / 2
        angles = np.linspace(0, 2 * np.pi, _PIN_COUNT, endpoint=False)
        pins = centre + np.column_stack([np.sin(angles), np.cos(angles)]) * (_PIN_RADII + spread)
        face = mean_face()[features(), :2]
        self.anchors = np.vstack([*(face + seat for seat in seats), pins])
        self._xs, self._ys = (
            middle + _probes(reach)
            for middle, reach in zip(centre, spread + _PROBE_RADII, strict=True)
        )

    def at_rest(self, frame: Frame) -> Spline:
        return self._on_canvas(self.anchors, frame)

    def bent(self, faces: Sequence[Array], frame: Frame) -> Spline:
        """The warp for these landmarks, a set to each seat. It never folds."""
        pins = self.anchors[-_PIN_COUNT:]
        origins = np.vstack([*map(_roomy_features, faces), pins])
        return self._on_canvas(self.anchors + self._unfolded(origins - self.anchors), frame)

    def _on_canvas(self, origins: Array, frame: Frame) -> Spline:
        matrix = frame.to_canvas
        stiffness = float(STIFFNESS * matrix[1, 1] ** 2)
        return Spline(moved(matrix, self.anchors), moved(matrix, origins), frame.aspect, stiffness)

    def _unfolded(self, steps: Array) -> Array:
        """Evens out the steps around any fold, as at a blink or the far cheek of a turned head."""
        reach = _EASING_REACH
        while True:
            for _ in range(_EASING_ROUNDS):
                rows, columns = np.nonzero(self._stretch(steps) < MIN_STRETCH)
                if not len(rows):
                    return steps
                folds = np.column_stack([self._xs[columns], self._ys[rows]])
                easing = _nearness(self.anchors, folds, reach).max(axis=1, keepdims=True) / 2
                neighbours = _nearness(self.anchors, self.anchors, reach)
                local_mean = neighbours @ steps / neighbours.sum(axis=1, keepdims=True)
                steps = steps + easing * (local_mean - steps)
            reach *= 2  # in the end every step is the same, and that is no fold

    def _stretch(self, steps: Array) -> Array:
        """The area of the source that each probe cell shows, over its own area."""
        spline = Spline(self.anchors, self.anchors + steps, 1, STIFFNESS)
        offsets = spline.offsets(self._xs, self._ys)
        along = np.diff(offsets, axis=1)[:-1] / np.diff(self._xs)[:, None]
        down = np.diff(offsets, axis=0)[:, :-1] / np.diff(self._ys)[:, None, None]
        return (1 + along[..., 0]) * (1 + down[..., 1]) - along[..., 1] * down[..., 0]


def _probes(reach: float) -> Array:
    """Where to look for folds along one axis: closely over the faces, then ever more sparsely."""
    close = np.arange(-reach, reach, _PROBE_STEP)
    return np.concatenate([-reach - _FAR_PROBES[::-1], close, reach + _FAR_PROBES])


def _nearness(points: Array, others: Array, reach: float) -> Array:
    squared = (points[:, :1] - others[:, 0]) ** 2 + (points[:, 1:] - others[:, 1]) ** 2
    return np.exp(-squared / (2 * reach**2))
