"""What a worker does to draw and sum members. It pickles, so that the worker may be anywhere."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from exhibit.combine.bands import Blank
from exhibit.combine.moments import Totals, terms_of
from exhibit.core.draw import Layer, draw
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Region
from exhibit.core.placement import Placement
from exhibit.studio.catalogue.item import Item
from exhibit.studio.catalogue.reading import Reading
from exhibit.studio.workshop.scratch import Shelf


@dataclass(eq=False)
class Part:
    """The sums of some members."""

    keys: set[str] = field(default_factory=set)
    totals: Totals = field(default_factory=Totals)
    is_shared: bool = False
    """True once something else refers to it, so that it is copied before it is added to."""

    def merge(self, other: "Part") -> None:
        self.keys |= other.keys
        self.totals.merge(other.totals)

    def view(self, moments: Collection[str]) -> "Part":
        """Of only some of its sums."""
        return Part(self.keys, Totals({each: self.totals[each] for each in moments}), True)

    def copied(self, blank: Blank = np.empty) -> "Part":
        return Part(set(self.keys), self.totals.copied(blank))


class Job(NamedTuple):
    key: str
    item: Item
    placement: Placement
    tallies: list[int]
    """The numbers of those that it joins."""


@dataclass
class Summed:
    parts: dict[int, Part] = field(default_factory=dict)
    """By the tally's number."""
    damaged: dict[str, str] = field(default_factory=dict)
    """The reason, for each item that could not be drawn."""

    def merge(self, other: "Summed") -> None:
        self.damaged |= other.damaged
        for number, part in other.parts.items():
            self.add(number, part)

    def add(self, number: int, part: Part) -> None:
        """The part is never changed."""
        if not (held := self.parts.get(number)):
            self.parts[number] = part.view(part.totals)
            return
        if held.is_shared:
            held = self.parts[number] = held.copied()
        held.merge(part)


@dataclass(frozen=True)
class Summer:
    region: Region
    reading: Reading
    moments: Sequence[Collection[str]] = ()
    """Of each tally."""
    shelf: Shelf | None = None
    """Only on this machine."""

    def summed(self, batch: Sequence[Job]) -> Summed:
        """Neighbours that join the same tallies are summed once, for all of those."""
        summed = Summed()
        has_more = {job.key for job, after in pairwise(batch) if job.item is after.item}
        for tallies, run in groupby(batch, lambda job: job.tallies):
            part, moments = Part(), {each for n in tallies for each in self.moments[n]}
            for job in run:
                if isinstance(layer := self.layer(job, job.key in has_more), str):
                    summed.damaged[job.item.key] = layer
                else:
                    part.keys.add(job.key)
                    part.totals.add(terms_of(layer, moments), job.placement.shape)
            for number in tallies if part.keys else ():
                summed.add(number, part.view(self.moments[number]))
        return summed

    def layer(self, job: Job, again: bool = False) -> Layer | str:
        """Or the reason that there is none. `again` keeps what was decoded, for another member."""
        if self.shelf and (shelved := self.shelf.layers.get(job.key)):
            return shelved.rows(slice(None))
        try:
            with self.reading.opened(job.item, keep=again) as source:
                layer = draw(source, job.placement, self.region)
        except Unusable as reason:
            return str(reason)
        if self.shelf:
            self.shelf.offer(job.key, layer)
        return layer
