"""A face carried from one group to another."""

from pydantic import Field

from exhibit.combine.group import Group, Stack
from exhibit.combine.methods.caricature import Amounts, Displacing
from exhibit.combine.methods.in_face_space import Sitter
from exhibit.combine.where import Where
from exhibit.core.geometry import Array


class Transfer(Displacing):
    """A face's offset from one group's mean, set on another's."""

    keyword = "transfer"

    of: Sitter = Field(description="A file, in the series or outside it, or a group.")
    start: Sitter | None = Field(
        None,
        alias="from",
        description="The group it leaves. By default, all that the work selects.",
    )
    to: Sitter | None = Field(
        None, description="The group it joins. By default, each group of the work."
    )
    amount: Amounts = Field(
        (1,),
        min_length=1,
        max_length=64,
        description="How much of its offset it takes along. A list gives a picture for each.",
    )

    def sitters(self) -> list[str | Where | None]:
        return [self.of, self.start] if self.to is None else [self.of, self.start, self.to]

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        if self.lacks_sitters(group):
            return {}
        face, start, end, *_ = *group.singles, group.sums
        return self.displace(group, end, face, start)
