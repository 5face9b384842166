"""Finds the faces and groups that a method's options name, within the series or outside it."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from exhibit.combine.where import Where, equals
from exhibit.core.errors import Mistake, Unusable, suggestion
from exhibit.core.fields import BUILT_IN_FIELDS
from exhibit.core.names import split_index
from exhibit.studio.catalogue import Catalogue
from exhibit.studio.catalogue.item import Item, Member, Placed
from exhibit.studio.collection.aligning import Frame
from exhibit.studio.collection.brief import Brief


class Sitters:
    """A file outside the series is a guest: aligned like a member, but in none of its groups."""

    def __init__(self, brief: Brief) -> None:
        self._show, self._series, self._live = brief.show, brief.series, brief.live
        self._aligning, self._workshop = brief.aligning, brief.workshop
        self._outside: dict[Path, Catalogue] = {}
        self._tried: dict[Path, bool] = {}
        """Whether each name was that of a file."""
        self._placed: dict[str, list[Placed | str]] = {}
        self.found: dict[str, list[list[Member]]] = {}
        """By work, the members of each of its method's sitters."""
        self.problems: dict[str, str] = {}
        """By work, why it has no pictures for now."""

    def find(
        self,
        work: str,
        members: Sequence[Member],
        selected: Sequence[Member],
        frame: Frame,
        now: datetime,
    ) -> bool:
        """False if one is missing. A playing show goes on without that work; any other stops."""
        self.problems.pop(work, None)
        self.found[work] = []
        try:
            self.found[work] = [
                list(selected) if each is None else self._members(each, members, frame, now)
                for each in self._show.works[work].method.sitters()
            ]
        except Unusable as reason:
            self.problems[work] = self._show.located(("works", work, "method"), str(reason))
            if not self._live:
                raise Mistake(self.problems[work]) from None
        return work not in self.problems

    def guests(self, members: Sequence[Member]) -> list[Member]:
        """Those found that are not among these members."""
        found = {m.key: m for groups in self.found.values() for group in groups for m in group}
        for member in members if found else ():
            found.pop(member.key, None)
        return list(found.values())

    def look(self) -> bool:
        """True if a guest's file has come, gone or changed."""
        changed = any(_is_file(path) != was for path, was in self._tried.items())
        for catalogue in self._outside.values():
            catalogue.look()
            changed |= catalogue.survey()
        return changed

    def _members(
        self, sitter: str | Where, members: Sequence[Member], frame: Frame, now: datetime
    ) -> list[Member]:
        if isinstance(sitter, Where):
            if chosen := sitter.select(members, now):
                return chosen
            wanted = ", ".join(f"{field}: {value}" for field, value in sitter.values())
            group = f"the group {{{wanted}}}" if wanted else "a group that the method names"
            raise Unusable(f"no image of '{self._series}' is in {group}")
        path = self._show.path(Path(split_index(sitter)[0]))
        self._tried[path] = _is_file(path)
        if self._tried[path]:
            return [self._from_file(sitter, path, frame)]
        if named := _having("file", sitter, members):
            if len(named) > 1:
                raise Unusable(
                    f"'{sitter}' names {len(named)} images. "
                    "Add its folder, or #1 for the first page or face of a file"
                )
            return named
        return self._group(sitter, members)

    def _group(self, name: str, members: Sequence[Member]) -> list[Member]:
        """By a value of the curator's own fields, or by a folder's name."""
        fields = {field for member in members for field in member.fields}
        fields -= {*BUILT_IN_FIELDS} - {"folder"}
        groups = {field: has for field in sorted(fields) if (has := _having(field, name, members))}
        if len(groups) == 1:
            return next(iter(groups.values()))
        if groups:
            ways = " or ".join(f"{{{field}: {name}}}" for field in groups)
            raise Unusable(f"'{name}' could be several groups. Write {ways}")
        known = {m.fields[each].text for m in members for each in {"file", *fields} & {*m.fields}}
        advice = suggestion(name, sorted(known))
        raise Unusable(
            f"'{name}' is no file, and no usable image or group of '{self._series}'"
            + (f". {advice}" if advice.startswith("Did") else "")
        )

    def _from_file(self, name: str, path: Path, frame: Frame) -> Member:
        catalogue = self._outside[path] = self._outside.get(path) or self._catalogue(path)
        index = split_index(name)[1] or 1
        paged = len(catalogue.items) > 1
        items = [item for item in catalogue.items if not paged or item.index == index]
        placed = self._place(items[0], frame) if items else [why for *_, why in catalogue.refused]
        part = 1 if paged else index
        outcome = placed[part - 1] if part <= len(placed) else "it has no such page or face"
        if isinstance(outcome, str):
            raise Unusable(f"'{name}' cannot be used: {outcome}")
        item, several = items[0], len(placed) > 1
        key = f"{item.key}#{part}" if several else item.key
        return Member(key, item, part if several else None, outcome, catalogue.about)

    def _catalogue(self, path: Path) -> Catalogue:
        """Of the series as it would be with only this file, so that its overrides still hold."""
        alone = {"images": (path,), "metadata": None, "fields": None}
        series = {self._series: self._show.series[self._series].model_copy(update=alone)}
        show = self._show.model_copy(update={"series": series})
        catalogue = Catalogue(show, self._series, self._workshop)
        catalogue.look()
        catalogue.survey()
        return catalogue

    def _place(self, item: Item, frame: Frame) -> list[Placed | str]:
        if item.key not in self._placed:
            ((_, self._placed[item.key]),) = self._aligning.place([item], frame)
        reason = self._aligning.unusable.get(item.key)
        return [reason] if reason else self._placed[item.key]


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # such as a name too long to be a file's
        return False


def _having(field: str, written: str, members: Sequence[Member]) -> list[Member]:
    return [m for m in members if (value := m.fields.get(field)) and equals(field, value, written)]
