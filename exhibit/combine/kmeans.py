"""The modes of some descriptors: k-means on their principal components."""

from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.combine.components import Components
from exhibit.core.geometry import Array

_COMPONENTS = 32
_ATTEMPTS = 20
_UNTIL = (cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 100, 1e-4)


@dataclass(frozen=True)
class Modes:
    space: Components
    centres: Array
    """The largest first."""

    @classmethod
    def fit(cls, descriptors: Array, count: int) -> "Modes":
        """There are never more than the descriptors that differ."""
        space = Components.fit(descriptors, _COMPONENTS)
        points = space.project(descriptors).astype(np.float32)
        count = min(count, len({point.tobytes() for point in points}))
        if count == 1:
            return cls(space, np.zeros((1, points.shape[1])))
        cv2.setRNGSeed(1)  # each thread has a generator of its own
        _, labels, centres = cv2.kmeans(
            points, count, None, _UNTIL, _ATTEMPTS, cv2.KMEANS_PP_CENTERS
        )
        return cls(space, centres[np.argsort(-np.bincount(labels.ravel()), kind="stable")])

    def nearest(self, descriptors: Array) -> Array:
        return excesses(self.space.project(descriptors), self.centres).argmin(axis=1)


def excesses(points: Array, centres: Array) -> Array:
    """By point and centre: their squared distance, less the point's own squared length."""
    return (centres**2).sum(axis=1) - 2 * points @ centres.T
