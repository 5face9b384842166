"""The groups of a map: the members near each place on the plane of two fields."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from exhibit.combine.groupings.field import ByField
from exhibit.combine.groupings.grouping import Grouping
from exhibit.combine.member import M, Member
from exhibit.core.errors import Mistake
from exhibit.core.fields import Value
from exhibit.core.geometry import Array
from exhibit.finish.layouts.map import Map, Place

_MOST_WORDS = 60  # along one axis

Axis = list[tuple[str, Array]]
"""The name of each step, and every member's distance from its middle, in steps."""


class Places(Grouping):
    """It is never written in a show: `layout: map` brings it."""

    keyword = "map"

    map: Map

    def fields(self) -> Iterator[str]:
        yield from (self.map.x, self.map.y)

    def fit(self, sample: Sequence[Member]) -> list[list[Value]]:
        """Each field's numbers, in order."""
        columns = ((member.fields.get(field) for member in sample) for field in self.fields())
        numeric = ([each for each in some if each and each.number is not None] for some in columns)
        return [sorted(values, key=lambda each: (each.number, each.text)) for values in numeric]

    def split(self, model: list[list[Value]], members: Sequence[M]) -> dict[str, list[M]]:
        columns = _axis(members, self.map.x, self.map.columns, model[0])
        rows = _axis(members, self.map.y, self.map.rows, model[1])
        keys, groups = np.array([member.key for member in members]), {}
        for row, (up, dy) in enumerate(rows, 1):
            for column, (across, dx) in enumerate(columns, 1):
                near = np.maximum(dx, dy) <= 0.5 + self.map.overlap
                if near.sum() < self.map.min_count:
                    continue
                if near.sum() < self.map.least:
                    away = np.where(near, 0, np.hypot(dx, dy))
                    near[np.lexsort((keys, away))[: self._least(len(members))]] = True
                    near &= np.isfinite(away)
                chosen = [members[each] for each in np.flatnonzero(near).tolist()]
                groups[str(Place(across, up, column, row))] = chosen
        return groups

    def _least(self, count: int) -> int:
        """Never more than a fair share, or a small collection would look the same everywhere."""
        return min(self.map.least, count // (self.map.columns * self.map.rows))


def _axis(members: Sequence[Member], field: str, count: int, known: Sequence[Value]) -> Axis:
    """A number's steps are equal in rank, so that a skewed field still fills the map."""
    scale = np.array([value.number for value in known])
    if len(np.unique(scale)) <= count:
        return _axis_of_values(members, field)
    values = (member.fields.get(field) for member in members)
    numbers = np.array([value and value.number for value in values], float)
    ranks = (scale.searchsorted(numbers) + scale.searchsorted(numbers, "right")) / 2
    along = np.where(np.isnan(numbers), np.inf, ranks * count / len(scale))
    return [
        (_tick(known[int(middle * len(known) / count)]), np.abs(along - middle))
        for middle in np.arange(count) + 0.5
    ]


def _axis_of_values(members: Sequence[Member], field: str) -> Axis:
    groups = ByField(name=field).split(None, members)
    if len(groups) > _MOST_WORDS:
        raise Mistake(f"'{field}' has {len(groups):,} values, and a map has room for {_MOST_WORDS}")
    names = {member.key: name for name, group in groups.items() for member in group}
    named = np.array([names.get(member.key) for member in members], object)
    return [(name, np.where(named == name, 0, np.inf)) for name in groups]


def _tick(value: Value) -> str:
    """Two decimals are enough to read a wall by."""
    is_long = re.fullmatch(r"-?\d+\.\d{3,}", value.text) and abs(value.number or 0) >= 0.01
    return f"{value.number:.2f}" if is_long else value.text
