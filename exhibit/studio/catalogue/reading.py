"""Opens images, and keeps what aligning decoded so that drawing need not decode it again."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from exhibit.core.errors import Unusable, Vanished
from exhibit.core.pixels import Source, Turned
from exhibit.sources.folders import Stamp
from exhibit.sources.formats import ImageFile
from exhibit.sources.survey import Record, digest_of
from exhibit.studio.catalogue.item import Item
from exhibit.studio.workshop import Guard

KEPT_BYTES = 400_000_000
_KEPT_EACH = 7_000_000  # a 1080p frame. Keeping more costs as much in fresh memory as it saves
_LEAST_ROUND = 16  # images, or the workers would wait for one another


class Reading:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._kept: dict[str, tuple[ImageFile, int]] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["Reading"], tuple[Guard]]:
        """A task that is sent to another machine starts with nothing kept."""
        return Reading, (Guard(),)

    @contextmanager
    def opened(self, item: Item, keep: bool = False) -> Iterator[Source]:
        """Raises `Vanished` if the file is no longer the one that was surveyed."""
        path = item.path
        with self._lock:
            image, size = self._kept.pop(item.key, (ImageFile(path, item.header), 0))
            self._bytes -= size
        image.path = path
        try:
            with self._guard.around(item.file):
                yield _turned(image, item)
        except Unusable:  # a passing fault in reading must not be blamed on the image
            _check_unchanged(path, item.record, thoroughly=not image.decoded)
            raise
        _check_unchanged(path, item.record, thoroughly=False)
        if keep:
            self._keep(item, image)

    def _keep(self, item: Item, image: ImageFile) -> None:
        size = image.shed(_KEPT_EACH)
        with self._lock:
            if size and self._bytes + size <= KEPT_BYTES:
                self._kept[item.key] = image, size
                self._bytes += size

    def room_for(self, items: Iterable[Item], most: int) -> int:
        """How many of these can be kept until they are drawn, in up to `most` more bytes."""
        room = min(most, KEPT_BYTES - self._bytes)
        count = 0
        for item in items:
            room -= 0 if item.key in self._kept else min(3 * item.pixel_count, _KEPT_EACH)
            if room < 0 and count >= _LEAST_ROUND:
                break
            count += 1
        return count

    def forget(self) -> None:
        with self._lock:
            self._kept, self._bytes = {}, 0


def unopened(item: Item) -> Source:
    """For what needs only an image's size."""
    return _turned(ImageFile(item.path, item.header), item)


def _turned(image: ImageFile, item: Item) -> Source:
    return Turned(image, item.turn) if item.turn else image


def _check_unchanged(path: Path, record: Record, thoroughly: bool) -> None:
    try:
        suspect = thoroughly or Stamp.of(path.stat()) != record.stamp
        if suspect and digest_of(path) != record.digest:
            raise Vanished(f"{path} changed while it was being read")
    except OSError as error:
        raise Vanished(f"{path} cannot be read: {error.strerror}") from None
