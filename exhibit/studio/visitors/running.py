"""Each group's latest sums, in memory, so that a newcomer is one drawing and one addition."""

from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain

from exhibit.core.units import Size
from exhibit.studio.visitors.batches import MARKS, Part, joined
from exhibit.studio.visitors.guestbook import Guestbook
from exhibit.studio.visitors.summing import Summing
from exhibit.studio.visitors.sums import VisitorSums

MEMORY = 400_000_000  # bytes; past it, the sums that were shown longest ago are read again
_FOR_UNDO = 3  # sums that a newcomer replaced, ready for when they change their mind

Content = tuple[int, str]
"""The digest of some visitors, and a moment."""


class Running:
    def __init__(self, book: Guestbook, size: Size | None = None) -> None:
        self._summing = Summing(book, 2, size)
        self._latest: OrderedDict[Hashable, tuple[Content, VisitorSums]] = OrderedDict()
        self._replaced: deque[tuple[Content, VisitorSums]] = deque(maxlen=_FOR_UNDO)

    def sums_of(
        self,
        group: Hashable,
        parts: Sequence[Part],
        moment: str,
        slides: bool,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> VisitorSums:
        """A group that `slides` is held part by part, since its oldest part will leave."""
        if not slides:
            return self._sums_of((group, moment, 0), joined(parts), moment, progress)
        addends = (
            self._sums_of((group, moment, n), part, moment, progress)
            for n, part in enumerate(parts)
        )
        return VisitorSums.sum(addends, sum(part.count for part in parts))

    def forget_pictures(self) -> None:
        self._summing.forget()

    def _sums_of(
        self, slot: Hashable, part: Part, moment: str, progress: Callable[[int, int], None]
    ) -> VisitorSums:
        known = dict(chain(self._replaced, self._latest.values()))
        digest, held = part.digest, len(part.kept)
        while held and (digest, moment) not in known:
            held -= 1
            digest = (digest - part.kept[held].mark) % MARKS
        sums, lacking = known.get((digest, moment)), part.kept[held:]

        def drawn() -> Iterator[VisitorSums]:
            for done, visitor in enumerate(lacking):
                progress(done, len(lacking))
                yield self._summing.alone(visitor, moment)

        if lacking or not sums:
            start = [sums] if sums else self._summing.folded(part, moment)
            sums = VisitorSums.sum(chain(start, drawn()), part.count)
        self._hold(slot, (part.digest, moment), sums)
        return sums

    def _hold(self, slot: Hashable, content: Content, sums: VisitorSums) -> None:
        earlier = self._latest.pop(slot, None)
        self._latest[slot] = content, sums
        held = dict(self._latest.values())
        if earlier and earlier[0] not in held:
            self._replaced.append(earlier)
        while len(held) > 1 and sum(each.nbytes for each in held.values()) > MEMORY:
            self._latest.popitem(last=False)
            held = dict(self._latest.values())
