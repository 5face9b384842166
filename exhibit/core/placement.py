"""Where an image lies on the canvas: a small record that holds at any resolution."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from exhibit.core.geometry import Array, moved


class Bend(Protocol):
    """The smooth part of an alignment, which a matrix cannot express."""

    def offsets(self, xs: Array, ys: Array) -> Array:
        """For each canvas point of a grid, the step to where the matrix alone puts its content.

        The result is shaped (len(ys), len(xs), 2), in canvas units.
        """


@dataclass(frozen=True, slots=True, eq=False)
class Placement:
    matrix: Array
    """From source pixels to the canvas."""
    bend: Bend | None = None
    outline: Array | None = None
    """A convex polygon in source pixels, outside which nothing counts. None is the whole image."""
    feather: float = 0
    """How far in from the outline the image fades up, as a fraction of the canvas height."""
    paper: bytes | None = None
    """A small PNG of the bare paper, spanning the source. Drawing divides it out."""
    shape: Array | None = None
    """Where the matrix alone puts the landmarks that the bend carries to the reference shape."""
    fields: Mapping[str, float | str] | None = None
    """What the aligner measured, for `where` and `by`."""

    def carry(self, points: Array) -> Array:
        """Where source points land on the canvas."""
        straight = moved(self.matrix, points)
        bent = straight
        if self.bend:
            for _ in range(20):  # bends are gentle, so this fixed point converges
                bent = (bent + straight - _offsets_at(self.bend, bent)) / 2
        return bent


def _offsets_at(bend: Bend, points: Array) -> Array:
    if isinstance(bend, Spline):
        return bend.at(points)
    return np.einsum("iic->ic", bend.offsets(points[:, 0], points[:, 1]))


@dataclass(frozen=True, slots=True, eq=False)
class Spline:
    """A thin-plate spline (Bookstein, 1989): each anchor shows what lay at its origin."""

    anchors: Array
    origins: Array
    aspect: float
    """Of the canvas, so that the plate is equally stiff in x and y."""
    stiffness: float = 0
    """0 passes through every anchor; more gives a smoother bend that only comes near."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "anchors", _shared(np.asarray(self.anchors, float).tobytes()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Spline, (self.anchors, self.origins, self.aspect, self.stiffness)

    def offsets(self, xs: Array, ys: Array) -> Array:
        key = (np.asarray(array, float).tobytes() for array in (self.anchors, xs, ys))
        steps = _grid_terms(*key, self.aspect) @ self._coefficients().astype(np.float32)
        return steps.reshape(len(ys), len(xs), 2)

    def at(self, points: Array) -> Array:
        """The offsets at scattered points."""
        return _terms(points[:, 0], points[:, 1], self.anchors, self.aspect) @ self._coefficients()

    def _coefficients(self) -> Array:
        solver = _solver(self.anchors.tobytes(), self.aspect, self.stiffness)
        return solver @ (self.origins - self.anchors)


@lru_cache(maxsize=32)
def _shared(anchors: bytes) -> Array:
    """One read-only copy for a whole series, whose placements all stay in memory."""
    return np.frombuffer(anchors).reshape(-1, 2)


@lru_cache(maxsize=12)  # on a wall, each new average takes two or three
def _grid_terms(anchors: bytes, xs: bytes, ys: bytes, aspect: float) -> Array:
    """A whole series shares these, so that a bend is one product."""
    knots, across, down = (np.frombuffer(each).astype(np.float32) for each in (anchors, xs, ys))
    return _terms(across, down[:, None], knots.reshape(-1, 2), aspect)


@lru_cache(maxsize=6)
def _solver(anchors: bytes, aspect: float, stiffness: float) -> Array:
    knots = _shared(anchors)
    count = len(knots)
    system = np.zeros((count + 3, count + 3))
    system[:count] = _terms(knots[:, 0], knots[:, 1], knots, aspect) + stiffness * np.eye(
        count, count + 3
    )
    system[count:, :count] = system[:count, count:].T
    return np.linalg.pinv(system, hermitian=True)[:, :count]


def _terms(xs: Array, ys: Array, knots: Array, aspect: float) -> Array:
    """A row for each point, as `xs` and `ys` broadcast: each knot's pull, then 1, x and y."""
    across = ((xs[..., None] - knots[:, 0]) * float(aspect)) ** 2 + 1e-20
    squared = (across + (ys[..., None] - knots[:, 1]) ** 2).reshape(-1, len(knots))
    affine = np.broadcast_arrays(np.ones_like(xs), xs * float(aspect), ys)
    squared *= np.log(squared)
    return np.column_stack([squared, *(each.ravel() for each in affine)])
