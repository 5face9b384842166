"""A gentle bend that brings the parts of one object onto those of the mean."""

from dataclasses import dataclass

import cv2
import numpy as np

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
        return np.einsum(
            "yr,rxc->yxc", _weights(ys, rows), _weights(xs, columns) @ self.steps.astype(float)
        )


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
    positions = np.indices(field.shape[:2], np.float32)[::-1].transpose(1, 2, 0) + field
    return np.array([remapped(channel, positions) for channel in seen])


def pulled(field: Array, seen: Array, template: Array, limit: float) -> Array:
    """One step of Lucas and Kanade's (1981) flow, no offset longer than `limit` cells."""
    spread = STIFFNESS * np.sqrt(template[0].size)
    down, across = np.gradient(template, axis=(1, 2))
    error = template - bent(seen, field)
    pairs = (across, across), (across, down), (down, down), (across, error), (down, error)
    xx, xy, yy, xe, ye = (cv2.GaussianBlur((a * b).sum(axis=0), (0, 0), spread) for a, b in pairs)
    inertia = INERTIA * (xx + yy).mean() / 2 + 1e-12
    xx, yy = xx + inertia, yy + inertia
    step = np.dstack([yy * xe - xy * ye, xx * ye - xy * xe]) / (xx * yy - xy**2)[..., None]
    field = RELAXATION * field + step
    return field / np.maximum(1, np.linalg.norm(field, axis=2, keepdims=True) / limit)
