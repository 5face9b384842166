"""A gentle bend that brings the parts of one object onto those of the mean."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from exhibit.align.congeal.lattice import slopes
from exhibit.core.draw import remapped
from exhibit.core.geometry import Array

STIFFNESS = 0.09  # how far a pull spreads, as a share of the lattice's mean side
INERTIA = 1.5  # of the mean detail; where the template has less, little moves
RELAXATION = 0.9  # of a bend survives each step, so that only a steady pull holds it


@dataclass(frozen=True, slots=True, eq=False)
class Flow:
    steps: Array
    """Canvas offsets at the centres of a coarse grid of cells."""

    def offsets(self, xs: Array, ys: Array) -> Array:
        rows, columns = self.steps.shape[:2]
        steps = self.steps.astype(float).transpose(2, 0, 1)
        return cv2.merge([*_weights(ys, rows) @ steps @ _weights(xs, columns).T])


def _weights(positions: Array, count: int) -> Array:
    """Quadratic B-splines, which leave no creases between the cells."""
    distance = np.abs(np.clip(positions * count - 0.5, -1, count)[:, None] - np.arange(count))
    weights = np.where(distance < 0.5, 0.75 - distance**2, np.maximum(1.5 - distance, 0) ** 2 / 2)
    return weights / weights.sum(axis=1, keepdims=True)


def flow_of(field: Array) -> Flow:
    """A field of offsets in cells, as a small bend of the canvas."""
    size = np.array(field.shape[1::-1])
    small = cv2.resize(field, np.maximum(size // 3, 1), interpolation=cv2.INTER_AREA)
    return Flow((small / size).astype(np.float16))


def bent(seen: Array, field: Array) -> Array:
    height, width = field.shape[:2]
    positions = field.copy()
    positions[..., 0] += np.arange(width, dtype=np.float32)
    positions[..., 1] += np.arange(height, dtype=np.float32)[:, None]
    return np.array([remapped(channel, positions) for channel in seen])


class Pull:
    """Steps of Lucas and Kanade's (1981) flow to a template."""

    def __init__(self, template: Array) -> None:
        self._template, self._slopes = template, np.array(slopes(template))
        spread = STIFFNESS * math.sqrt(template[0].size)
        self._down, self._across = (_blur(side, spread) for side in template.shape[1:])
        across, down = self._slopes
        xx, xy, yy = self._pooled(np.array([across * across, across * down, down * down]))
        inertia = INERTIA * (xx + yy).mean() / 2 + 1e-12
        xx, yy = xx + inertia, yy + inertia
        self._inverse = np.array([[yy, -xy], [-xy, xx]]) / (xx * yy - xy**2)

    def step(self, field: Array, bent_view: Array, limit: float) -> Array:
        """From what is seen through a field, the next field. No offset passes `limit` cells."""
        errors = self._pooled(self._slopes * (self._template - bent_view))
        field = RELAXATION * field + cv2.merge([*(self._inverse * errors).sum(axis=1)])
        return field / np.maximum(1, np.abs(field.view(np.complex64)) / limit)

    def _pooled(self, products: Array) -> Array:
        return self._down @ products.sum(axis=1) @ self._across.T


@lru_cache(4)
def _blur(count: int, spread: float) -> Array:
    """As a matrix, which is quicker than so wide a filter on so small a plane."""
    return cv2.GaussianBlur(np.eye(count, dtype=np.float32), (1, 0), sigmaX=0, sigmaY=spread)
