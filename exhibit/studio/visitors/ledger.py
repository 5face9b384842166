"""Every group of a series. Folding and the running totals both admit visitors by this one rule.

What is stored is the ledger of the folded visitors. Admitting the kept visitors to it again, in
order, gives the present, so a visitor who is forgotten leaves no trace in it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from exhibit.combine.groupings.clusters import Clusters
from exhibit.studio.visitors.batches import Batches, Part
from exhibit.studio.visitors.clustering import Centres
from exhibit.studio.visitors.recipe import recipe
from exhibit.studio.visitors.visitor import Visitor

Place = tuple[str, str, int]
"""A recipe, a group's label, and a position among that group's arrivals."""

_STORED = ("start", "end", "count", "digest", "trail", "newest")


@dataclass
class Division:
    """The groups of one recipe."""

    groups: dict[str, Batches] = field(default_factory=dict)
    day: str | None = None
    """The day that they are of, if the recipe takes only today."""
    centres: Centres | None = None


class Ledger(dict[str, Division]):
    """By the text of each recipe."""

    def admit(self, visitor: Visitor, batch: int) -> list[Place]:
        """Raises `Vanished`, leaving the ledger of no use, if a picture that it needs is gone."""
        places = []
        for text, division in self.items():
            if not (found := _label(visitor, text, division)):
                continue
            if recipe(text).today:
                _begin_day(division, visitor.moment.date().isoformat())
            label, rank = found
            group = division.groups.get(label) or Batches(rank)
            division.groups[label] = group.admitting(visitor, recipe(text), batch)
            places.append((text, label, group.arrived))
        return places

    def expire(self, now: float, day: str) -> None:
        """Drops what has left its window."""
        for text, division in self.items():
            if recipe(text).today:
                _begin_day(division, day)
            within = recipe(text).within
            division.groups = {
                name: each.within(within, now) for name, each in division.groups.items()
            }

    def copied(self) -> "Ledger":
        return Ledger(
            {text: replace(each, groups=dict(each.groups)) for text, each in self.items()}
        )

    def parts(self) -> Iterator[Part]:
        for division in self.values():
            for group in division.groups.values():
                yield from group.parts

    def folded_names(self) -> set[str]:
        return {name for part in self.parts() for name in part.folded}

    def replace_parts(self, new: Callable[[Part], Part]) -> None:
        for division in self.values():
            for label, group in division.groups.items():
                closed = tuple(map(new, group.closed))
                division.groups[label] = replace(
                    group, closed=closed, open=group.open and new(group.open)
                )

    def stored(self) -> dict[str, Any]:
        """As JSON. Every part must be one set of stored sums."""
        return {
            text: {
                "day": each.day,
                "centres": each.centres and _stored_centres(each.centres),
                "groups": {label: _stored_group(group) for label, group in each.groups.items()},
            }
            for text, each in self.items()
        }

    @classmethod
    def read(cls, stored: dict[str, Any], recipes: Iterable[str] = ()) -> "Ledger":
        ledger = cls({text: Division() for text in recipes})
        for text, each in stored.items():
            groups = {label: _read_group(group) for label, group in each["groups"].items()}
            centres = each["centres"] and Centres(
                np.array(each["centres"]["points"], float), np.array(each["centres"]["sizes"])
            )
            ledger[text] = Division(groups, each["day"], centres)
        return ledger


def _begin_day(division: Division, day: str) -> None:
    if division.day != day and (groups := division.groups):
        division.groups = {label: group.emptied() for label, group in groups.items()}
    division.day = day


def _label(visitor: Visitor, text: str, division: Division) -> tuple[str, float | None] | None:
    """The visitor's group and its rank, or None if they join none."""
    if text not in visitor.labels:
        visitor.labels[text] = _label_by_fields(visitor, text)
    by = recipe(text).by
    if not visitor.labels[text] or not isinstance(by, Clusters):
        return visitor.labels[text]
    descriptor, centres = visitor.descriptor(by.likeness), division.centres
    if not centres or centres.points.shape[1] != len(descriptor):
        centres = Centres.blank(by.count, len(descriptor))
    chosen, division.centres = centres.assigning(descriptor)
    return str(chosen + 1), chosen


def _label_by_fields(visitor: Visitor, text: str) -> tuple[str, float | None] | None:
    by = recipe(text).by
    if not recipe(text).where.select([visitor], visitor.moment):
        return None
    if not by or isinstance(by, Clusters):
        return "", None
    for label in by.split(None, [visitor]):
        value = visitor.fields[by.name]
        return label, value.number if by.bins else (value.band or value).number
    return None


def _stored_centres(centres: Centres) -> dict[str, Any]:
    points = np.where(np.isnan(centres.points), None, centres.points)  # type: ignore[call-overload]
    return {"points": points.tolist(), "sizes": centres.sizes.tolist()}


def _stored_group(group: Batches) -> dict[str, Any]:
    def stored(part: Part) -> dict[str, Any]:
        (name,) = part.folded
        return {key: getattr(part, key) for key in _STORED} | {"sums": name}

    return {
        "rank": group.rank,
        "arrived": group.arrived,
        "trail": group.trail,
        "closed": list(map(stored, group.closed)),
        "open": group.open and stored(group.open),
    }


def _read_group(stored: dict[str, Any]) -> Batches:
    def read(part: dict[str, Any]) -> Part:
        return Part(**{key: part[key] for key in _STORED}, folded=(part["sums"],))

    closed, opened = tuple(map(read, stored["closed"])), stored["open"] and read(stored["open"])
    return Batches(stored["rank"], stored["arrived"], stored["trail"], closed, opened)
