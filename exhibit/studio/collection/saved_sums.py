"""Keeps a series' sums in the cache, so that the next run draws only what is new."""

from collections.abc import Iterable

from exhibit.core.geometry import Region
from exhibit.store.bulk import keep_bulk, recall_bulk
from exhibit.store.cache import Cache, code_version, libraries_version
from exhibit.studio.collection.aligning import Frame
from exhibit.studio.collection.summing import Part

MAX_SAVED_BYTES = 300_000_000
FEWEST_SAVED = 16  # members: fewer are drawn again about as quickly


class SavedSums:
    def __init__(self, cache: Cache, series: object, frame: Frame, region: Region) -> None:
        """`series` only tells it from others. A part is used for its members' content alone."""
        self._cache = cache
        self._key = "sums", code_version("combine"), libraries_version(), series, frame.key, region
        self.parts: list[Part] = recall_bulk(cache, self._key) or []
        for part in self.parts:
            part.is_shared = True

    def save(self, parts: Iterable[Part]) -> None:
        """As many as there is room for, those with the most members first."""
        chosen, room = [], MAX_SAVED_BYTES
        for part in sorted(parts, key=lambda part: -len(part.keys)):
            if len(part.keys) >= FEWEST_SAVED and (size := _bytes(part)) <= room:
                part.is_shared, room = True, room - size
                chosen.append(part)
        if not set(chosen) <= set(self.parts):
            self.parts = chosen
            keep_bulk(self._cache, self._key, self.parts)


def _bytes(part: Part) -> int:
    return sum(each.total.nbytes for sums in part.totals.values() for each in sums.counters())
