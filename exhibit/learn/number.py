"""A number such as mean depth, from a scene's structure, after Torralba and Oliva (2002)."""

import numpy as np

from exhibit.combine.components import Components
from exhibit.core.geometry import Array
from exhibit.learn.features import Scenes, Standard
from exhibit.learn.mixture import Expert, expected, fit_mixtures, pooled

_MOST_COMPONENTS, _EXAMPLES_A_COMPONENT = 24, 10
_MOST_EXPERTS, _EXAMPLES_AN_EXPERT = 6, 100
_BORROWED = 0.02  # the weight of the other kind's examples, so that neither kind is ever empty
_WIDE = 10  # positive numbers that span this factor are learned as logarithms


class Number:
    """Natural and man-made scenes each have a mixture, as they change with depth in other ways."""

    def __init__(self, examples: Scenes, values: Array) -> None:
        self._is_log = spans_widely(values)
        outputs = np.log(values) if self._is_log else values
        self._ends = outputs.min(), outputs.max()
        self._centre, self._unit = outputs.mean(), outputs.std() or 1
        self._standard = Standard(examples, colour=False)
        count = np.clip(len(examples) // _EXAMPLES_A_COMPONENT, 1, _MOST_COMPONENTS)
        self._space = Components.fit(self._standard(examples), count)
        inputs, outputs = self._inputs(examples), (outputs - self._centre) / self._unit
        self._mixtures = [
            fit_mixtures(inputs, outputs, weights, _experts_for(weights.sum()))
            for weights in np.maximum(_kinds(examples), _BORROWED).T
        ]

    def estimates(self, scenes: Scenes) -> tuple[Array, Array]:
        """Each number, within the examples' range, and how sure it is.

        That is the share of the examples' variance which the scene rules out, from 0 to 1.
        """
        inputs = self._inputs(scenes)
        by_kind = np.dstack([_averaged(mixtures, inputs) for mixtures in self._mixtures])
        mean, variance = pooled(_kinds(scenes), *by_kind)
        outputs = np.clip(self._centre + self._unit * mean, *self._ends)
        return np.exp(outputs) if self._is_log else outputs, np.clip(1 - variance, 0, 1)

    def _inputs(self, scenes: Scenes) -> Array:
        return self._space.project(self._standard(scenes))


def spans_widely(values: Array) -> bool:
    return bool(0 < _WIDE * values.min() <= values.max())


def _averaged(mixtures: list[list[Expert]], inputs: Array) -> tuple[Array, Array]:
    """In many dimensions EM finds another optimum from every start, and their mean is steadier."""
    means, variances = np.dstack([expected(experts, inputs) for experts in mixtures])
    return pooled(np.full(len(mixtures), 1 / len(mixtures)), means, variances)


def _kinds(scenes: Scenes) -> Array:
    """How far each scene is man-made, and how far natural. Only the doubtful are both."""
    natural = np.clip(0.5 + 3 * (scenes.naturalness - 0.5), 0, 1)
    return np.column_stack([1 - natural, natural])


def _experts_for(examples: float) -> int:
    return int(np.clip(examples // _EXAMPLES_AN_EXPERT, 1, _MOST_EXPERTS))
