"""Results that are slow to find and safe to lose, in the user's cache folder."""

import os
import pickle
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import cv2
import platformdirs
import xxhash

T = TypeVar("T")

ALIGNING_CODE = "core", "sources", "align", "measure", "studio"
MAX_CACHE_BYTES = 2_000_000_000
_IN_MEMORY_BYTES = 100_000_000
_WRITE_EVERY = 4_000_000  # bytes held back, so that one transaction serves many small results


def cache_folder() -> Path:
    return Path(os.environ.get("EXHIBIT_CACHE") or platformdirs.user_cache_dir("exhibit"))


def fingerprint(value: object) -> str:
    """A hash that is the same for equal values, in every run."""
    digest = xxhash.xxh3_128()
    pickler = pickle.Pickler(_Into(digest.update), protocol=4)
    pickler.fast = True  # no memo, which would tell a shared object from an equal copy
    pickler.dump(value)
    return digest.hexdigest()


class _Into:
    def __init__(self, write: Callable[[bytes], None]) -> None:
        self.write = write


def code_version(*packages: str) -> str:
    """A hash of the code in these packages, so that nothing outlives the code that made it."""
    return fingerprint([_code_in(Path(__file__).parents[1] / name) for name in packages])[:12]


def libraries_version() -> int:
    """Changes whenever a package is installed or removed, and is quicker than asking each."""
    return Path(xxhash.__file__).parents[1].stat().st_mtime_ns


@cache
def _code_in(folder: Path) -> str:
    digest = xxhash.xxh3_128()
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.endswith((".py", ".csv", ".yaml")):
            digest.update(Path(entry).read_bytes())
        elif entry.is_dir() and entry.name != "__pycache__":
            digest.update(_code_in(Path(entry)).encode())
    return digest.hexdigest()


class Cache:
    """Shared by threads and processes. Any failure of it only costs the time to compute again."""

    def __init__(self, limit: int = MAX_CACHE_BYTES) -> None:
        self._limit = limit
        self._version = code_version(*ALIGNING_CODE), cv2.__version__
        self._lock = threading.Lock()
        self._unwritten: dict[str, bytes] = {}
        self._unwritten_bytes = 0
        self._file = cache_folder() / "cache.sqlite"
        self._database = _connect(self._file)

    def remember(self, key: tuple[Any, ...], compute: Callable[[], T]) -> T:
        if (value := self.recall(key)) is None:
            self.keep(key, value := compute())
        return value

    def recall(self, key: tuple[Any, ...]) -> Any:
        """None if it is missing, or damaged in any way."""
        name = self._name(key)
        with suppress(Exception):
            with self._lock:
                stored = self._unwritten.get(name) or self._read(name)
            return pickle.loads(stored)
        return None

    def keep(self, key: tuple[Any, ...], value: object) -> None:
        stored = pickle.dumps(value)
        with self._lock:
            self._unwritten[self._name(key)] = stored
            self._unwritten_bytes += len(stored) + 1000
        if self._unwritten_bytes > _WRITE_EVERY:
            self.flush()

    def _name(self, key: tuple[Any, ...]) -> str:
        return xxhash.xxh3_128_hexdigest(ascii((self._version, key)).encode())

    def _read(self, name: str) -> bytes:
        return self._database.execute(
            "SELECT value FROM results WHERE key = ?", (name,)
        ).fetchone()[0]

    def flush(self) -> None:
        with self._lock:
            rows, self._unwritten, self._unwritten_bytes = self._unwritten, {}, 0
            try:
                if rows:
                    self._write(rows)
            except (sqlite3.OperationalError, sqlite3.ProgrammingError):
                pass  # busy, full or closed
            except sqlite3.DatabaseError:
                self._database.close()
                _discard(self._file)
                self._database = _connect(self._file)

    def _write(self, rows: dict[str, bytes]) -> None:
        with self._database as database:
            database.executemany("REPLACE INTO results VALUES (?, ?)", rows.items())
            used, file = database.execute(
                "SELECT (page_count - freelist_count) * page_size, file FROM pragma_page_count, "
                "pragma_freelist_count, pragma_page_size, pragma_database_list"
            ).fetchone()
            if used > (self._limit if file else min(self._limit, _IN_MEMORY_BYTES)):
                database.execute(  # the older half goes
                    "DELETE FROM results WHERE rowid <= (SELECT avg(rowid) FROM results)"
                )

    def close(self) -> None:
        self.flush()
        self._database.close()


def _connect(file: Path) -> sqlite3.Connection:
    """A damaged cache is started again, and one that cannot be written lives in memory."""
    for _ in range(2):
        try:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            return _opened(str(file))
        except (OSError, sqlite3.OperationalError):
            break
        except sqlite3.DatabaseError:
            _discard(file)
    return _opened(":memory:")


def _discard(file: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        with suppress(OSError):
            file.with_name(file.name + suffix).unlink()


def _opened(name: str) -> sqlite3.Connection:
    database = sqlite3.connect(name, timeout=2, check_same_thread=False)
    database.executescript(
        "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;"  # there is nothing to lose yet
        "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value BLOB);"
        "PRAGMA synchronous = NORMAL"
    )
    return database
