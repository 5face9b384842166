"""Groups by a field's value, or by ranges of a number."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field, PlainValidator

from exhibit.combine.groupings.grouping import Grouping
from exhibit.combine.member import M, Member
from exhibit.core.limits import MAX_BINS
from exhibit.core.names import field_name, natural
from exhibit.core.numbers import number


def _bins(given: Any) -> int | tuple[float, ...]:
    if isinstance(given, list | tuple):
        edges = [edge for edge in map(number, given) if edge is not None]
        if len(edges) == len(given) > 1 and all(low < high for low, high in pairwise(edges)):
            return tuple(edges)
    elif re.fullmatch(r"\d{1,3}", str(given)) and 1 <= int(given) <= MAX_BINS:
        return int(given)
    raise ValueError(
        f"expected a count up to {MAX_BINS}, or rising edges such as [1900, 1950, 2000]"
    )


class ByField(Grouping):
    """A group for each value of a field. Images that lack the field join no group."""

    keyword = "field"
    shorthand = "name"

    name: Annotated[str, AfterValidator(field_name)] = Field(description="The field.")
    bins: Annotated[int | tuple[float, ...], PlainValidator(_bins)] | None = Field(
        None,
        description="For a number: how many equally full ranges, or their edges. "
        "A range holds its lower edge, and the last holds both.",
    )

    @property
    def is_fitted(self) -> bool:
        return isinstance(self.bins, int)

    def fields(self) -> Iterator[str]:
        yield self.name

    def fit(self, sample: Sequence[Member]) -> list[float]:
        """The inner edges of equally full ranges."""
        numbers = [amount for member in sample if (amount := self._number(member)) is not None]
        if not numbers or not isinstance(self.bins, int):
            return []
        shares = np.arange(1, self.bins) / self.bins
        return sorted(set(np.quantile(numbers, shares, method="higher").tolist()))

    def split(self, model: Any, members: Sequence[M]) -> dict[str, list[M]]:
        if self.bins is None:
            return self._by_value(members)
        given = self.bins if isinstance(self.bins, tuple) else None
        ranges: dict[int, list[M]] = defaultdict(list)
        for member in members:
            amount = self._number(member)
            if amount is not None and (not given or given[0] <= amount <= given[-1]):
                ranges[bisect_right(given[1:-1] if given else model, amount)].append(member)
        groups = {}
        for position, group in sorted(ranges.items()):
            held = [member.fields[self.name].number or 0 for member in group]
            ends = given[position : position + 2] if given else (min(held), max(held))
            groups[" to ".join(dict.fromkeys(f"{end:.10g}" for end in ends))] = group
        return groups

    def _by_value(self, members: Sequence[M]) -> dict[str, list[M]]:
        groups: dict[Any, list[M]] = defaultdict(list)
        for member in members:
            if value := member.fields.get(self.name):
                groups[(value.band or value).identity].append(member)
        numbers = sorted(identity for identity in groups if not isinstance(identity, str))
        words = sorted((identity for identity in groups if isinstance(identity, str)), key=natural)
        return {self._usual_spelling(groups[each]): groups[each] for each in [*numbers, *words]}

    def _usual_spelling(self, group: Sequence[Member]) -> str:
        values = (member.fields[self.name] for member in group)
        spellings = Counter((value.band or value).text for value in values)
        return max(sorted(spellings), key=spellings.__getitem__)

    def _number(self, member: Member) -> float | None:
        value = member.fields.get(self.name)
        return value.number if value else None
