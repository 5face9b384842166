"""What every grouping does: fit once on the members, then sort any members, new ones too."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from exhibit.combine.member import M, Member, sample_of
from exhibit.core.names import folded
from exhibit.core.options import Operator, plain
from exhibit.measure.likeness import Likeness


def _numbered(names: Any) -> Any:
    if isinstance(names, list):
        names = dict(enumerate(names, 1))
    return {str(key): name for key, name in names.items()} if isinstance(names, dict) else names


def _order(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return tuple(map(str, given))
    if plain(given) not in ("natural", "reverse", "count"):
        raise ValueError("expected natural, reverse, count, or a list of groups")
    return plain(given)


class Grouping(Operator):
    min_count: int = Field(1, ge=1, description="Smaller groups are left out.")
    order: Annotated[str | tuple[str, ...], BeforeValidator(_order)] = Field(
        "natural",
        description="`natural`, `reverse`, `count` (largest first), or a list of groups to lead.",
    )
    names: Annotated[dict[str, str], BeforeValidator(_numbered)] = Field(
        {}, description="New names for groups: `{D: Democrats}`, or a list for numbered groups."
    )
    sample: int | None = Field(
        None, ge=1, description="The most images a group takes, so that groups blur alike."
    )

    sample_size: ClassVar[int] = 2000
    """How many members it is fitted on."""

    @property
    def is_fitted(self) -> bool:
        """Whether `fit` learns anything from the members."""
        return True

    def fields(self) -> Iterator[str]:
        """The fields that it reads."""
        yield from ()

    def likenesses(self) -> Iterator[Likeness]:
        """The descriptors that it reads."""
        yield from ()

    @abstractmethod
    def fit(self, sample: Sequence[Member]) -> Any:
        """The slow part. The sample is never empty."""

    @abstractmethod
    def split(self, model: Any, members: Sequence[M]) -> dict[str, list[M]]:
        """The members of each group, by its name, in the natural order."""

    def groups(self, model: Any, members: Sequence[M]) -> dict[str, list[M]]:
        """`split`, with the options that all groupings share. Groups given one name become one."""
        named: dict[str, list[M]] = {}
        for label, group in self.split(model, members).items():
            if earlier := named.get(name := self.named(label)):  # which may overlap it
                group = list({member.key: member for member in earlier + group}.values())
            named[name] = group
        labels = self.ordered({label: len(group) for label, group in named.items()})
        return {
            label: sample_of(named[label], self.sample) if self.sample else named[label]
            for label in labels
        }

    def named(self, label: str) -> str:
        return {folded(old): new for old, new in self.names.items()}.get(folded(label), label)

    def ordered(self, counts: dict[str, int]) -> list[str]:
        """The names of the groups that are large enough, from their natural order to `order`."""
        labels = [label for label, count in counts.items() if count >= self.min_count]
        if self.order == "reverse":
            labels.reverse()
        elif self.order == "count":
            labels.sort(key=lambda label: -counts[label])
        elif isinstance(self.order, tuple):
            leading = [folded(self.named(label)) for label in self.order]
            labels.sort(key=lambda label: [*leading, folded(label)].index(folded(label)))
        return labels
