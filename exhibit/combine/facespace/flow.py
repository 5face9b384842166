"""Flows: coarse maps of how far each point of the canvas moves, in canvas units.

A flow is `float32`, shaped (rows, columns, 2). Its nodes are the centres of cells that tile the
canvas, so resizing it as an image keeps it in place.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from exhibit.core.draw import remapped
from exhibit.core.geometry import Array, Region
from exhibit.core.pixels import size_of
from exhibit.core.placement import Bend, Spline
from exhibit.core.units import Size, fitted

NODES = 160  # along the longer side: about eight across an eye of a portrait
LEAST_STRETCH = 0.35  # in any direction; at 0 a flow would fold
MOST_STRETCH = 2.6  # past this a lip or an eyelid looks smeared
_HELD_DEPTH, _FRAME_DEPTH = 0.25, 0.12  # of the canvas
_EASING_ROUNDS = 6
_DAMPING = 0.6  # converges for every stretch up to 2 / 0.6


def flow_of(bend: Bend, aspect: float, nodes: int = NODES) -> Array:
    return bend.offsets(*Region.whole(fitted(aspect, (nodes, nodes))).axes()).astype(np.float32)


@lru_cache(maxsize=6)
def node_pixels(size: Size) -> Array:
    """Each pixel's own x and y. The array is shared, so it must not be changed."""
    columns, rows = (np.arange(length, dtype=np.float32) for length in size)
    return np.dstack(np.meshgrid(columns, rows))


def inverted(flow: Array, rounds: int = 40) -> Array:
    """The flow that undoes one that does not fold."""
    here = node_pixels(size_of(flow))
    size = np.broadcast_to(np.array(size_of(flow), np.float32), flow.shape).copy()
    forth = flow * size
    back = -forth
    for _ in range(rounds):
        back = cv2.addWeighted(back, 1 - _DAMPING, remapped(forth, here + back), -_DAMPING, 0)
    return back / size


def stretches(flow: Array) -> tuple[Array, Array]:
    """At each node, the least and the most that a short line grows along its own direction.

    Where the least is positive throughout, no two points meet, so nothing folds.
    """
    width, height = size_of(flow)
    (x_down, x_along), (y_down, y_along) = (
        np.gradient(plane) for plane in (flow[..., 0] * width, flow[..., 1] * height)
    )
    middle = 1 + (x_along + y_down) / 2
    spread = np.hypot(x_along - y_down, x_down + y_along) / 2
    return middle - spread, middle + spread


def covering(flow: Array, reach: float = _HELD_DEPTH, axes: Sequence[Array] = ()) -> Array:
    """Held back near any edge that it would draw inwards, as nothing lies beyond to follow.

    `axes` are the x and y of its nodes, if they do not tile the canvas.
    """
    flow, axes = flow.copy(), axes or Region.whole(size_of(flow)).axes()
    for steps, places in zip((flow[..., 0].T, flow[..., 1]), axes, strict=True):
        near, far = (np.maximum(1 - each[:, None] / reach, 0) ** 2 for each in (places, 1 - places))
        steps -= np.maximum(steps[0], 0) * near + np.minimum(steps[-1], 0) * far
    return flow


def within_frame(flow: Array) -> Array:
    """Crossing no edge in either direction."""
    return -covering(-covering(flow, _FRAME_DEPTH), _FRAME_DEPTH)


def eased(flow: Array) -> Array:
    """Smoothed around each place that would fold or smear, and left alone elsewhere."""
    reach = 1.0
    while True:
        for _ in range(_EASING_ROUNDS):
            least, most = stretches(flow)
            strained = ((least < LEAST_STRETCH) | (most > MOST_STRETCH)).astype(np.float32)
            if not strained.any():
                return flow
            easing = np.minimum(4 * _blurred(strained, 1.5 * reach), 1)[..., None]
            flow = flow + easing * (_blurred(flow, reach) - flow)
        reach *= 1.5  # in the end every node moves alike, and that is no fold


def _blurred(values: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(values, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)


@dataclass(frozen=True, eq=False)
class Reshaping(Spline):
    """Gives the reference shape, in `origins`, the landmarks in `anchors`, however extreme.

    It undoes the very bend that would carry those landmarks to the reference, so a member gets its
    own shape back. A spline through exaggerated landmarks would fold wherever two of them cross.
    """

    @classmethod
    def of(cls, reference: Spline, landmarks: Array) -> "Reshaping":
        return cls(landmarks, reference.anchors, reference.aspect, reference.stiffness)

    @cached_property
    def _back(self) -> Array:
        forth = Spline(self.origins, self.anchors, self.aspect, self.stiffness)
        return inverted(eased(covering(flow_of(forth, self.aspect))))

    def offsets(self, xs: Array, ys: Array) -> Array:
        positions = np.dstack(np.meshgrid(xs, ys)) * size_of(self._back) - 0.5
        return remapped(self._back, positions.astype(np.float32), cv2.INTER_CUBIC)


@dataclass(frozen=True, eq=False)
class _Contained(Spline):
    """Held back where it would reach past an edge of the canvas, and smear the last row."""

    def offsets(self, xs: Array, ys: Array) -> Array:
        with_edges = np.r_[0, xs, 1], np.r_[0, ys, 1]
        return -covering(-super().offsets(*with_edges), _FRAME_DEPTH, with_edges)[1:-1, 1:-1]


def bend_to(reference: Spline, shape: Array, roughly: bool = False) -> Spline:
    """From the reference shape to landmarks that are near it, such as a mean of faces.

    A rough one keeps the reference's anchors, whose spline is solved once for a series.
    """
    usual = reference.anchors
    anchors, origins = (usual, 2 * usual - shape) if roughly else (shape, usual)
    return _Contained(anchors, origins, reference.aspect, reference.stiffness)
