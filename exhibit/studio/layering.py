"""One series under one fit: its frame, its groupings' models, and the sums made with them.

It advances in steps of bounded length, so a playing show can attend to a newcomer between any two.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from exhibit.combine.group import Group
from exhibit.combine.member import sample_of
from exhibit.core.errors import Mistake
from exhibit.core.geometry import Region
from exhibit.core.units import Size, fitted
from exhibit.show.model import Show, Work
from exhibit.studio.aligning import Aligning, Frame
from exhibit.studio.canvas import working_canvas
from exhibit.studio.catalogue import LEFT_OUT, Catalogue
from exhibit.studio.item import Item, Member, Placed
from exhibit.studio.sitters import Sitters
from exhibit.studio.supply import Standing
from exhibit.studio.tallies import Tallies, Wanted
from exhibit.studio.workshop import Workshop

MAX_GROUPS = 400  # in one work: a picture for every day of the year
NATURAL_SIDE = 8192  # the most that a picture measures when no size is asked for
_VALUE = frozenset({"value"})


@dataclass(frozen=True)
class Brief:
    """What stays the same for a series from one fit to the next."""

    show: Show
    series: str
    works: dict[str, Work]
    box: Size | None
    live: bool
    catalogue: Catalogue
    aligning: Aligning
    workshop: Workshop


class Layering:
    def __init__(self, brief: Brief, earlier: "Layering | None" = None) -> None:
        self._brief, self._earlier = brief, earlier
        self.frame: Frame | None = None
        self.size: Size = (0, 0)
        self.tallies: Tallies | None = None
        self.placed: dict[str, list[Placed | str]] = {}
        self.members: list[Member] = []
        self.groups: dict[str, dict[str, list[Member]]] = {}
        """By work and group name. A work is absent until its grouping is fitted."""
        self.waiting: list[Item] = []
        self._models: dict[str, Any] = {}
        self._fitted_on: dict[str | None, list[str]] = {}
        self._items: Sequence[Item] | None = None
        self._arrival: dict[str, int] = {}
        self._members_of: dict[Item, list[Member]] = {}
        self._failures = 0
        self._selected: dict[str, list[Member]] = {}
        self._singles: dict[tuple[str, str], list[frozenset[str]]] = {}
        self.sitters = Sitters(brief.show, brief.series, brief.live, brief.aligning, brief.workshop)
        self._readings: dict[tuple[str, str], int] = {}
        """For each group, a hash of the fields that its method reads."""
        self._about = brief.catalogue.about
        self.now = datetime.now()

    def step(self, items: Sequence[Item], limit: int | None = None) -> bool:
        """Aligns and draws up to `limit` images. False when there was nothing left to do."""
        aligning = self._brief.aligning
        if not self.frame:
            return bool(aligning.sample(items)) and self._find_frame(items, limit)
        changed = items is not self._items or self._failures != len(aligning.unusable)
        if items is not self._items:
            self._take(items)
        if self.waiting:
            self._place(limit)
            changed = True
        if changed:
            self._regroup()
        assert self.tallies
        unfitted = self.waiting and len(self.groups) < len(self._brief.works)
        if not self.tallies.queue or (unfitted and not self._brief.live):
            return changed
        total = len(self.members) + len(self.waiting)
        for _ in self.tallies.draw(limit):
            done = len(self.members) - len(self.tallies.queue)
            self._brief.workshop.progress(f"Layering {self._brief.series}", done, total)
        return True

    def standing(self, work: str, name: str, lasting: bool = False) -> Standing:
        """A group as it is now drawn. If `lasting`, it stays so through later steps."""
        frame, tallies, brief = self.frame, self.tallies, self._brief
        assert frame and tallies
        tally = tallies.by_group[work, name]
        wanted = [tallies.by_group[key] for key in self._singles[work, name]]
        singles = [single for single in wanted if single.count]
        if lasting:
            tally, singles = tally.snapshot(), [single.snapshot() for single in singles]
        alone = tuple((hash(single.wanted), single.count) for single in singles)
        content = hash(tally.wanted), tally.count, alone, self._readings[work, name]
        return Standing(
            name,
            tally.count,
            tally.is_complete and all(single.is_complete for single in wanted),
            (frame.key, tallies.region, *content),
            self.size,
            lambda: Group(
                tally.totals(),
                frame.reference.shape,
                [single.totals()["value"] for single in singles],
                blank=brief.workshop.scratch.blank,
            ),
            frame.detail,
            self.groups[work][name],
            brief.catalogue.source,
        )

    def pass_time(self, now: datetime) -> None:
        self.now = now
        is_timed = any(work.where.is_timed for work in self._brief.works.values())
        if self._items is not None and (self.sitters.look() or is_timed):
            self._regroup()

    def is_outdated(self, items: Sequence[Item]) -> bool:
        """Whether a new fit would be made on other images than this one was."""
        samples: dict[str | None, list[str]] = {None: _keys(self._brief.aligning.sample(items))}
        for name in self._models:
            samples[name] = _keys(self._sample_for(name))
        return bool(self.frame) and samples != self._fitted_on

    def _find_frame(self, items: Sequence[Item], limit: int | None) -> bool:
        brief = self._brief
        self.frame = frame = brief.aligning.frame(items, limit, f"Aligning {brief.series}")
        if not frame:
            return True
        self._fitted_on[None] = _keys(brief.aligning.sample(items))
        aspect, natural = frame.reference.aspect, frame.reference.height
        self.size = fitted(aspect, brief.box or (NATURAL_SIDE, min(natural, NATURAL_SIDE)))
        canvas = Region.whole(working_canvas(self.size, frame.detail))
        self.tallies = Tallies(canvas, brief.aligning, brief.workshop, brief.live)
        earlier, self._earlier = self._earlier, None
        if earlier and earlier.frame and earlier.tallies and earlier.frame.key == frame.key:
            now, then = brief.aligning, earlier._brief.aligning
            if now.likenesses <= then.likenesses and now.measures_scenes <= then.measures_scenes:
                self.placed = dict(earlier.placed)
            if earlier.tallies.region == self.tallies.region:
                self.tallies.inherit(earlier.tallies)
        return True

    def _take(self, items: Sequence[Item]) -> None:
        """Notes what has come and gone. The latest arrivals are served first."""
        latest = min(self._arrival.values(), default=0) - 1
        self._items, self._members_of = items, {}
        self._arrival = {item.key: self._arrival.get(item.key, latest) for item in items}
        self.placed = {key: self.placed[key] for key in self._arrival if key in self.placed}
        unusable = self._brief.aligning.unusable
        new = (item for item in items if item.key not in self.placed and item.key not in unusable)
        self.waiting = sorted(new, key=lambda item: self._arrival[item.key])

    def _place(self, limit: int | None) -> None:
        brief, items = self._brief, self.waiting
        if brief.aligning.reads_pixels:
            items = list(brief.aligning.reading.round_of(items[:limit]))
        assert self.frame
        for item, placed in brief.aligning.place(items, self.frame):
            self.placed[item.key] = placed
            brief.workshop.progress(
                f"Aligning {brief.series}", len(self.placed), len(self._arrival)
            )
        self.waiting = self.waiting[len(items) :]

    def _regroup(self) -> None:
        unusable = self._brief.aligning.unusable
        self._failures = len(unusable)
        items = [i for i in self._items or () if i.key in self.placed and i.key not in unusable]
        self.members = [member for item in items for member in self._members_in(item)]
        for name, work in self._brief.works.items():
            self._selected[name] = work.method.usable(work.where.select(self.members, self.now))
            if work.method.sitters():
                if self.waiting:
                    continue  # they may be yet to come
                assert self.frame
                selected = self._selected[name]
                if not self.sitters.find(name, self.members, selected, self.frame, self.now):
                    self.groups[name] = {}
                    continue
            if (groups := self._grouped(name, work)) is not None:
                self.groups[name] = groups
        self._order_drawing()

    def _order_drawing(self) -> None:
        wanted: dict[Hashable, Wanted] = {}
        shelved: set[str] = set()
        self._singles, self._readings = {}, {}
        for name, groups in self.groups.items():
            work = self._brief.works[name]
            fields = list(work.method.fields())
            for label, group in groups.items():
                wanted[name, label] = Wanted(group, work.moments)
                singles = [[single] for single in work.method.singled_out(group)]
                singles += self.sitters.found.get(name, [])
                self._singles[name, label] = keys = [frozenset(_keys(each)) for each in singles]
                wanted.update(zip(keys, (Wanted(each, _VALUE) for each in singles), strict=True))
                if work.method.rereads:
                    shelved.update(sorted(_keys(group))[: work.method.most_members])
                self._readings[name, label] = hash(
                    frozenset((m.key, each, m.fields.get(each)) for each in fields for m in group)
                )
        assert self.tallies
        by_arrival = sorted(self.members, key=lambda member: self._arrival[member.item.key])
        self.tallies.want(wanted, self.sitters.guests(self.members) + by_arrival, shelved)

    def _grouped(self, name: str, work: Work) -> dict[str, list[Member]] | None:
        selected = self._selected[name]
        if not work.by or not selected:
            return {"": selected} if selected else None if self.waiting else {}
        if work.by.is_fitted and name not in self._models:
            if self.waiting:
                return None
            sample = self._sample_for(name)
            self._models[name], self._fitted_on[name] = work.by.fit(sample), _keys(sample)
        groups = work.by.groups(self._models.get(name), selected)
        if len(groups) > MAX_GROUPS:
            message = (
                f"'{name}' would make over {MAX_GROUPS} pictures, which is the limit. "
                "Give `by` some bins or a min_count"
            )
            raise Mistake(self._brief.show.located(("works", name, "by"), message))
        return groups

    def _sample_for(self, name: str) -> list[Member]:
        grouping = self._brief.works[name].by
        assert grouping
        return sample_of(self._selected[name], grouping.sample_size)

    def _members_in(self, item: Item) -> list[Member]:
        if item not in self._members_of:
            self._members_of[item] = [
                Member(f"{item.key}#{part}" if part else item.key, item, part, placed, self._about)
                for part, placed in self.outcomes(item)
                if not isinstance(placed, str)
            ]
        return self._members_of[item]

    def outcomes(self, item: Item) -> list[tuple[int | None, Placed | str]]:
        """Each part of an image, with its place or the reason that it is set aside."""
        if reason := self._brief.aligning.unusable.get(item.key):
            return [(None, reason)]
        placed = self.placed.get(item.key, [])
        leaves_out = self._brief.catalogue.leaves_out
        if len(placed) == 1:
            return [(None, LEFT_OUT if leaves_out(item, 1) else placed[0])]
        return [(n, LEFT_OUT if leaves_out(item, n) else each) for n, each in enumerate(placed, 1)]


def _keys(things: Sequence[Item] | Sequence[Member]) -> list[str]:
    return [thing.key for thing in things]
