"""The smooth warp that carries one face's features onto those of the mean face."""

from functools import cache

import numpy as np

from exhibit.align.face.landmarks import mean_face, twins
from exhibit.core.geometry import Array, moved
from exhibit.core.placement import Spline

# The left half and the midline. The inner edge of the lower lip is left out: on a closed mouth it
# meets the upper lip, and no smooth warp can part two points that coincide.
_HALF = {
    "eye": [33, 160, 159, 158, 133, 153, 145, 144],
    "brow": [70, 105, 107, 46, 52, 55],
    "nose": [168, 197, 4, 2, 98, 129, 217],
    "lips": [61, 40, 37, 0, 81, 13, 91, 84, 17],
    "cheek": [50, 216],
    "outline": [10, 67, 54, 162, 234, 132, 172, 150, 176, 152],
}
# Pins on an ellipse around the head, in face units, keep the shoulders and background still.
_PIN_CENTRE, _PIN_RADII, _PIN_COUNT = (0, 0.5), (3.0, 3.6), 12

STIFFNESS = 0.004  # in face units: enough to ignore the landmarks' jitter, and no more
MIN_STRETCH = 0.2  # of area; at 0 the warp would fold
_PROBES = np.linspace(-1.6, 1.6, 49), np.linspace(-1.3, 2.4, 75)
_EASING_REACH = 0.2  # face units
_EASING_ROUNDS = 40


@cache
def features() -> Array:
    """The landmarks that the warp follows."""
    half = [index for part in _HALF.values() for index in part]
    return np.unique([half, twins(mean_face())[half]])


@cache
def anchors() -> Array:
    """In face units: the features of the mean face, then the pins."""
    angles = np.linspace(0, 2 * np.pi, _PIN_COUNT, endpoint=False)
    pins = np.column_stack([np.sin(angles), np.cos(angles)]) * _PIN_RADII + _PIN_CENTRE
    return np.vstack([mean_face()[features(), :2], pins])


def origins(points: Array) -> Array:
    """Where each anchor lies on a face whose landmarks are given in face units."""
    steps = np.zeros_like(anchors())
    steps[: len(features())] = points[features()] - anchors()[: len(features())]
    return anchors() + _unfolded(steps)


def on_canvas(origins: Array, framing: Array, aspect: float) -> Spline:
    """The warp on a canvas, given the matrix to it from face units."""
    stiffness = STIFFNESS * framing[1, 1] ** 2
    return Spline(moved(framing, anchors()), moved(framing, origins), aspect, stiffness)


def _unfolded(steps: Array) -> Array:
    """Evens out the steps around any fold, as at a blink or the far cheek of a turned head."""
    probes = np.stack(np.meshgrid(*_PROBES), axis=-1)[:-1, :-1]
    for _ in range(_EASING_ROUNDS):
        folds = probes[_stretch(steps) < MIN_STRETCH]
        if not len(folds):
            return steps
        easing = _nearness(anchors(), folds).max(axis=1, keepdims=True) / 2
        neighbours = _nearness(anchors(), anchors())
        local_mean = neighbours @ steps / neighbours.sum(axis=1, keepdims=True)
        steps = steps + easing * (local_mean - steps)
    return _unfolded(steps * 0.8)


def _stretch(steps: Array) -> Array:
    """The area of the source that each probe cell shows, over its own area."""
    xs, ys = _PROBES
    offsets = Spline(anchors(), anchors() + steps, 1, STIFFNESS).offsets(xs, ys)
    along = np.diff(offsets, axis=1)[:-1] / (xs[1] - xs[0])
    down = np.diff(offsets, axis=0)[:, :-1] / (ys[1] - ys[0])
    return (1 + along[..., 0]) * (1 + down[..., 1]) - along[..., 1] * down[..., 0]


def _nearness(points: Array, others: Array) -> Array:
    squared = ((points[:, None] - others) ** 2).sum(axis=-1)
    return np.exp(-squared / (2 * _EASING_REACH**2))
