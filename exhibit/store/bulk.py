"""The part of the cache that is kept as files, being too large for its database."""

import os
import pickle
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from exhibit.core.errors import ExhibitError
from exhibit.sources.survey import digest_of
from exhibit.store.cache import Cache, cache_folder, fingerprint
from exhibit.store.files import replacing

MAX_FOLDER_BYTES = 2_000_000_000  # of all but the latest entry
_MOST_ENTRIES = 200  # each is looked at whenever one is added


def keep_bulk(cache: Cache, key: tuple[Any, ...], value: object) -> None:
    with suppress(ExhibitError, OSError):
        with replacing(_file(key)) as draft, draft.open("wb") as stream:
            pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)
        cache.keep(key, digest_of(_file(key)))
    make_room(_file(key).parent)


def recall_bulk(cache: Cache, key: tuple[Any, ...]) -> Any:
    """None if it is missing, or damaged in any way."""
    with suppress(Exception):
        if (digest := cache.recall(key)) and digest == digest_of(_file(key)):
            os.utime(_file(key))
            with _file(key).open("rb") as stream:
                return pickle.load(stream)
    return None


def latest_first(folder: Path, pattern: str = "*") -> list[Path]:
    with suppress(OSError):
        return sorted(folder.glob(pattern), key=lambda entry: -entry.stat().st_mtime)
    return []


def make_room(folder: Path) -> None:
    """The files and subfolders that have lain unused the longest go first."""
    held = 0
    for count, entry in enumerate(latest_first(folder)[1:]):
        with suppress(OSError):
            held += sum(each.stat().st_size for each in (entry, *entry.rglob("*")))
            if held > MAX_FOLDER_BYTES or count >= _MOST_ENTRIES:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def _file(key: tuple[Any, ...]) -> Path:
    return cache_folder() / "bulk" / fingerprint(key)
