"""A show's data folder: `autumn.data/` beside `autumn.yaml`. Only its owner can read it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from exhibit.core.errors import ExhibitError
from exhibit.store.files import replacing

_LOCK_WAIT = 2  # seconds; `status` holds the lock for an instant to see whether it is free


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()

    @classmethod
    def of(
        cls, show_file: Path | None, given: str | os.PathLike[str] | None = None
    ) -> "DataFolder":
        return cls(Path(given) if given else (show_file or Path("show")).with_suffix(".data"))

    @property
    def log(self) -> Path:
        return self.path / "exhibit.log"

    @property
    def slides(self) -> Path:
        return self.path / "slides"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ExhibitError(
                f"cannot make the data folder {self.path}: {error.strerror}. Give --data DIR"
            ) from None

    @contextmanager
    def playing(self) -> Iterator[None]:
        """Holds the folder for one player. The system frees it if the player dies."""
        from filelock import FileLock, Timeout

        self.create()
        try:
            lock = FileLock(self.path / "player.lock").acquire(timeout=_LOCK_WAIT)
        except Timeout:
            raise ExhibitError(f"another player is using {self.path}") from None
        except OSError as error:
            raise ExhibitError(
                f"cannot use the data folder {self.path}: {error.strerror}. Give --data DIR"
            ) from None
        with lock:
            yield

    def is_playing(self) -> bool:
        from filelock import FileLock, Timeout

        if not (file := self.path / "player.lock").exists():
            return False
        try:
            with FileLock(file, blocking=False):
                return False
        except Timeout:
            return True

    def read(self, name: str) -> dict[str, Any]:
        """A note that the player left, or nothing. Losing one costs no data."""
        try:
            return json.loads((self.path / f"{name}.json").read_bytes())
        except (OSError, ValueError):
            return {}

    def write(self, name: str, content: dict[str, Any]) -> None:
        with replacing(self.path / f"{name}.json") as draft:
            draft.write_text(json.dumps(content), "ascii")
