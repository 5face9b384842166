"""Sub-genres found in the pictures themselves: k-means on principal components."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from exhibit.combine.groupings.grouping import Grouping
from exhibit.combine.kmeans import Modes
from exhibit.combine.member import M, Member, described
from exhibit.core.geometry import Array
from exhibit.measure.likeness import Likeness

_AT_ONCE = 2000  # members described together, to bound memory

Model = tuple[Modes, dict[str, int]]
"""With the mode of each member met so far, by its key."""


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

    def fit(self, sample: Sequence[Member]) -> Model:
        descriptors = described(sample, self.likeness)
        modes = Modes.fit(descriptors, self.count)
        return modes, _assigned(modes, sample, descriptors)

    def split(self, model: Model, members: Sequence[M]) -> dict[str, list[M]]:
        modes, assigned = model
        new = [member for member in members if member.key not in assigned]
        for start in range(0, len(new), _AT_ONCE):
            some = new[start : start + _AT_ONCE]
            assigned |= _assigned(modes, some, described(some, self.likeness))
        groups: list[list[M]] = [[] for _ in modes.centres]
        for member in members:
            groups[assigned[member.key]].append(member)
        return {str(number): group for number, group in enumerate(groups, 1) if group}


def _assigned(modes: Modes, members: Sequence[Member], descriptors: Array) -> dict[str, int]:
    keys = (member.key for member in members)
    return dict(zip(keys, modes.nearest(descriptors).tolist(), strict=True))
