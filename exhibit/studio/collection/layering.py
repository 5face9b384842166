"""One series under one fit: its frame, its members, their groups, and the sums of those.

It advances in steps of bounded length, so a playing show can attend to a newcomer between any two.
"""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice

from exhibit.combine.group import Group
from exhibit.core.geometry import Region
from exhibit.core.units import Size, fitted
from exhibit.studio.catalogue import LEFT_OUT
from exhibit.studio.catalogue.item import Item, Member, Placed
from exhibit.studio.catalogue.reading import KEPT_BYTES
from exhibit.studio.collection.aligning import Frame
from exhibit.studio.collection.brief import Brief
from exhibit.studio.collection.canvas import NATURAL_SIDE, needed_canvas, working_canvas
from exhibit.studio.collection.grouping import Groups, keys_of
from exhibit.studio.collection.saved_sums import SavedSums
from exhibit.studio.collection.tallies import Tallies
from exhibit.studio.supply import Standing

SPARE_SHELF_BYTES = 4_000_000_000  # of layers that are kept only to save reading an image again
_ROUND_BYTES = 25_000_000  # of decoded images, for each worker
# Regrouping visits every member. While loading it waits for so much growth, to keep time linear.
_GROWTH = 1.005


class Layering:
    def __init__(self, brief: Brief, earlier: "Layering | None" = None) -> None:
        self._brief, self._earlier = brief, earlier
        self.frame: Frame | None = None
        self.size: Size = (0, 0)
        self.tallies: Tallies | None = None
        self.placed: dict[str, list[Placed | str]] = {}
        self.waiting: list[Item] = []
        """Yet to be placed."""
        self.members: list[Member] = []
        self.sorting = Groups(brief)
        self.now = datetime.now()
        self._items: Sequence[Item] | None = None
        self._framed_on: list[str] = []
        self._arrival: dict[str, int] = {}
        self._members_of: dict[Item, list[Member]] = {}
        self._about = brief.catalogue.about  # bound once, for all the members to share
        self._failures = self._regrouped = 0
        """How many items were unusable, and how many placed, at the last regrouping."""
        self._is_stale = False
        """True while the groups or the queue may be out of date, as after a step that failed."""
        self._is_loaded = False
        self._saved: SavedSums | None = None

    @property
    def groups(self) -> dict[str, dict[str, list[Member]]]:
        """By work and group name. A work is absent until its groups can be known."""
        return self.sorting.by_work

    def step(self, items: Sequence[Item], limit: int | None = None) -> bool:
        """Aligns and draws up to `limit` images. False when there was nothing left to do."""
        aligning = self._brief.aligning
        if not self.frame:
            return bool(aligning.sample(items)) and self._find_frame(items, limit)
        self._is_stale |= items is not self._items
        changed = self._is_stale or bool(self.waiting) or self._failures != len(aligning.unusable)
        if items is not self._items:
            self._take(items, self.frame)
        if self.waiting:
            self._place(self._round(limit), self.frame)
        is_due = len(self.placed) >= _GROWTH * self._regrouped or not self.waiting
        if self._is_stale or (changed and is_due):
            self._regroup()
        if not self.tallies or not self.tallies.queue:
            return changed
        self._draw(self.tallies, limit)
        return True

    def standing(self, work: str, name: str, lasting: bool = False) -> Standing:
        """A group as it is now drawn. If `lasting`, it stays so through later steps."""
        frame, tallies, brief = self.frame, self.tallies, self._brief
        assert frame and tallies
        tally = tallies.by_group[work, name]
        wanted = [tallies.by_group[key] for key in self.sorting.singles[work, name]]
        singles = [single for single in wanted if single.count]
        if lasting:
            tally, singles = tally.snapshot(), [single.snapshot() for single in singles]
        alone = tuple((hash(single.wanted), single.count) for single in singles)
        content = hash(tally.wanted), tally.count, alone, self.sorting.fields[work, name]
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

    def outcomes(self, item: Item) -> list[tuple[int | None, Placed | str]]:
        """Each part of an image, with its place or the reason that it is set aside."""
        if reason := self._brief.aligning.unusable.get(item.key):
            return [(None, reason)]
        placed = self.placed.get(item.key, [])
        leaves_out = self._brief.catalogue.leaves_out
        if len(placed) == 1:
            return [(None, LEFT_OUT if leaves_out(item, 1) else placed[0])]
        return [(n, LEFT_OUT if leaves_out(item, n) else each) for n, each in enumerate(placed, 1)]

    def pass_time(self, now: datetime) -> None:
        self.now = now
        is_timed = any(work.is_timed for work in self._brief.works.values())
        if self._items is not None and (self.sorting.sitters.look() or is_timed):
            self._regroup()

    def is_outdated(self, items: Sequence[Item]) -> bool:
        """Whether a new fit would be made on other images than this one was, or at another size."""
        if not self.frame or not self.tallies:
            return False
        is_framed = keys_of(self._brief.aligning.sample(items)) == self._framed_on
        is_sized = self.tallies.region == self._canvas(self.frame)
        return not (is_framed and is_sized) or self.sorting.are_outdated

    def save_sums(self) -> None:
        if self._saved and self.tallies:
            self._saved.save(self.tallies.parts)

    def _find_frame(self, items: Sequence[Item], limit: int | None) -> bool:
        brief = self._brief
        self.frame = frame = brief.aligning.frame(items, limit, f"Aligning {brief.series}")
        if not frame:
            return True
        self._framed_on = keys_of(brief.aligning.sample(items))
        aspect, natural = frame.reference.aspect, frame.reference.height
        self.size = fitted(aspect, brief.box or (NATURAL_SIDE, min(natural, NATURAL_SIDE)))
        earlier = self._earlier
        if not (earlier and earlier.frame and earlier.frame.key == frame.key):
            self._earlier = None
        elif brief.aligning.measures <= earlier._brief.aligning.measures:
            self.placed = dict(earlier.placed)
        return True

    def _canvas(self, frame: Frame) -> Region:
        brief = self._brief
        groups = {name: self.groups.get(name, ()) for name in brief.works}
        canvas = working_canvas(self.size, frame.detail, frame.is_uniform)
        return Region.whole(needed_canvas(canvas, brief.show, groups, brief.box))

    def _start_sums(self, frame: Frame, canvas: Region) -> Tallies:
        brief, tallies = self._brief, self._earlier and self._earlier.tallies
        self.tallies = Tallies(canvas, brief.aligning, brief.workshop, brief.live)
        if not brief.live and not brief.show.series[brief.series].camera:
            places = repr(brief.catalogue.folders.places)
            self._saved = SavedSums(brief.workshop.cache, places, frame, canvas)
            self.tallies.spare = self._saved.parts
        if tallies and tallies.region == canvas:
            self.tallies.inherit(tallies)
        return self.tallies

    def _take(self, items: Sequence[Item], frame: Frame) -> None:
        """Notes what has come and gone. The latest arrivals are served first."""
        aligning = self._brief.aligning
        arrived = (i for i in items if i.key not in self._arrival and i.key not in self.placed)
        self.placed |= aligning.recalled(arrived, frame)
        latest = min(self._arrival.values(), default=0) - 1
        self._items, self._members_of = items, {}
        self._arrival = {item.key: self._arrival.get(item.key, latest) for item in items}
        self.placed = {key: self.placed[key] for key in self._arrival if key in self.placed}
        new = (i for i in items if i.key not in self.placed and i.key not in aligning.unusable)
        self.waiting = sorted(new, key=lambda item: self._arrival[item.key])

    def _round(self, limit: int | None) -> list[Item]:
        """The next to place: few enough that what is decoded lasts until they are drawn."""
        brief, aligning = self._brief, self._brief.aligning
        is_drawn_later = self.sorting.are_late and not brief.live and not self._shelves_early()
        if not aligning.reads_pixels or aligning.workers is not brief.workshop or is_drawn_later:
            return list(self.waiting)
        most = KEPT_BYTES if self.sorting.are_late else _ROUND_BYTES * brief.workshop.workers
        return self.waiting[: aligning.reading.room_for(islice(self.waiting, limit), most)]

    def _place(self, items: Sequence[Item], frame: Frame) -> None:
        brief, what = self._brief, f"Aligning {self._brief.series}"
        for item, placed in brief.aligning.place(items, frame):
            self.placed[item.key] = placed
            brief.workshop.progress(what, len(self.placed), len(self._arrival))
        del self.waiting[: len(items)]

    def _regroup(self) -> None:
        assert self.frame
        unusable, sorting = self._brief.aligning.unusable, self.sorting
        self._failures, self._regrouped, self._is_stale = len(unusable), len(self.placed), True
        items = [i for i in self._items or () if i.key in self.placed and i.key not in unusable]
        self.members = [member for item in items for member in self._members_in(item)]
        sorting.sort(self.members, self.frame, self.now, is_all=not self.waiting)
        tallies, canvas = self.tallies, self._canvas(self.frame)
        # On a wall that is loaded, the pictures stand until the next layering has them all.
        if not tallies or (tallies.region != canvas and not self._is_loaded):
            tallies = self._start_sums(self.frame, canvas)
        if not self.waiting:
            self._earlier, self._is_loaded = None, self._brief.live
        by_arrival = sorted(self.members, key=lambda member: self._arrival[member.item.key])
        shelved, spared = sorting.reread, set[str]()
        if self.waiting and self._shelves_early():
            shelved = set(keys_of(self.members))
        elif self._fits_on_shelf() and self._is_read_again():
            spared = set(keys_of(self.members))
        elif self._shelves_early():
            spared = set(tallies.shelf.layers)
        in_order = sorting.sitters.guests(self.members) + by_arrival
        tallies.want(sorting.wanted, in_order, shelved, spared)
        self._is_stale = False

    def _shelves_early(self) -> bool:
        """Whether layers are made while their images are at hand, for groups not yet known."""
        aligner = self._brief.show.series[self._brief.series].align
        return self.sorting.are_late and aligner.reads_pixels and self._fits_on_shelf()

    def _is_read_again(self) -> bool:
        methods = (work.method for work in self._brief.works.values())
        return any(m.needs_members and not (m.rereads or m.reads_few) for m in methods)

    def _fits_on_shelf(self) -> bool:
        brief = self._brief
        if not self.frame or brief.live or brief.aligning.workers is not brief.workshop:
            return False
        width, height = working_canvas(self.size, self.frame.detail, self.frame.is_uniform)
        return 4 * width * height * len(self._arrival) <= SPARE_SHELF_BYTES

    def _draw(self, tallies: Tallies, limit: int | None) -> None:
        done, total = len(self.members) - len(tallies.queue), len(self.members) + len(self.waiting)

        def advance(count: int) -> None:
            nonlocal done
            done += count
            self._brief.workshop.progress(f"Layering {self._brief.series}", done, total)

        self._is_stale = True
        tallies.draw(limit, advance)
        self._is_stale = False

    def _members_in(self, item: Item) -> list[Member]:
        if item not in self._members_of:
            self._members_of[item] = [
                Member(f"{item.key}#{part}" if part else item.key, item, part, placed, self._about)
                for part, placed in self.outcomes(item)
                if not isinstance(placed, str)
            ]
        return self._members_of[item]
