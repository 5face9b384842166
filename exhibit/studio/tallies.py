"""Running sums for every group of a series, from one reading of each image.

Nothing is ever subtracted. A tally is held in parts, and when a member leaves, the part that held
it is dropped and its other members are drawn again.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from exhibit.combine.moments import Totals, terms_of
from exhibit.core.draw import draw
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Region
from exhibit.store.cache import on_scratch
from exhibit.studio.aligning import Aligning
from exhibit.studio.item import Member
from exhibit.studio.workshop import Workshop

MEMORY_FOR_SUMS = 800_000_000  # bytes; what lies past it is paged to disk
_LEAST_PART = 256  # members: about a second to draw again
_PARTS = 8


@dataclass(eq=False)
class Part:
    keys: set[str] = field(default_factory=set)
    totals: Totals = field(default_factory=Totals)
    owner: object = None
    """The one `Tallies` that may add to it. Any other copies it first."""


@dataclass(eq=False)
class Tally:
    wanted: frozenset[str]
    parts: list[Part]

    @property
    def count(self) -> int:
        return sum(len(part.keys) for part in self.parts)

    @property
    def is_complete(self) -> bool:
        return self.count == len(self.wanted)

    def totals(self) -> Totals:
        parts = [part.totals for part in self.parts]
        return parts[0] if len(parts) == 1 else Totals.of(parts)


class Tallies:
    def __init__(
        self,
        region: Region,
        moments: Collection[str],
        aligning: Aligning,
        workshop: Workshop,
        live: bool,
    ) -> None:
        self.region, self._moments = region, moments
        self._aligning, self._workshop, self._live = aligning, workshop, live
        self.by_group: dict[Hashable, Tally] = {}
        self.queue: list[tuple[Member, list[Tally]]] = []
        """Members yet to be drawn, with the tallies that lack them."""

    def inherit(self, earlier: "Tallies") -> None:
        self.by_group = dict(earlier.by_group)
        self._disown()

    def _disown(self) -> None:
        for tally in self.by_group.values():
            for part in tally.parts:
                part.owner = None

    def want(self, groups: Mapping[Hashable, Sequence[Member]], members: Sequence[Member]) -> None:
        """Sets the members of every group. They are drawn in the order of `members`."""
        self._disown()
        held = {part for tally in self.by_group.values() for part in tally.parts}
        by_first_key = defaultdict(list)
        for part in held:
            by_first_key[next(iter(part.keys))].append(part)
        alike: dict[frozenset[str], Tally] = {}  # works that differ only in finish share one tally
        lacking: dict[str, list[Tally]] = defaultdict(list)
        by_group = {}
        for name, group in groups.items():
            wanted = frozenset(member.key for member in group)
            if wanted not in alike:
                tally = alike[wanted] = Tally(wanted, [])
                missing = set(wanted)
                earlier = self.by_group[name].parts if name in self.by_group else []
                others = (
                    part for key in wanted & by_first_key.keys() for part in by_first_key[key]
                )
                for part in [*earlier, *(() if earlier else others)]:
                    if part.keys <= missing:
                        tally.parts.append(part)
                        missing -= part.keys
                for key in missing:
                    lacking[key].append(tally)
            by_group[name] = alike[wanted]
        self.by_group = by_group
        self.queue = [(member, lacking[member.key]) for member in members if member.key in lacking]

    def draw(self, limit: int | None) -> Iterator[int]:
        """Adds up to `limit` members of the queue, and yields how many each batch held."""
        canvas_cost = 4 * self.region.width * self.region.height
        batches = self._workshop.batches(
            self.queue[:limit], lambda job: job[0].item.pixel_count + canvas_cost
        )
        for count, parts in self._workshop.run(self._summed, batches):
            for tally, part in parts.items():
                self._add(tally, part)
            del self.queue[:count]
            self._page_out()
            yield count

    def _summed(self, batch: Sequence[tuple[Member, list[Tally]]]) -> tuple[int, dict[Tally, Part]]:
        parts: dict[Tally, Part] = defaultdict(lambda: Part(owner=self))
        for position, (member, tallies) in enumerate(batch, 1):
            placement = member.placed.placement
            again = position < len(batch) and batch[position][0].item is member.item
            try:
                with self._aligning.reading.opened(member.item, keep=again) as source:
                    terms = terms_of(draw(source, placement, self.region), self._moments)
            except Unusable as reason:
                self._aligning.unusable[member.item.key] = str(reason)
                continue
            for tally in tallies:
                parts[tally].keys.add(member.key)
                parts[tally].totals.add(terms, placement.shape)
        return len(batch), parts

    def _add(self, tally: Tally, part: Part) -> None:
        full = max(_LEAST_PART, len(tally.wanted) // _PARTS) if self._live else np.inf
        if not tally.parts or len(tally.parts[-1].keys) >= full:
            tally.parts.append(part)
            return
        last = tally.parts[-1]
        into, other = (last, part) if last.owner is self else (part, last)
        into.keys |= other.keys
        into.totals.merge(other.totals)
        tally.parts[-1] = into

    def _page_out(self) -> None:
        room = MEMORY_FOR_SUMS
        for part in dict.fromkeys(part for tally in self.by_group.values() for part in tally.parts):
            for counter in (each for sums in part.totals.values() for each in sums.counters()):
                if not isinstance(counter.total, np.memmap) or counter.total.base is None:
                    room -= counter.total.nbytes
                    if room < 0:
                        counter.total = on_scratch(counter.total)
