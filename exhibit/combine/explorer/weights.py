"""From costs to weights."""

from dataclasses import dataclass

import numpy as np

from exhibit.core.geometry import Array

MOST_IMAGES = 1000
"""In one picture. Their mean is within two levels or so of that of any number more."""

_WIDER = 1.25


@dataclass(frozen=True, eq=False)
class Weighting:
    members: Array
    """The heaviest first."""
    weights: Array

    @classmethod
    def even(cls, members: Array) -> "Weighting":
        return cls(members, np.ones(len(members), np.float32))

    @property
    def effective(self) -> float:
        """How many images of equal weight would blur as much (Kish, 1965)."""
        weights = self.weights.astype(float)
        return float(weights.sum() ** 2 / (weights**2).sum())

    def heaviest(self, count: int, least: int = 1) -> "Weighting":
        """Only so many, unless they would amount to fewer than `least`."""
        fewer = Weighting(self.members[:count], self.weights[:count])
        return fewer if fewer.effective >= least else self


def weighed(members: Array, costs: Array, keep: float, least: int = 1) -> Weighting:
    """Weight falls evenly with cost, to nothing at the first member that is not kept.

    More are kept until they amount to `least`. Of equal costs, the earlier member comes first.
    """
    most = min(len(members), max(MOST_IMAGES, least))
    order = cheapest(costs, most + 1)
    count = min(max(round(keep), 1), most)
    while count < len(order):
        weights = costs[order[count]] - costs[order[:count]]
        if weights[0] <= 0:  # they are all alike
            weights = np.ones(count, np.float32)
        kept = order[:count][weights > 0]
        found = Weighting(members[kept], weights[weights > 0] / weights[0])
        if found.effective >= least:
            return found
        if count == most:
            break
        count = min(most, int(count * _WIDER) + 1)
    return Weighting.even(members[order[:most]])


def cheapest(costs: Array, count: int) -> Array:
    """Positions, in order of cost."""
    within = np.arange(len(costs))
    if count < len(costs):
        within = np.flatnonzero(costs <= np.partition(costs, count)[count])
    return within[np.argsort(costs[within], kind="stable")[:count]]


def standardised(costs: Array) -> Array:
    """So that every gesture has an equal say."""
    return ((costs - costs.mean()) / max(float(costs.std()), 1e-6)).astype(np.float32)
