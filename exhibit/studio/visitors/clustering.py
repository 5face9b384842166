"""Clusters that are assigned on arrival: frequency-sensitive k-means (Ahalt and others, 1990)."""

from dataclasses import dataclass

import numpy as np

from exhibit.core.geometry import Array

_MEMORY = 200  # visitors: a centre keeps following the gallery's light, and never sets hard


@dataclass(frozen=True, eq=False)
class Centres:
    points: Array
    """A row for each cluster. NaN where none of its members has reached."""
    sizes: Array

    @classmethod
    def blank(cls, count: int, length: int) -> "Centres":
        return cls(np.full((count, length), np.nan), np.zeros(count, int))

    def assigning(self, descriptor: Array) -> tuple[int, "Centres"]:
        """The newcomer's cluster, and the centres that follow. An empty cluster fills first."""
        steps = descriptor.astype(float) - self.points
        known = ~np.isnan(steps)
        distances = np.nansum(steps**2, axis=1) / np.maximum(known.sum(axis=1), 1)
        chosen = int(np.lexsort((self.sizes, distances * self.sizes))[0])
        points, sizes = self.points.copy(), self.sizes.copy()
        sizes[chosen] += 1
        moved = points[chosen] + np.nan_to_num(steps[chosen]) / min(sizes[chosen], _MEMORY)
        points[chosen] = np.where(np.isnan(moved), descriptor, moved)
        return chosen, Centres(points, sizes)
