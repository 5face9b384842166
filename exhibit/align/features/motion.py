"""The simplest camera motion that explains a set of matched points."""

import math
from collections.abc import Callable
from typing import Literal

import cv2
import numpy as np

from exhibit.core.geometry import Array, affine, corners, moved, rotation, shift, similarity
from exhibit.core.units import Size

Motion = Literal["auto", "shift", "rigid", "similarity", "affine", "perspective"]

FEWEST_MATCHES = 6
MAX_ZOOM = 8
MAX_STRETCH = 4  # of one direction against the other: a wall seen at 75 degrees
FINEST_NOISE = 0.05  # pixels; a closer fit than this is no reason for a freer motion


def _shift(points: Array, targets: Array) -> Array:
    return shift(*(targets - points).mean(axis=0))


def _rigid(points: Array, targets: Array) -> Array:
    (cos, _), (sin, _) = similarity(points, targets)[:2, :2]
    turn = rotation(np.degrees(np.arctan2(sin, cos)))
    return _shift(moved(turn, points), targets) @ turn


def _perspective(points: Array, targets: Array) -> Array:
    matrix = cv2.findHomography(points, targets)[0]
    return affine(points, targets) if matrix is None else matrix


_FITS: dict[Motion, tuple[int, Callable[[Array, Array], Array]]] = {
    "shift": (2, _shift),
    "rigid": (3, _rigid),
    "similarity": (4, similarity),
    "affine": (6, affine),
    "perspective": (8, _perspective),
}


def misfit(matrix: Array, points: Array, targets: Array) -> Array:
    """How far each match is from a motion, in the pixels of whichever view is coarser."""
    if not len(points):
        return np.empty(0)
    start, carried = points[:, None], cv2.perspectiveTransform(points[:, None], matrix)
    before, after = (math.hypot(*cv2.meanStdDev(each)[1].flat) for each in (start, carried))
    return np.hypot(*(carried[:, 0] - targets).T) / max(1, after / max(before, 1e-4))


def consensus(points: Array, targets: Array, tolerance: float, *, free: bool) -> Array | None:
    """The similarity, or if `free` the homography, that most matches agree on."""
    if len(points) < FEWEST_MATCHES:
        return None
    if free:
        return cv2.findHomography(points, targets, cv2.USAC_MAGSAC, tolerance, maxIters=1000)[0]
    matrix = cv2.estimateAffinePartial2D(points, targets, ransacReprojThreshold=tolerance)[0]
    return None if matrix is None else np.vstack([matrix, [0, 0, 1]])


def simplest(points: Array, targets: Array, motion: Motion, doubt: float) -> Array:
    """A least-squares fit whose every term earns its place (Schwarz, 1978), `doubt` times over."""
    if motion != "auto":
        return _FITS[motion][1](points, targets)

    price = doubt * np.log(points.size)

    def cost(fitted: tuple[int, Array]) -> float:
        terms, matrix = fitted
        variance = np.mean(misfit(matrix, points, targets) ** 2) + FINEST_NOISE**2
        return float(points.size * np.log(variance) + price * terms)

    return min(((terms, fit(points, targets)) for terms, fit in _FITS.values()), key=cost)[1]


def plausible(matrix: Array, size: Size) -> bool:
    """Whether a camera could move so: nothing mirrored, collapsed or past the horizon."""
    depths = corners(size) @ matrix[2, :2] + matrix[2, 2]
    if not np.isfinite(matrix).all() or depths.min() * depths.max() <= 0:
        return False
    centre, *ends = moved(matrix, np.divide(size, 2) + np.array([[0, 0], [1, 0], [0, 1]]))
    slope = np.array(ends) - centre
    most, least = np.linalg.svd(slope, compute_uv=False)
    return bool(MAX_ZOOM**-2 < np.linalg.det(slope) < MAX_ZOOM**2 and most < MAX_STRETCH * least)
