"""Categories, by least squares with a Gaussian kernel (Rifkin, Yeo and Poggio, 2003)."""

import numpy as np

from exhibit.core.geometry import Array
from exhibit.learn.features import Scenes, Standard

_NARROWNESS = 0.6  # of the kernel, for features whose variance is 1
_RIDGE = 0.1
_SHARPNESSES = np.geomspace(0.1, 30, 60)


class Categories:
    """Labels are numbers from 0. Each needs two examples, so that one can be left out."""

    def __init__(self, examples: Scenes, labels: Array) -> None:
        self._standard = Standard(examples, colour=True)
        self._points = self._standard(examples)
        wanted = np.eye(labels.max() + 1)[labels]
        inverse = np.linalg.inv(self._likeness(self._points) + _RIDGE * np.eye(len(labels)))
        self._weights = inverse @ wanted
        # What each example would score had it been left out, which has a closed form.
        unseen = wanted - self._weights / inverse.diagonal()[:, None]
        # After Platt (1999): a few examples, all told right, must not make it certain.
        softened = (wanted * len(labels) + 1) / (len(labels) + wanted.shape[1])
        self._sharpness = max(
            _SHARPNESSES, key=lambda each: np.vdot(softened, np.log(softmax(each * unseen)))
        )

    def chances(self, scenes: Scenes) -> Array:
        """A row for each scene, with the probability of each label."""
        return softmax(self._sharpness * self._likeness(self._standard(scenes)) @ self._weights)

    def _likeness(self, points: Array) -> Array:
        lengths = np.square(points).sum(axis=1)[:, None] + np.square(self._points).sum(axis=1)
        return np.exp(-_NARROWNESS * (lengths - 2 * points @ self._points.T))


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
