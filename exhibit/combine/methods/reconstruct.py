"""One face, coming into focus out of the mean."""

from functools import partial
from itertools import accumulate

from pydantic import Field

from exhibit.combine.facespace.fitting import SAMPLE, Fitted
from exhibit.combine.facespace.paths import doublings, truncations
from exhibit.combine.group import Group, Stack
from exhibit.combine.methods.in_face_space import InFaceSpace, Sitter, layered
from exhibit.combine.where import Where
from exhibit.core.geometry import Array

_EXPLAINED = "explained"


class Reconstruct(InFaceSpace):
    """The mean plus 0, 1, 2, 4 ... components of one face, each labelled with that number."""

    keyword = "reconstruct"
    shorthand = "of"
    rereads = True
    most_members = SAMPLE

    of: Sitter = Field(description="A file, in the series or outside it, or a group.")
    count: int = Field(
        SAMPLE, ge=1, le=SAMPLE, description="The most components. By default, all that there are."
    )

    def sitters(self) -> list[str | Where | None]:
        return [self.of]

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        if self.lacks_sitters(group):
            return {}
        fitted = Fitted(group, stack, self.count, self.shape)
        counts = doublings(fitted.space.count)
        looks = fitted.looks(truncations(fitted.coordinates(group.singles[0]), counts))
        ever_nearer = accumulate(looks, partial(fitted.nearer, group.singles[0]))
        labelled = dict(zip(map(str, counts), ever_nearer, strict=True))
        return layered(labelled) | {_EXPLAINED: fitted.space.explained}

    def words(self, group: Group, label: str) -> dict[str, str]:
        return {"variance": f"{group.layered[_EXPLAINED][: int(label)].sum():.1%}"}
