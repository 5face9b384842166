"""Matches one view to another: by texture, or where the camera has moved far, by keypoints."""

from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.align.features.motion import (
    FEWEST_MATCHES,
    Motion,
    consensus,
    misfit,
    plausible,
    simplest,
)
from exhibit.align.features.texture import REACH, likely_motion, tile_matches
from exhibit.align.features.view import Unpacked
from exhibit.core.geometry import Array, corners, moved

TOLERANCE = 1.3  # thumbnail pixels
RATIO = 0.85  # of the distances to the nearest descriptor and the next (Lowe, 2004)
CELL = 24  # thumbnail pixels. Support is counted in cells, so a busy logo has few votes.
FIRM_CELLS = 40
FEWEST_CELLS = 14
SMALLEST_SPREAD = 0.08  # of a view's area
FIRM_TILES = 0.6  # the share of tiles that agree
CLEAR_TILES = 0.9  # nothing in the scene has changed
FEWEST_TILES = 0.25  # between unrelated pictures, about a tenth agree
FEWEST_TILE_COUNT = 14
# How many times over a term of the motion must earn its place.
FIRM_DOUBT = 1
KEYPOINT_DOUBT = 3
FAINT_DOUBT = 12  # what has grown or changed misleads neighbouring tiles alike


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    matrix: Array
    """From one thumbnail's pixels to the other's."""
    strength: float
    """From 1 up, the link is firm and no better one need be sought."""


@dataclass(frozen=True, eq=False)
class _Tiles:
    """Matched tiles, and the motion that most of them agree on."""

    points: Array
    targets: Array
    matrix: Array
    agreeing: int
    share: float

    @property
    def strength(self) -> float:
        return min(self.share / FIRM_TILES, self.agreeing / FIRM_CELLS)

    def link(self, view: Unpacked, motion: Motion, *, firm: bool) -> Link:
        doubt = FIRM_DOUBT if firm else FAINT_DOUBT
        matrix = _fitted(self.matrix, self.points, self.targets, view, motion, doubt)
        return Link(matrix, self.strength)


def by_texture(view: Unpacked, key: Unpacked, motion: Motion) -> Link | None:
    """How `view` lies on `key`, if it has only shifted and turned a little."""
    guess = likely_motion(view, key)
    if guess is None or not (tiles := _tiles(view, key, guess)):
        return None
    frame = corners(view.size)
    if misfit(tiles.matrix, frame, moved(guess, frame)).max() > REACH / 2:
        tiles = _tiles(view, key, tiles.matrix) or tiles  # more of them are now within reach
    return tiles.link(view, motion, firm=tiles.share >= CLEAR_TILES)


def by_keypoints(view: Unpacked, key: Unpacked, motion: Motion) -> Link | None:
    """How `view` lies on `key` after any move of the camera. It costs several times as much."""
    points, targets = _keypoint_matches(view, key)
    guess, cells = _agreement(points, targets, view, key)
    if guess is None:
        return None
    # Keypoints crowd where the contrast is; tiles also hold the quiet corners in place.
    tiles, strength = _tiles(view, key, guess), cells / FIRM_CELLS
    if tiles and (strength < 1 or tiles.strength >= 1):
        refined = tiles.link(view, motion, firm=strength >= 1)
        return Link(refined.matrix, max(refined.strength, strength))
    if cells < FEWEST_CELLS:
        return None
    return Link(_fitted(guess, points, targets, view, motion, KEYPOINT_DOUBT), strength)


def _keypoint_matches(view: Unpacked, key: Unpacked) -> tuple[Array, Array]:
    """Distinct matches, the closest first, with no point used twice."""
    (points, ours), (targets, theirs) = view.keypoints, key.keypoints
    if min(len(points), len(targets)) < FEWEST_MATCHES:
        return np.empty((0, 2)), np.empty((0, 2))
    likeness = ours @ theirs.T
    rows, nearest = np.arange(len(likeness)), likeness.argmax(axis=1)
    distance = 1 - likeness[rows, nearest]  # half the squared distance
    likeness[rows, nearest] = -1
    kept = rows[distance < RATIO**2 * (1 - likeness.max(axis=1))]
    kept = kept[np.argsort(distance[kept], kind="stable")]
    kept = kept[_one_to_a_cell(targets[nearest[kept]], 1)]
    return points[kept], targets[nearest[kept]]


def _one_to_a_cell(points: Array, cell: float) -> Array:
    return np.sort(np.unique((points // cell) @ [1, 1j], return_index=True)[1])


def _agreement(
    points: Array, targets: Array, view: Unpacked, key: Unpacked
) -> tuple[Array | None, int]:
    """The motion that the widest part of the scene agrees on, and the cells that support it."""
    inner = view.inner(points) & key.inner(targets)
    points, targets = points[inner], targets[inner]
    voters = np.union1d(_one_to_a_cell(points, CELL / 2), _one_to_a_cell(targets, CELL / 2))
    best, most = None, 0
    for free in (False, True):
        matrix = consensus(points[voters], targets[voters], TOLERANCE, free=free)
        if matrix is None or not plausible(matrix, view.size):
            continue
        agree = misfit(matrix, points, targets) < TOLERANCE
        if agree.sum() < (2 if free else 1) * FEWEST_MATCHES:
            continue
        sides = (points[agree], view), (targets[agree], key)
        cells = max(len(_one_to_a_cell(side, CELL)) for side, _ in sides)
        if max(_spread(*side) for side in sides) < SMALLEST_SPREAD:
            cells = 1
        if cells > most:
            best, most = matrix, cells
    return best, most


def _spread(points: Array, view: Unpacked) -> float:
    return float(cv2.contourArea(cv2.convexHull(points.astype(np.float32))) / np.prod(view.size))


def _tiles(view: Unpacked, key: Unpacked, guess: Array) -> _Tiles | None:
    """Checks a guess, tile by tile."""
    points, targets = tile_matches(view, key, guess)
    inner = view.inner(points) & key.inner(targets)
    # A homography gathers tiles by chance, so it is believed only when most agree.
    for free, share in ((True, FIRM_TILES), (False, FEWEST_TILES)):
        matrix = consensus(points[inner], targets[inner], TOLERANCE, free=free)
        if matrix is None or not plausible(matrix, view.size):
            continue
        agreeing = int((misfit(matrix, points[inner], targets[inner]) < TOLERANCE).sum())
        if agreeing >= max(FEWEST_TILE_COUNT, share * inner.sum()):
            return _Tiles(points, targets, matrix, agreeing, agreeing / int(inner.sum()))
    return None


def _fitted(
    matrix: Array, points: Array, targets: Array, view: Unpacked, motion: Motion, doubt: float
) -> Array:
    """Refits to the matches that agree, leaving out what stands still on the rim: a caption."""
    scene = view.inner(points) | (misfit(np.eye(3), points, targets) > TOLERANCE / 4)
    points, targets = points[scene], targets[scene]
    agree = misfit(matrix, points, targets) < TOLERANCE
    fitted = simplest(points[agree], targets[agree], "auto", doubt)
    for _ in range(3):
        errors = misfit(fitted, points, targets)
        close = errors <= np.clip(3 * np.median(errors[agree]), TOLERANCE / 4, TOLERANCE)
        if close.sum() < FEWEST_MATCHES or np.array_equal(close, agree):
            break
        agree, fitted = close, simplest(points[close], targets[close], "auto", doubt)
    if motion != "auto":
        fitted = simplest(points[agree], targets[agree], motion, doubt)
    return fitted if plausible(fitted, view.size) else matrix
