"""Running sums for every group of a series, from one reading of each image.

Nothing is ever subtracted. A tally is held in parts, and when a member leaves, the part that held
it is dropped and its other members are drawn again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

from exhibit.combine.moments import Totals
from exhibit.core.draw import Layer
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Region
from exhibit.studio.catalogue.item import Member
from exhibit.studio.collection.aligning import Aligning
from exhibit.studio.collection.summing import Job, Part, Summer
from exhibit.studio.workshop import Workshop
from exhibit.studio.workshop.scratch import MEMORY_FOR_CANVASES, Shelf
from exhibit.studio.workshop.workers import Workers

MOST_COPIED_BYTES = 150_000_000  # of the sums that one of this machine's workers adds into
MOST_SHARED_BYTES = 1_000_000_000  # of the sums that a cluster merges
_BYTES_A_SUM = 6  # for each pixel, typically
_LEAST_PART = 256  # members: about a second to draw again
_PARTS = 8

Advance = Callable[[int], None]
"""Told how many more members are drawn."""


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
        self.shelf = Shelf(workshop.scratch)
        self.spare: Sequence[Part] = ()
        """Sums from an earlier run, for any tally that holds all their members."""
        self.queue: list[Job] = []
        """Members yet to be drawn."""
        self._tallies: list[Tally] = []

    @property
    def parts(self) -> set[Part]:
        return {part for tally in self.by_group.values() for part in tally.parts}

    def inherit(self, earlier: "Tallies") -> None:
        self.by_group = {name: tally.snapshot() for name, tally in earlier.by_group.items()}
        self.shelf.layers = dict(earlier.shelf.layers)

    def want(
        self,
        groups: Mapping[Hashable, Wanted],
        members: Sequence[Member],
        shelved: Set[str],
        worth_shelving: Set[str] = frozenset(),
    ) -> None:
        """Sets every group, and whose layers to keep. Drawing follows the order of `members`.

        Those only `worth_shelving` are kept if they are drawn anyway.
        """
        keys = {name: frozenset(m.key for m in group.members) for name, group in groups.items()}
        # Works that differ only in method or finish share one tally.
        moments: dict[frozenset[str], set[str]] = defaultdict(set)
        for name, group in groups.items():
            moments[keys[name]] |= group.moments
        alike = {wanted: Tally(wanted, needed) for wanted, needed in moments.items()}
        lacking = self._reuse_parts({name: alike[wanted] for name, wanted in keys.items()})
        self.shelf.keep_only(shelved | worth_shelving)
        due = lacking.keys() | (shelved - self.shelf.layers.keys())
        self.queue = [_job(member, lacking[member.key]) for member in members if member.key in due]

    def _reuse_parts(self, by_group: dict[Hashable, Tally]) -> dict[str, list[int]]:
        """Gives new tallies what is already summed. Returns those that each member must join."""
        by_first_key = defaultdict(list)
        for part in self.parts.union(self.spare):
            by_first_key[next(iter(part.keys))].append(part)
        names = {tally: name for name, tally in reversed(by_group.items())}
        lacking: dict[str, list[int]] = defaultdict(list)
        for number, (tally, name) in enumerate(names.items()):
            missing = set(tally.wanted)
            own = self.by_group[name].parts if name in self.by_group else []
            others = [part for key in by_first_key.keys() & missing for part in by_first_key[key]]
            others.sort(key=lambda part: -len(part.keys))
            for position, part in enumerate([*own, *others]):
                has_room = position < len(own) or len(tally.parts) < _PARTS
                if has_room and part.keys <= missing and part.totals.keys() >= set(tally.moments):
                    tally.parts.append(part)
                    missing -= part.keys
            for key in missing:
                lacking[key].append(number)
        self.by_group, self._tallies = by_group, list(names)
        uses = Counter(part for tally in names for part in tally.parts)
        for part, count in uses.items():
            part.is_shared |= count > 1
        return lacking

    def draw(self, limit: int | None, advance: Advance) -> None:
        """Adds up to `limit` members of the queue."""
        jobs, self.queue = self.queue[:limit], self.queue[limit:] if limit else []
        jobs.sort(key=_neighbourhood)
        moments = [tally.moments for tally in self._tallies]
        workshop, shared = self._workshop, self._aligning.workers
        held = self._bytes(range(len(self._tallies)))
        if shared is not workshop and held <= MOST_SHARED_BYTES:
            # A layer that is wanted here is quicker to draw here than to send.
            sent = [job for job in jobs if job.key not in self.shelf.wanted]
            jobs = [job for job in jobs if job.key in self.shelf.wanted]
            summer = Summer(self.region, self._aligning.reading, moments)
            self._draw_apart(summer, self._batches(sent, shared), shared, advance)
        summer = Summer(self.region, self._aligning.reading, moments, self.shelf)
        batches = self._batches(jobs, workshop)
        joined = ({number for job in batch for number in job.tallies} for batch in batches)
        copied = max(map(self._bytes, joined), default=0)
        if copied <= MOST_COPIED_BYTES and held <= MEMORY_FOR_CANVASES:
            self._draw_apart(summer, batches, workshop, advance)
        else:
            self._draw_in_place(summer, jobs, advance)

    def _bytes(self, numbers: Iterable[int]) -> int:
        tallies = (self._tallies[number] for number in numbers)
        sums = sum(len(tally.moments) * max(1, len(tally.parts)) for tally in tallies)
        return sums * self.region.width * self.region.height * _BYTES_A_SUM

    def _batches(self, jobs: Sequence[Job], workers: Workers) -> list[Sequence[Job]]:
        canvas_cost = 4 * self.region.width * self.region.height
        return list(workers.batches(jobs, lambda job: job.item.pixel_count + canvas_cost))

    def _draw_apart(
        self, summer: Summer, batches: Sequence[Sequence[Job]], workers: Workers, advance: Advance
    ) -> None:
        """The quicker way: each worker sums a batch, and the batches are merged."""
        for summed in workers.merged(summer.summed, batches, advance):
            self._aligning.unusable |= summed.damaged
            for number, part in summed.parts.items():
                self._open_part(self._tallies[number]).merge(part)

    def _draw_in_place(self, summer: Summer, jobs: Sequence[Job], advance: Advance) -> None:
        """The leaner way: workers only draw, and there is one copy of each sum."""
        workshop = self._workshop
        ahead = workshop.ahead(self.region.size)
        layers = workshop.run(lambda job: summer.layer(job, job.key != job.item.key), jobs, ahead)
        for job, layer in zip(jobs, layers, strict=True):
            if isinstance(layer, str):
                self._aligning.unusable[job.item.key] = layer
            else:
                for tally in map(self._tallies.__getitem__, job.tallies):
                    into, shape = self._open_part(tally), job.placement.shape
                    into.keys.add(job.key)
                    into.totals.add_in_bands(layer, tally.moments, shape, workshop.scratch.blank)
            advance(1)

    def drawn(self, member: Member) -> Layer:
        """From the member's file. One that turns out to be damaged is set aside."""
        layer = Summer(self.region, self._aligning.reading).layer(_job(member, []))
        if isinstance(layer, str):
            self._aligning.unusable[member.item.key] = layer
            raise Unusable(layer)
        return layer

    def _open_part(self, tally: Tally) -> Part:
        """The part to add to."""
        full = max(_LEAST_PART, len(tally.wanted) // _PARTS)
        if not tally.parts or (self._live and len(tally.parts[-1].keys) >= full):
            tally.parts.append(Part())
        last = tally.parts[-1]
        if last.is_shared or last.totals.keys() - tally.moments:
            tally.parts[-1] = last.view(tally.moments).copied(self._workshop.scratch.blank)
        return tally.parts[-1]


def _neighbourhood(job: Job) -> list[int]:
    """Members of the same tallies come together, but those of one file keep their order."""
    return [] if job.item.index or job.key != job.item.key else job.tallies


def _job(member: Member, tallies: list[int]) -> Job:
    return Job(member.key, member.item, member.placed.placement, tallies)
