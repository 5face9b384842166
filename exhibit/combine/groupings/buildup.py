"""One image, then two, then four, until the individual has dissolved."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from exhibit.combine.groupings.grouping import Grouping
from exhibit.combine.member import M, Member, sample_of


class Buildup(Grouping):
    """Groups of 1, 2, 4 and so on up to all, each holding the one before and named by its count."""

    keyword = "buildup"
    shorthand = "take"

    take: Literal["shuffled", "in_order"] = Field(
        "shuffled", description="`in_order` starts from the series' first image."
    )

    @property
    def is_fitted(self) -> bool:
        return False

    def fit(self, sample: Sequence[Member]) -> None:
        return None

    def split(self, model: None, members: Sequence[M]) -> dict[str, list[M]]:
        total = len(members)
        ordered = sample_of(members, total) if self.take == "shuffled" else list(members)
        counts = (min(2**power, total) for power in range(total.bit_length() + 1))
        return {str(count): ordered[:count] for count in counts}
