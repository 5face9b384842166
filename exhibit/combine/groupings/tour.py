"""A running average along a short path through all the images."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import Field

from exhibit.combine.distances import SAMPLE, Neighbours
from exhibit.combine.groupings.grouping import Grouping
from exhibit.combine.member import M, Member
from exhibit.core.geometry import Array
from exhibit.measure.likeness import Likeness

_OVERLAP = 3  # steps that an image stays in view
_MOST_PASSES = 30


class Tour(Grouping):
    """Orders the images so that each is like the next, and drifts along them."""

    keyword = "tour"
    shorthand = "steps"
    sample_size = SAMPLE

    steps: int = Field(24, ge=1, le=400, description="The most pictures to make.")
    window: int | None = Field(
        None,
        ge=1,
        description="Images in each picture. By default, so many that each stays for three steps.",
    )
    likeness: Likeness = Field("pixels", description="What is compared, as for `clusters`.")

    def likenesses(self) -> Iterator[Likeness]:
        yield self.likeness

    def fit(self, sample: Sequence[Member]) -> tuple[Neighbours, Array]:
        """With each member's stop on the path, which starts from its darker end."""
        neighbours = Neighbours(sample, self.likeness)
        path = short_path(neighbours.distances())
        darker_first = neighbours.pixels[path[0]].mean() <= neighbours.pixels[path[-1]].mean()
        return neighbours, np.argsort(path if darker_first else path[::-1])

    def split(self, model: tuple[Neighbours, Array], members: Sequence[M]) -> dict[str, list[M]]:
        neighbours, stops = model
        keys = np.array([member.key for member in members])
        order = np.lexsort((keys, stops[neighbours.places(members)]))
        path, count = [members[index] for index in order.tolist()], len(members)
        usual = max(math.ceil(_OVERLAP * count / (self.steps + _OVERLAP - 1)), _OVERLAP)
        window = min(self.window or usual, count)
        starts = np.linspace(0, count - window, min(self.steps, count - window + 1)).round()
        return {str(n): path[at : at + window] for n, at in enumerate(starts.astype(int), 1)}


def short_path(distances: Array) -> Array:
    """Goes to the nearest each time, then undoes crossings: the 2-opt of Croes (1958)."""
    count = len(distances)
    # A stop that is no distance from any other closes the path into a loop with free ends.
    table = np.pad(distances, (0, 1))
    stops, away = [count, int(distances.sum(axis=1).argmax())], np.zeros(count)
    while len(stops) <= count:
        away[stops[-1]] = np.inf
        stops.append(int((distances[stops[-1]] + away).argmin()))
    loop = np.array([*stops, count])
    for _ in range(_MOST_PASSES):
        before = loop.copy()
        for first in range(1, count):
            start, ends, nexts = loop[first - 1], loop[first:-1], loop[first + 1 :]
            saved = table[start, ends[0]] + table[ends, nexts]
            saved -= table[start, ends] + table[ends[0], nexts]
            if saved[best := int(saved.argmax())] > 1e-9:
                ends[: best + 1] = ends[best::-1].copy()
        if np.array_equal(loop, before):
            break
    return loop[1:-1]
