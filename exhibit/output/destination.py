"""Where a file may be written, and under what name."""

import os
from pathlib import Path
from typing import get_args

from exhibit.core.errors import Mistake
from exhibit.core.names import folded, safe_name
from exhibit.output.provenance import RECIPE_MARK, SOURCES_MARK
from exhibit.show.model import Show
from exhibit.show.printing import Format, format_name
from exhibit.sources.formats import is_composite
from exhibit.studio.darkroom import Composite


def format_of(extension: str) -> str:
    if (name := format_name(extension)) not in get_args(Format):
        known = ", ".join(get_args(Format))
        raise Mistake(f"cannot write '{name or 'no extension'}' as a picture. Use one of: {known}")
    return name


def check_free(file: Path, show: Show) -> None:
    """Only an empty file, or one that exhibit made and the show does not name, is written over."""
    if not os.path.lexists(file):
        return
    if not file.is_file():
        raise Mistake(
            f"{file} is {'a folder' if file.is_dir() else 'not a file'}. Choose another name"
        )
    places = (place for series in show.series.values() for place in series.images)
    named = [show.file, *(show.path(place) for place in places if isinstance(place, Path))]
    if any(path and os.path.exists(path) and file.samefile(path) for path in named):
        raise Mistake(f"{file} is one of the sources. Choose another name")
    with file.open("rb") as content:
        start = content.read(100)
    marks = RECIPE_MARK.encode(), SOURCES_MARK.encode()
    if start and not start.startswith(marks) and not is_composite(file):
        raise Mistake(
            f"{file} was not made by exhibit, so it will not be written over. Choose another name"
        )


class StillNames:
    """Names of the form `WORK-GROUP-LABEL` that are safe on every system, and never the same."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def next(self, composite: Composite) -> str:
        parts = (composite.work, composite.group, composite.label)
        safe = map(safe_name, parts)
        stem = "-".join(filter(None, safe)).encode()[:200].decode(errors="ignore") or "picture"
        name, copy = stem, 1
        while folded(name) in self._taken:
            copy += 1
            name = f"{stem}-{copy}"
        self._taken.add(folded(name))
        return name
