"""One face, and what its landmarks say of its pose and expression."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from exhibit.align.face import mesh
from exhibit.core.geometry import Array, affine, moved, similarity

MEAN_FACE_FILE = Path(__file__).with_name("mean_face.csv")

# The width of the mouth plus twice the lift of its corners, in eye distances.
_STRAIGHT_MOUTH, _BROAD_SMILE = 0.85, 1.25
_OPEN_EYE = 0.3  # height over width


@cache
def mean_face() -> Array:
    """The reference shape, in face units: its pupils are at (-0.5, 0, 0) and (0.5, 0, 0)."""
    return np.loadtxt(MEAN_FACE_FILE, delimiter=",")


@cache
def twins() -> Array:
    return counterparts(mean_face())


def counterparts(shape: Array) -> Array:
    """For each landmark of a shape that faces front, its counterpart on the other side."""
    mirrored = shape * [-1, 1, 1]
    return np.argmin((shape**2).sum(axis=1) - 2 * mirrored @ shape.T, axis=1)


def rigid_fit(shape: Array, points: Array) -> tuple[Array, float]:
    """The rotation and scale that best carry a solid shape onto points (Umeyama, 1991)."""
    shape = shape - _centroid(shape)
    left, strengths, right = np.linalg.svd(points.T @ shape)
    unmirror = [1, 1, np.sign(np.linalg.det(left @ right))]
    return left * unmirror @ right, float(strengths @ unmirror / np.vdot(shape, shape))


def _centroid(points: Array) -> Array:
    """As `mean(axis=0)`, which is many times slower on so narrow an array."""
    return np.ones(len(points)) @ points / len(points)


@dataclass(frozen=True, eq=False)
class Landmarks:
    points: Array
    """MediaPipe's 478, as x, y and depth in the image's pixels."""

    @classmethod
    def from_marks(cls, marks: Array) -> "Landmarks":
        """The mean face, laid on two pupils and perhaps the middle of the mouth."""
        mean = cls(mean_face())
        matrix = similarity(mean.eyes, marks[:2]) if len(marks) == 2 else affine(mean.marks, marks)
        depths = mean.points[:, 2] * np.hypot(*matrix[:2, 0])
        return cls(np.column_stack([moved(matrix, mean.points[:, :2]), depths]))

    @cached_property
    def _fit(self) -> tuple[Array, float]:
        return rigid_fit(mean_face(), self.points)

    @property
    def eyes(self) -> Array:
        return self.points[mesh.PUPILS, :2]

    @cached_property
    def marks(self) -> Array:
        """The pupils and the middle of the mouth."""
        return np.vstack([self.eyes, self.points[mesh.INNER_LIPS, :2].mean(axis=0)])

    @cached_property
    def centre(self) -> Array:
        return _centroid(self.points)[:2]

    @property
    def eye_distance(self) -> float:
        """In pixels, of the mean face at this one's size. It does not shrink as the head turns."""
        return self._fit[1]

    @cached_property
    def size(self) -> float:
        """From cheek to cheek in pixels, were the head facing front."""
        left, right = mean_face()[mesh.CHEEKS, 0]
        return self.eye_distance * float(right - left)

    @property
    def turn(self) -> float:
        """In degrees, positive towards the face's own left: the right of an upright picture."""
        return math.degrees(math.asin(np.clip(self._fit[0][2, 0], -1, 1)))

    @property
    def nod(self) -> float:
        """In degrees, positive with the chin raised."""
        return math.degrees(math.atan2(-self._fit[0][2, 1], self._fit[0][2, 2]))

    @property
    def tilt(self) -> float:
        """In degrees clockwise, from -180 to 180."""
        return math.degrees(math.atan2(self._fit[0][1, 0], self._fit[0][0, 0]))

    @property
    def smile(self) -> float:
        """From 0 for a straight mouth to 1 for a broad smile."""
        front = self._facing_front()
        left, right = front[mesh.MOUTH_CORNERS]
        lift = front[mesh.INNER_LIPS[0], 1] - (left[1] + right[1]) / 2
        spread = right[0] - left[0] + 2 * lift
        return float(np.interp(spread, [_STRAIGHT_MOUTH, _BROAD_SMILE], [0, 1]))

    @property
    def eye_openness(self) -> float:
        """From 0 for shut to 1 for open, of the narrower eye."""
        front = self._facing_front()
        heights = np.diff(front[mesh.EYELIDS, 1])
        widths = np.diff(front[mesh.EYE_CORNERS, 0])
        return float(np.clip((heights / widths).min() / _OPEN_EYE, 0, 1))

    def _facing_front(self) -> Array:
        return self.points @ self._fit[0] / self.eye_distance
