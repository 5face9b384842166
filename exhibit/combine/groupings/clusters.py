"""Sub-genres found in the pictures themselves: k-means on principal components."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
from pydantic import Field

from exhibit.combine.components import Components
from exhibit.combine.groupings.grouping import Grouping
from exhibit.combine.member import M, Member, described
from exhibit.core.geometry import Array
from exhibit.measure.likeness import Likeness

_COMPONENTS = 32
_ATTEMPTS = 20
_AT_ONCE = 2000  # members described together, to bound memory


@dataclass
class Modes:
    space: Components
    centres: Array
    assigned: dict[str, int] = field(default_factory=dict)

    def nearest(self, descriptors: Array) -> Array:
        points = self.space.project(descriptors)
        return ((self.centres**2).sum(axis=1) - 2 * points @ self.centres.T).argmin(axis=1)


class Clusters(Grouping):
    """Groups of images that look alike, numbered from the largest."""

    keyword = "clusters"
    shorthand = "count"

    count: int = Field(6, ge=1, le=100, description="How many groups to find.")
    likeness: Likeness = Field(
        "colour",
        description="`colour` compares where colours lie, `shape` where edges run, "
        "`gist` the layout of a scene, and `pixels` plain RGB values.",
    )

    def likenesses(self) -> Iterator[Likeness]:
        yield self.likeness

    def fit(self, sample: Sequence[Member]) -> Modes:
        descriptors = described(sample, self.likeness)
        space = Components.fit(descriptors, _COMPONENTS)
        points = space.project(descriptors).astype(np.float32)
        count = min(self.count, len(np.unique(points, axis=0))) if points.size else 1
        if count == 1:
            return Modes(space, np.zeros((1, points.shape[1])))
        cv2.setRNGSeed(1)
        until = (cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 100, 1e-4)
        _, labels, centres = cv2.kmeans(
            points, count, None, until, _ATTEMPTS, cv2.KMEANS_PP_CENTERS
        )
        modes = Modes(space, centres[np.argsort(-np.bincount(labels.ravel()), kind="stable")])
        self._assign(modes, sample, descriptors)
        return modes

    def split(self, model: Modes, members: Sequence[M]) -> dict[str, list[M]]:
        new = [member for member in members if member.key not in model.assigned]
        for start in range(0, len(new), _AT_ONCE):
            some = new[start : start + _AT_ONCE]
            self._assign(model, some, described(some, self.likeness))
        groups: list[list[M]] = [[] for _ in model.centres]
        for member in members:
            groups[model.assigned[member.key]].append(member)
        return {str(number): group for number, group in enumerate(groups, 1) if group}

    @staticmethod
    def _assign(modes: Modes, members: Sequence[Member], descriptors: Array) -> None:
        keys = (member.key for member in members)
        modes.assigned.update(zip(keys, modes.nearest(descriptors).tolist(), strict=True))
