"""Writes a table with a row for each image, safe in a spreadsheet and fit for `metadata`."""

import csv
import io
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from exhibit.core.errors import Mistake
from exhibit.store.files import replacing

_FORMULA_STARTS = tuple("=+-@")


def table_text(sources: Iterable[str], columns: Mapping[str, Iterable[Any]]) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["source", *columns])
    for source, *cells in zip(sources, *columns.values(), strict=True):
        table.writerow([_marked(source, "./"), *map(_cell, cells)])
    return text.getvalue()


def _cell(value: str | float) -> str:
    return _marked(value, "'") if isinstance(value, str) else f"{value + 0:.6g}"


def _marked(text: str, mark: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return mark + text if text.lstrip().startswith(_FORMULA_STARTS) else text


def check_own(file: Path, start: str) -> None:
    """Only an empty file, or one that starts as this kind of output does, is written over."""
    if not os.path.lexists(file):
        return
    if not file.is_file():
        raise Mistake(f"{file} is not a file. Choose another name")
    with file.open("rb") as content:
        if content.read(len(start)) not in (b"", start.encode()):
            raise Mistake(
                f"{file} was not made by exhibit, so it will not be written over. "
                "Choose another name"
            )


def save_text(file: Path, text: str) -> None:
    with replacing(file) as draft:
        draft.write_bytes(text.encode(errors="replace"))
