"""Runs the slow methods, which read a group's members, once its drawing is done.

In a playing show they run beside the watch loop, and each picture stands until the next is made.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from typing import TypeVar

from exhibit.combine.explorer.sheet import ContactSheet
from exhibit.core.draw import Layer
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array
from exhibit.studio.catalogue.item import Member
from exhibit.studio.collection.aligning import Frame
from exhibit.studio.collection.brief import Brief
from exhibit.studio.collection.contact_sheets import gathered
from exhibit.studio.collection.grouping import Name
from exhibit.studio.collection.layering import Layering
from exhibit.studio.collection.tallies import Tallies
from exhibit.studio.supply import Standing
from exhibit.studio.workshop import Workshop
from exhibit.studio.workshop.scratch import Shelved

T = TypeVar("T")
R = TypeVar("R")

_GROWTH = 4  # while loading, a picture is made again only from so many times the members
_PATIENCE = 0.02  # seconds that a step waits for a picture
_MOST_AHEAD = 4  # jobs of a method, each of which may hold a band of every member


@dataclass(frozen=True)
class MemberStack:
    members: Sequence[Member]
    shelved: dict[str, Shelved]
    tallies: Tallies
    workshop: Workshop
    alone: bool
    """True to leave the workers free for newcomers."""
    frame: Frame

    def layer(self, index: int, rows: slice = slice(None)) -> Layer:
        self.check_wanted()
        member = self.members[index]
        if shelved := self.shelved.get(member.key):
            return shelved.rows(rows)
        return self.tallies.drawn(member).rows(rows)

    def shape(self, index: int) -> Array | None:
        return self.members[index].placed.placement.shape

    def contact_sheet(self) -> ContactSheet:
        return gathered(self.members, self.frame, self.workshop)[1]

    def check_wanted(self) -> None:
        self.workshop.check_open()

    def run(self, task: Callable[[T], R], jobs: Iterable[T]) -> Iterator[R]:
        if self.alone:
            return map(task, jobs)
        ahead = min(_MOST_AHEAD, self.workshop.ahead(self.tallies.region.size))
        return self.workshop.run(task, jobs, ahead)


class Developing:
    def __init__(self, brief: Brief) -> None:
        self._brief = brief
        self._works = [name for name, work in brief.works.items() if work.method.needs_members]
        self._made: dict[Name, Standing] = {}
        self._running: tuple[Name, Future[Standing]] | None = None

    def inherit(self, earlier: "Developing") -> None:
        """Keeps the pictures of works whose method is unchanged."""

        def recipe(brief: Brief, work: str) -> str:
            given = brief.works.get(work)
            return repr(given and (given.method, sorted(given.moments)))

        self._made = {
            name: made
            for name, made in earlier._made.items()
            if recipe(self._brief, name[0]) == recipe(earlier._brief, name[0])
        }

    def latest(self, work: str, current: Standing) -> Standing:
        """What can be shown of a group. Its count is 0 until something can."""
        if work not in self._works:
            return current
        made = self._made.get((work, current.name))
        if not made:
            return replace(current, count=0, is_complete=False)
        if made.version == current.version:
            return replace(current, group=made.group)
        return replace(made, is_complete=False)

    def step(self, layering: Layering, is_final: bool) -> bool:
        """Makes one picture, or waits a moment for it. False when none is due."""
        try:
            if not self._running and not self._start(layering, is_final):
                return False
            if self._running and wait([self._running[1]], _PATIENCE * is_final).done:
                (name, future), self._running = self._running, None
                self._made[name] = future.result()
        except Unusable:  # it is set aside by now, and the next step regroups without it
            pass
        return True

    def _start(self, layering: Layering, is_final: bool) -> bool:
        names = [(work, group) for work in self._works for group in layering.groups.get(work, ())]
        if is_final:
            self._made = {name: self._made[name] for name in names if name in self._made}
        elif not self._brief.live:
            return False
        for done, name in enumerate(names):
            current, made = layering.standing(*name), self._made.get(name)
            if made and made.version == current.version:
                continue
            if is_final or current.count >= max(_GROWTH, _GROWTH * made.count if made else 0):
                self._brief.workshop.progress(f"Developing {self._brief.series}", done, len(names))
                job = self._job(layering, *name)
                if self._brief.live:
                    self._running = name, self._brief.workshop.aside(job)
                else:
                    self._made[name] = job()
                return True
        return False

    def _job(self, layering: Layering, work: str, name: str) -> Callable[[], Standing]:
        brief, tallies = self._brief, layering.tallies
        assert tallies and layering.frame
        standing = layering.standing(work, name, lasting=True)
        drawn = set[str]().union(*(part.keys for part in tallies.by_group[work, name].parts))
        members = sorted((m for m in standing.members if m.key in drawn), key=lambda m: m.key)
        members = members[: brief.works[work].method.most_members]
        stack = MemberStack(
            members,
            dict(tallies.shelf.layers),
            tallies,
            brief.workshop,
            brief.live,
            layering.frame,
        )

        def job() -> Standing:
            group = standing.group()
            layered = replace(group, layered=brief.works[work].method.layer(group, stack))
            return replace(standing, group=lambda: layered)

        return job
