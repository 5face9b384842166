"""A kept visitor, as selecting and grouping see one."""

from datetime import datetime
from functools import cached_property

from exhibit.core.fields import Fields, When, measured, value_of
from exhibit.core.geometry import Array
from exhibit.core.units import fitted
from exhibit.measure.likeness import THUMBNAIL_SIDE, Likeness, describe
from exhibit.store.visitors.register import Kept
from exhibit.studio.visitors.guestbook import Guestbook
from exhibit.studio.visitors.portrait import Portrait


class Visitor:
    def __init__(self, kept: Kept, book: Guestbook) -> None:
        self.kept, self._book = kept, book
        self.key = kept.seal.name
        self.mark = int(self.key, 16)
        """Random, so that the sum of some visitors' marks tells that set from any other."""
        self.moment = datetime.fromisoformat(kept.about["when"])
        self.labels: dict[str, tuple[str, float | None] | None] = {}
        """By recipe, the group that their fields put them in, once it has been worked out."""
        self._descriptors: dict[Likeness, Array] = {}

    @cached_property
    def fields(self) -> Fields:
        about = self.kept.about
        return (
            When.of(self.moment).fields()
            | measured(about["measured"], self._book.series.align.bands)
            | {name: value_of(name, answer) for name, answer in about["answers"].items()}
        )

    def portrait(self) -> Portrait:
        return self._book.portrait(self.kept)

    def descriptor(self, likeness: Likeness) -> Array:
        if likeness not in self._descriptors:
            size = fitted(self._book.reference.aspect, (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
            self._descriptors[likeness] = describe(self.portrait().drawn(size), likeness)
        return self._descriptors[likeness]
