"""The groups of a map: the members near each place on the plane of two fields."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from exhibit.combine.groupings.field import ByField
from exhibit.combine.groupings.grouping import Grouping
from exhibit.combine.member import M, Member
from exhibit.core.fields import Value
from exhibit.finish.layouts.map import Map, Place


class Places(Grouping):
    """It is never written in a show: `layout: map` brings it."""

    keyword = "map"

    map: Map

    def fields(self) -> Iterator[str]:
        yield from (self.map.x, self.map.y)

    def fit(self, sample: Sequence[Member]) -> list[list[Value]]:
        """Each field's numbers, in order."""
        return [
            sorted(_numeric(sample, field).values(), key=lambda value: (value.number, value.text))
            for field in self.fields()
        ]

    def split(self, model: list[list[Value]], members: Sequence[M]) -> dict[str, list[M]]:
        columns = self._steps(members, self.map.x, self.map.columns, model[0])
        rows = self._steps(members, self.map.y, self.map.rows, model[1])
        return {
            str(Place(across, up, column, row)): [members[each] for each in sorted(shared)]
            for row, (up, in_row) in enumerate(rows, 1)
            for column, (across, in_column) in enumerate(columns, 1)
            if len(shared := in_row & in_column) >= self.map.min_count
        }

    def _steps(
        self, members: Sequence[Member], field: str, count: int, known: Sequence[Value]
    ) -> list[tuple[str, set[int]]]:
        """The name of each step along an axis, and the positions of its members.

        A number's steps are equal in rank, so that a skewed field still fills the map.
        """
        scale = np.array([value.number for value in known])
        if len(np.unique(scale)) <= count:
            positions = {member.key: position for position, member in enumerate(members)}
            groups = ByField(name=field).split(None, members)
            return [(name, {positions[m.key] for m in group}) for name, group in groups.items()]
        values = _numeric(members, field)
        numbers = np.array([value.number for value in values.values()])
        ranks = (scale.searchsorted(numbers) + scale.searchsorted(numbers, "right")) / 2
        along = np.minimum(ranks, len(scale) - 0.5) * count / len(scale)
        places, reach = np.array([*values], int), self.map.overlap
        return [
            (
                _tick(known[int((step + 0.5) * len(known) / count)]),
                set(places[(step - reach <= along) & (along < step + 1 + reach)].tolist()),
            )
            for step in range(count)
        ]


def _numeric(members: Sequence[Member], field: str) -> dict[int, Value]:
    values = enumerate(member.fields.get(field) for member in members)
    return {position: value for position, value in values if value and value.number is not None}


def _tick(value: Value) -> str:
    """Two decimals are enough to read a wall by."""
    is_long = re.fullmatch(r"-?\d+\.\d{3,}", value.text) and abs(value.number or 0) >= 0.01
    return f"{value.number:.2f}" if is_long else value.text
