"""Finds and reads a file that a user names, or says in plain words why it cannot."""

import io
import os
from pathlib import Path
from unicodedata import normalize

from exhibit.core.errors import Mistake, suggestion


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            content = b"" if size > limit else file.read(size or limit + 1)
    except OSError as error:
        raise Mistake(f"{path}: {error.strerror}") from None
    if max(size, len(content)) > limit:
        raise Mistake(f"{path}: larger than the limit of {limit // 10**6} MB")
    return content


def read_text(path: Path, limit: int) -> str:
    """Every kind of line ending becomes a line feed."""
    content = read_bytes(path, limit)
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise Mistake(
            f"{path}:{line}: not UTF-8 text. Save it again with the encoding UTF-8"
        ) from None


def as_stored(path: Path) -> Path:
    """With its accents spelt as they are on disk. macOS stores them apart, and keyboards do not."""
    if str(path).isascii() or os.path.lexists(path):
        return path
    found = Path()
    for part in path.parts:
        spellings = [
            found / each for each in (part, normalize("NFC", part), normalize("NFD", part))
        ]
        found = next(filter(os.path.lexists, spellings), spellings[0])
    return found


def missing(path: Path) -> str:
    """Says that a path does not exist, and offers the nearest name that does."""
    absent = path
    while not os.path.exists(absent.parent) and absent.parent != absent:
        absent = absent.parent
    try:
        advice = suggestion(absent.name, (entry.name for entry in absent.parent.iterdir()))
    except OSError:
        advice = ""
    return f"'{path}' does not exist." + (f" {advice}" if advice.startswith("Did") else "")
