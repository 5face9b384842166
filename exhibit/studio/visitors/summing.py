"""Makes the sums that a part names, from stored sums and the pictures of kept visitors."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from exhibit.core.draw import Layer
from exhibit.core.errors import Vanished
from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.store.visitors.sealed import Damaged, Seal
from exhibit.studio.visitors.batches import Part
from exhibit.studio.visitors.guestbook import Guestbook
from exhibit.studio.visitors.sums import VisitorSums
from exhibit.studio.visitors.visitor import Visitor


class Summing:
    def __init__(self, book: Guestbook, remembered: int, size: Size | None = None) -> None:
        """It remembers so many drawn visitors, as several groups ask for each in turn.

        With a `size` other than the master's, it gives only `value`.
        """
        self._book, self._size = book, size
        self.drawn = lru_cache(remembered)(self._drawn)
        self.alone = lru_cache(remembered)(self._alone)

    def forget(self) -> None:
        self.drawn.cache_clear()
        self.alone.cache_clear()

    def sums_of(self, part: Part, moment: str) -> VisitorSums:
        kept = (self.alone(visitor, moment) for visitor in part.kept)
        return VisitorSums.sum(chain(self.folded(part, moment), kept), part.count)

    def folded(self, part: Part, moment: str) -> Iterator[VisitorSums]:
        addends = (self._stored(name, moment) for name in part.folded)
        return (sums.reduced(self._size) if self._size else sums for sums in addends)

    def _drawn(self, visitor: Visitor) -> tuple[Layer, Array | None]:
        portrait, reference = visitor.portrait(), self._book.reference.shape
        shape = portrait.placement.shape
        if not reference:
            shape = None
        elif shape is None or shape.shape != reference.anchors.shape:
            shape = reference.anchors  # another release may follow other landmarks
        return portrait.drawn(self._size or self._book.canvas.size), shape

    def _alone(self, visitor: Visitor, moment: str) -> VisitorSums:
        return VisitorSums.of(moment, *self.drawn(visitor))

    def _stored(self, name: str, moment: str) -> VisitorSums:
        """A moment that is absent, or of another form, is made up from the mean."""
        sums = self._read(name, moment)
        if sums and sums.is_like(moment, self._book.canvas.size):
            return sums
        if moment == "value":
            raise Damaged(f"sums are missing from {self._book.vault.files.folder}")
        return self._stored(name, "value").standing_in_for(moment)

    def _read(self, name: str, moment: str) -> VisitorSums | None:
        vault = self._book.vault
        with vault.explaining():
            content = vault.files.read(self._seal(name), moment)
        if content is None:
            self._seal(name)  # a key goes before its files, so this tells replaced from absent
            return None
        return VisitorSums.unpacked(content)

    def _seal(self, name: str) -> Seal:
        with self._book.vault.reading() as register:
            if seal := register.seals().get(name):
                return seal
        raise Vanished("the visitors' sums have been folded anew")
