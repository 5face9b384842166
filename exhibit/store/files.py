"""Writes a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from exhibit.core import system
from exhibit.core.errors import ExhibitError


@contextmanager
def replacing(path: Path, *, durable: bool = False) -> Iterator[Path]:
    """Yields a hidden file to write and close, which then takes the place of `path`.

    A `durable` one also survives a power cut.
    """
    draft = path.with_name(f".{path.stem[:40]}-{os.urandom(4).hex()}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch()
            yield draft
            if durable:
                with draft.open("r+b") as written:
                    system.sync_file(written)
            system.replace_file(draft, path)
            if durable:
                system.sync_folder(path.parent)
        finally:
            system.remove_file(draft)
    except OSError as error:
        raise ExhibitError(f"cannot write {path}: {error.strerror or error}") from None
