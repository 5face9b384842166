"""A backup: a zip file of `manifest.json` and the sums that it names, each an `.npz`."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from exhibit.core.errors import ExhibitError, Mistake
from exhibit.store.files import replacing
from exhibit.store.visitors.register import FORMAT
from exhibit.store.visitors.sealed import Damaged
from exhibit.store.visitors.vault import check_format

_MANIFEST = "manifest.json"
_KIND = "exhibit backup"


class Archive:
    def __init__(self, zipped: zipfile.ZipFile, series: dict[str, Any]) -> None:
        self._zipped, self.series = zipped, series

    def write(self, name: str, moment: str, content: bytes) -> None:
        self._zipped.writestr(f"sums/{name}.{moment}.npz", content)

    def pieces(self, name: str) -> Iterator[tuple[str, bytes]]:
        """Each moment of one set of sums."""
        for member in self._zipped.namelist():
            moment = member.removeprefix(f"sums/{name}.").removesuffix(".npz")
            if moment.isidentifier():
                yield moment, self._zipped.read(member)


@contextmanager
def writing(file: Path) -> Iterator[Archive]:
    """It appears whole or not at all, and replaces nothing but another backup."""
    if file.is_dir():
        raise Mistake(f"{file} is a folder. Give a file, such as {file / 'visitors.zip'}")
    if file.exists() and file.stat().st_size:
        try:
            with reading(file):
                pass
        except ExhibitError:
            raise Mistake(f"{file} exists and is not a backup. Give another name") from None
    with replacing(file, durable=True) as draft:
        draft.chmod(0o600)
        with zipfile.ZipFile(draft, "w") as zipped:
            yield (archive := Archive(zipped, {}))
            manifest = {"kind": _KIND, "format": FORMAT, "series": archive.series}
            zipped.writestr(_MANIFEST, json.dumps(manifest), zipfile.ZIP_DEFLATED)


@contextmanager
def reading(file: Path) -> Iterator[Archive]:
    """Every checksum is tested first."""
    if not file.is_file():
        raise Mistake(f"there is no file {file}")
    try:
        zipped = zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        raise Mistake(f"{file} is not a backup made by `exhibit backup`, or is cut short") from None
    with zipped:
        try:
            manifest = json.loads(zipped.read(_MANIFEST)) if _MANIFEST in zipped.namelist() else {}
            intact = not zipped.testzip()
        except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError):
            intact = False
        if not intact:
            raise Damaged(f"{file} is damaged. Nothing was changed")
        if not isinstance(manifest, dict) or manifest.get("kind") != _KIND:
            raise Mistake(f"{file} is not a backup made by `exhibit backup`")
        check_format(manifest["format"], file)
        yield Archive(zipped, manifest["series"])
