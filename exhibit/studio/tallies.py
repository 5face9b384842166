"""Running sums for every group of a series, from one reading of each image.

Nothing is ever subtracted. A tally is held in parts, and when a member leaves, the part that held
it is dropped and its other members are drawn again.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field

from exhibit.combine.moments import Totals, terms_of
from exhibit.core.draw import Layer, draw
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Region
from exhibit.studio.aligning import Aligning
from exhibit.studio.item import Member
from exhibit.studio.scratch import Shelved
from exhibit.studio.workshop import Workshop

COPIED_SUMS = 150_000_000  # bytes: up to this, each worker adds into sums of its own
_BYTES_A_SUM = 6  # for each pixel, typically
_LEAST_PART = 256  # members: about a second to draw again
_PARTS = 8

Job = tuple[Member, list["Tally"]]


@dataclass(eq=False)
class Part:
    keys: set[str] = field(default_factory=set)
    totals: Totals = field(default_factory=Totals)
    is_shared: bool = False
    """True once something else refers to it, so that it is copied before it is added to."""


@dataclass(eq=False)
class Tally:
    wanted: frozenset[str]
    moments: Collection[str]
    parts: list[Part] = field(default_factory=list)

    @property
    def count(self) -> int:
        return sum(len(part.keys) for part in self.parts)

    @property
    def is_complete(self) -> bool:
        return self.count == len(self.wanted)

    def totals(self) -> Totals:
        parts = [part.totals for part in self.parts]
        return parts[0] if len(parts) == 1 else Totals.of(parts)

    def snapshot(self) -> "Tally":
        """A copy that later drawing leaves as it is."""
        for part in self.parts:
            part.is_shared = True
        return Tally(self.wanted, self.moments, list(self.parts))


@dataclass(frozen=True)
class Wanted:
    members: Sequence[Member]
    moments: Set[str]


class Tallies:
    def __init__(self, region: Region, aligning: Aligning, workshop: Workshop, live: bool) -> None:
        self.region = region
        self._aligning, self._workshop, self._live = aligning, workshop, live
        self.by_group: dict[Hashable, Tally] = {}
        self.shelved: dict[str, Shelved] = {}
        self.queue: list[Job] = []
        """Members yet to be drawn, with the tallies that lack them."""
        self._to_shelve: Set[str] = frozenset()

    def inherit(self, earlier: "Tallies") -> None:
        self.by_group = {name: tally.snapshot() for name, tally in earlier.by_group.items()}
        self.shelved = dict(earlier.shelved)

    def want(
        self, groups: Mapping[Hashable, Wanted], members: Sequence[Member], shelved: Set[str]
    ) -> None:
        """Sets every group, and whose layers to keep. Drawing follows the order of `members`."""
        keys = {name: frozenset(m.key for m in group.members) for name, group in groups.items()}
        # Works that differ only in method or finish share one tally.
        moments: dict[frozenset[str], set[str]] = defaultdict(set)
        for name, group in groups.items():
            moments[keys[name]] |= group.moments
        alike = {wanted: Tally(wanted, needed) for wanted, needed in moments.items()}
        lacking = self._reuse_parts({name: alike[wanted] for name, wanted in keys.items()})
        self._to_shelve = shelved
        self.shelved = {key: layer for key, layer in self.shelved.items() if key in shelved}
        due = lacking.keys() | (shelved - self.shelved.keys())
        self.queue = [(member, lacking[member.key]) for member in members if member.key in due]

    def _reuse_parts(self, by_group: dict[Hashable, Tally]) -> dict[str, list[Tally]]:
        """Gives new tallies what is already summed. Returns those that each member must join."""
        by_first_key = defaultdict(list)
        for part in {part for tally in self.by_group.values() for part in tally.parts}:
            by_first_key[next(iter(part.keys))].append(part)
        lacking: dict[str, list[Tally]] = defaultdict(list)
        for tally, name in {tally: name for name, tally in reversed(by_group.items())}.items():
            missing = set(tally.wanted)
            parts = self.by_group[name].parts if name in self.by_group else []
            others = (part for key in missing & by_first_key.keys() for part in by_first_key[key])
            for part in parts or sorted(others, key=lambda part: -len(part.keys))[:_PARTS]:
                if part.keys <= missing and part.totals.keys() >= set(tally.moments):
                    tally.parts.append(part)
                    missing -= part.keys
            for key in missing:
                lacking[key].append(tally)
        self.by_group = by_group
        uses = Counter(part for tally in set(by_group.values()) for part in tally.parts)
        for part, count in uses.items():
            part.is_shared |= count > 1
        return lacking

    def draw(self, limit: int | None) -> Iterator[int]:
        """Adds up to `limit` members of the queue, and yields how many each batch held."""
        pixels = self.region.width * self.region.height
        sums = sum(len(t.moments) * max(1, len(t.parts)) for t in set(self.by_group.values()))
        large = sums * pixels * _BYTES_A_SUM > COPIED_SUMS
        for count in (self._draw_in_place if large else self._draw_apart)(self.queue[:limit]):
            del self.queue[:count]
            yield count

    def _draw_apart(self, jobs: Sequence[Job]) -> Iterator[int]:
        """The quicker way: each worker sums a batch, and the batches are merged."""
        canvas_cost = 4 * self.region.width * self.region.height
        batches = self._workshop.batches(jobs, lambda job: job[0].item.pixel_count + canvas_cost)
        for count, parts in self._workshop.run(self._summed, batches):
            for tally, part in parts.items():
                into = self._open_part(tally)
                into.keys |= part.keys
                into.totals.merge(part.totals)
            yield count

    def _summed(self, batch: Sequence[Job]) -> tuple[int, dict[Tally, Part]]:
        parts: dict[Tally, Part] = defaultdict(Part)
        for position, (member, tallies) in enumerate(batch, 1):
            again = position < len(batch) and batch[position][0].item is member.item
            if layer := self._layer(member, again):
                terms = terms_of(layer, {moment for tally in tallies for moment in tally.moments})
                for tally in tallies:
                    parts[tally].keys.add(member.key)
                    own = {moment: terms[moment] for moment in tally.moments}
                    parts[tally].totals.add(own, member.placed.placement.shape)
        return len(batch), parts

    def _draw_in_place(self, jobs: Sequence[Job]) -> Iterator[int]:
        """The leaner way: workers only draw, and there is one copy of each sum."""
        workshop = self._workshop
        ahead = workshop.ahead(self.region.size)
        layers = workshop.run(lambda job: self._layer(job[0], job[0].part is not None), jobs, ahead)
        for (member, tallies), layer in zip(jobs, layers, strict=True):
            for tally in tallies if layer else ():
                assert layer
                into, shape = self._open_part(tally), member.placed.placement.shape
                into.keys.add(member.key)
                into.totals.add_in_bands(layer, tally.moments, shape, workshop.scratch.blank)
            yield 1

    def _layer(self, member: Member, again: bool) -> Layer | None:
        """None if the image turns out to be damaged, which sets it aside."""
        if member.key in self.shelved:
            return self.shelved[member.key].rows(slice(None))
        try:
            layer = self.drawn(member, again)
        except Unusable:
            return None
        if member.key in self._to_shelve:
            self.shelved[member.key] = self._workshop.scratch.shelve(layer)
        return layer

    def drawn(self, member: Member, again: bool = False) -> Layer:
        """From the member's file. `again` keeps what was decoded for another member of it."""
        try:
            with self._aligning.reading.opened(member.item, keep=again) as source:
                return draw(source, member.placed.placement, self.region)
        except Unusable as reason:
            self._aligning.unusable[member.item.key] = str(reason)
            raise

    def _open_part(self, tally: Tally) -> Part:
        """The part to add to."""
        full = max(_LEAST_PART, len(tally.wanted) // _PARTS)
        if not tally.parts or (self._live and len(tally.parts[-1].keys) >= full):
            tally.parts.append(Part())
        last = tally.parts[-1]
        if last.is_shared or last.totals.keys() - tally.moments:
            own = Totals({moment: last.totals[moment] for moment in tally.moments})
            tally.parts[-1] = Part(set(last.keys), own.copied(self._workshop.scratch.blank))
        return tally.parts[-1]
