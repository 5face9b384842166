"""Room on disk for what is too large to hold. Its files have no names, so they outlive nothing."""

import math
import os
import tempfile
import threading
import weakref
from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from exhibit.combine.bands import bands
from exhibit.core.draw import Layer
from exhibit.core.errors import ExhibitError
from exhibit.core.geometry import Array
from exhibit.store.cache import cache_folder

MEMORY_FOR_CANVASES = 500_000_000  # bytes; what lies past it is paged to disk


class Scratch:
    def __init__(self) -> None:
        self._held: weakref.WeakValueDictionary[int, Array] = weakref.WeakValueDictionary()
        self._local = threading.local()
        self._lock = threading.Lock()

    def blank(self, shape: tuple[int, ...], depth: Any) -> Array:
        """Zeros, in memory while there is room, and then in a file that the system pages."""
        size = math.prod(shape) * np.dtype(depth).itemsize
        with self._lock:
            if size + sum(each.nbytes for each in self._held.values()) <= MEMORY_FOR_CANVASES:
                array = np.zeros(shape, depth)
                self._held[id(array)] = array
                return array
        with _explained(), _nameless_file() as file:
            # Written out now, since a full disk met through a mapping would kill the process.
            for part in bands((1, size)):
                file.write(bytes(part.stop - part.start))
            file.flush()
            return np.memmap(file, depth, "r+", shape=shape)

    def shelve(self, layer: Layer) -> "Shelved":
        """Each thread has a file of its own, so that none waits while another writes."""
        with _explained():
            if not hasattr(self._local, "file"):
                self._local.file = _LayerFile()
            file = self._local.file
            weight = None if layer.weight is None else file.write(layer.weight)
            return Shelved(file.write(layer.pixels), weight)


class Shelf:
    """Members' layers, kept on disk so that their images are read only once."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self.wanted: Set[str] = frozenset()
        self.layers: dict[str, Shelved] = {}

    def keep_only(self, keys: Set[str]) -> None:
        self.wanted = keys
        self.layers = {key: layer for key, layer in self.layers.items() if key in keys}

    def offer(self, key: str, layer: Layer) -> None:
        if key in self.wanted:
            self.layers[key] = self._scratch.shelve(layer)


class _LayerFile:
    def __init__(self) -> None:
        self._file: Any = _nameless_file()
        self._gaps: dict[int, list[int]] = defaultdict(list)
        self._lock = threading.Lock()
        weakref.finalize(self, _discard, self._file)

    def write(self, array: Array) -> "_Slot":
        array = np.ascontiguousarray(array)
        gaps = self._gaps[array.nbytes]
        with self._lock:
            offset = self._file.seek(gaps.pop()) if gaps else self._file.seek(0, os.SEEK_END)
            self._file.write(array.data)
            self._file.flush()
        slot = _Slot(self, offset, array.shape, array.dtype)
        weakref.finalize(slot, gaps.append, offset)
        return slot

    def read(self, offset: int, into: Array) -> Array:
        with self._lock:
            self._file.seek(offset)
            self._file.readinto(into.data)
        return into


@dataclass(frozen=True, eq=False)
class _Slot:
    file: _LayerFile
    offset: int
    shape: tuple[int, ...]
    depth: np.dtype

    def rows(self, rows: slice) -> Array:
        start, stop, _ = rows.indices(self.shape[0])
        into = np.empty((stop - start, *self.shape[1:]), self.depth)
        return self.file.read(self.offset + start * into.strides[0], into)


@dataclass(frozen=True)
class Shelved:
    """A layer on disk. Its room is used again once nothing refers to it."""

    pixels: _Slot
    weight: _Slot | None

    def rows(self, rows: slice) -> Layer:
        return Layer(self.pixels.rows(rows), self.weight.rows(rows) if self.weight else None)


def _nameless_file() -> IO[bytes]:
    """Beside the cache if possible, since the system's temporary folder is often in memory."""
    try:
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        return tempfile.TemporaryFile(dir=cache_folder())
    except OSError:
        return tempfile.TemporaryFile()


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # closing would try again to write what a full disk refused
        file.close()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ExhibitError(
            f"cannot keep working files in {cache_folder()}: {error.strerror}. "
            "Make room there, ask for a smaller size, or set EXHIBIT_CACHE to another folder"
        ) from None
