"""Sorts a series' members into the groups of each of its works."""

from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime
from typing import Any

from exhibit.combine.member import sample_of
from exhibit.core.errors import Mistake
from exhibit.core.limits import MAX_GROUPS
from exhibit.show.model import Work
from exhibit.studio.catalogue.item import Item, Member
from exhibit.studio.collection.aligning import Frame
from exhibit.studio.collection.brief import Brief
from exhibit.studio.collection.sitters import Sitters
from exhibit.studio.collection.tallies import Wanted

_VALUE = frozenset({"value"})

Name = tuple[str, str]
"""Of a work, and of one of its groups."""


class Groups:
    def __init__(self, brief: Brief) -> None:
        self._brief = brief
        self.sitters = Sitters(brief)
        self.by_work: dict[str, dict[str, list[Member]]] = {}
        """A work is absent until its groups can be known."""
        self.wanted: dict[Hashable, Wanted] = {}
        """The sums of each group by its name, and those of each single by its members' keys."""
        self.singles: dict[Name, list[frozenset[str]]] = {}
        """The members that each group's method wants to see apart."""
        self.fields: dict[Name, int] = {}
        """For each group, a hash of the fields that its method reads."""
        self.reread: set[str] = set()
        """The members that a method reads more than once."""
        self._selected: dict[str, list[Member]] = {}
        self._models: dict[str, Any] = {}
        self._fitted_on: dict[str, list[str]] = {}

    @property
    def are_late(self) -> bool:
        """Whether some work cannot be grouped until every image is aligned."""
        works = self._brief.works.values()
        return any((work.by and work.by.is_fitted) or work.method.sitters() for work in works)

    @property
    def are_outdated(self) -> bool:
        """Whether a new fit would be made on other members than this one was."""
        return any(keys_of(self._sample(name)) != keys for name, keys in self._fitted_on.items())

    def sort(self, members: list[Member], frame: Frame, now: datetime, is_all: bool) -> None:
        """`is_all` is false while more members may come."""
        for name, work in self._brief.works.items():
            selected = self._selected[name] = work.method.usable(work.where.select(members, now))
            if work.method.sitters():
                if not is_all:
                    continue
                if not self.sitters.find(name, members, selected, frame, now):
                    self.by_work[name] = {}
                    continue
            if (groups := self._grouped(name, work, is_all)) is not None:
                self.by_work[name] = groups
        self.wanted, self.singles, self.fields, self.reread = {}, {}, {}, set()
        for name, groups in self.by_work.items():
            for label, group in groups.items():
                self._want((name, label), group)

    def _grouped(self, name: str, work: Work, is_all: bool) -> dict[str, list[Member]] | None:
        if not (selected := self._selected[name]):
            return {} if is_all else None
        if not work.by:
            return {"": selected}
        if work.by.is_fitted and name not in self._models:
            if not is_all:
                return None
            sample = self._sample(name)
            self._models[name], self._fitted_on[name] = work.by.fit(sample), keys_of(sample)
        groups = work.by.groups(self._models.get(name), selected)
        if len(groups) > MAX_GROUPS:
            message = (
                f"'{name}' would make over {MAX_GROUPS} pictures, which is the limit. "
                "Give `by` some bins or a min_count"
            )
            raise Mistake(self._brief.show.located(("works", name, "by"), message))
        return groups

    def _sample(self, name: str) -> list[Member]:
        grouping = self._brief.works[name].by
        assert grouping
        return sample_of(self._selected[name], grouping.sample_size)

    def _want(self, name: Name, group: Sequence[Member]) -> None:
        work = self._brief.works[name[0]]
        self.wanted[name] = Wanted(group, work.moments)
        singles = [[single] for single in work.method.singled_out(group)]
        singles += self.sitters.found.get(name[0], [])
        self.singles[name] = keys = [frozenset(keys_of(each)) for each in singles]
        self.wanted.update(zip(keys, (Wanted(each, _VALUE) for each in singles), strict=True))
        if work.method.rereads:
            self.reread.update(sorted(keys_of(group))[: work.method.most_members])
        read = ((m.key, each, m.fields.get(each)) for each in work.method.fields() for m in group)
        self.fields[name] = hash(frozenset(read))


def keys_of(things: Iterable[Item | Member]) -> list[str]:
    return [thing.key for thing in things]
