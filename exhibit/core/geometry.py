"""Points, 3x3 matrices and regions.

In an image, x runs right and y down, and the top-left pixel's centre is (0, 0).
On the canvas, x and y each run from 0 to 1, edge to edge.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from exhibit.core.units import Size

Array = NDArray[Any]


def shift(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def scale(x: float, y: float | None = None) -> Array:
    return np.array([[x, 0, 0], [0, x if y is None else y, 0], [0, 0, 1]], float)


def rotation(degrees: float) -> Array:
    """Turns clockwise, as seen, about the origin."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def resized(x: float, y: float | None = None) -> Array:
    """From an image's pixels to those of a copy resized by these factors."""
    y = x if y is None else y
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]], float)


def to_canvas(size: tuple[float, float]) -> Array:
    """From the pixels of an image of this size to a canvas that it fills."""
    x, y = 1 / size[0], 1 / size[1]
    return np.array([[x, 0, x / 2], [0, y, y / 2], [0, 0, 1]])


def moved(matrix: Array, points: ArrayLike) -> Array:
    """Points, with x and y on the last axis, carried through a matrix."""
    carried = np.asarray(points, float) @ matrix[:, :2].T + matrix[:, 2]
    return carried[..., :2] / carried[..., 2:]


def corners(size: tuple[float, float]) -> Array:
    """The outer corners of an image, clockwise from the top left."""
    width, height = size
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], float) - 0.5


def similarity(points: ArrayLike, targets: ArrayLike) -> Array:
    """The turn, scale and shift that best carries points onto targets. It never mirrors."""
    start, end = (np.asarray(given, float) @ [1, 1j] for given in (points, targets))
    centred = start - start.mean()
    factor = np.vdot(centred, end - end.mean()) / np.vdot(centred, centred)
    offset = end.mean() - factor * start.mean()
    return np.array(
        [
            [factor.real, -factor.imag, offset.real],
            [factor.imag, factor.real, offset.imag],
            [0, 0, 1],
        ]
    )


def affine(points: ArrayLike, targets: ArrayLike) -> Array:
    """The matrix, with no perspective, that best carries points onto targets."""
    start = np.asarray(points, float)
    terms = np.linalg.lstsq(np.column_stack([start, np.ones(len(start))]), np.asarray(targets))[0]
    return np.vstack([terms.T, [0, 0, 1]])


@dataclass(frozen=True, slots=True)
class Region:
    """A rectangle of pixels on a canvas of a given size."""

    canvas: Size
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def whole(cls, canvas: Size) -> "Region":
        return cls(canvas, 0, 0, *canvas)

    @property
    def size(self) -> Size:
        return self.width, self.height

    @property
    def to_canvas(self) -> Array:
        return to_canvas(self.canvas) @ shift(self.x, self.y)

    def axes(self) -> tuple[Array, Array]:
        """The canvas x of every column, and the canvas y of every row."""
        return (
            (self.x + np.arange(self.width) + 0.5) / self.canvas[0],
            (self.y + np.arange(self.height) + 0.5) / self.canvas[1],
        )
