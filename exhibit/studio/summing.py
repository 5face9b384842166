"""What a worker does to draw and sum members. It pickles, so that the worker may be anywhere."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from exhibit.combine.moments import Totals, terms_of
from exhibit.core.draw import Layer, draw
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Region
from exhibit.core.placement import Placement
from exhibit.studio.item import Item
from exhibit.studio.reading import Reading
from exhibit.studio.scratch import Shelf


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
            self.parts.setdefault(number, Part()).merge(part)


@dataclass(frozen=True)
class Summer:
    region: Region
    reading: Reading
    moments: Sequence[Collection[str]] = ()
    """Of each tally."""
    shelf: Shelf | None = None
    """Only on this machine."""

    def summed(self, batch: Sequence[Job]) -> Summed:
        summed = Summed()
        for position, job in enumerate(batch, 1):
            again = position < len(batch) and batch[position].item is job.item
            if isinstance(layer := self.layer(job, again), str):
                summed.damaged[job.item.key] = layer
                continue
            terms = terms_of(layer, {each for n in job.tallies for each in self.moments[n]})
            for number in job.tallies:
                part = summed.parts.setdefault(number, Part())
                part.keys.add(job.key)
                part.totals.add({m: terms[m] for m in self.moments[number]}, job.placement.shape)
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
