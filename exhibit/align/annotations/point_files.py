"""Corresponding points from a CSV file, or from a `.tem` or `.pts` file for each image."""

import re
from collections.abc import Sequence
from pathlib import Path

from exhibit.align.annotations.reading import (
    cells_of,
    coordinate,
    lines_of,
    rows_by_file,
    sidecar_places,
)
from exhibit.core.errors import Mistake
from exhibit.core.names import folded
from exhibit.core.table import Row, Table, read_table

Marked = list[list[float] | None]
"""The x and y of each point, or None for one that is left out."""

_POINT_NAMES = ("point", "landmark", "keypoint", "label", "index")


def table_points(path: Path, files: Sequence[Path]) -> dict[Path, Marked]:
    table = read_table(path)
    by_file = rows_by_file(table, files)
    if {"x", "y"} <= set(table.columns):
        return _a_row_a_point(table, by_file)
    pairs = _column_pairs(table)
    for first, *others in by_file.values():
        if others:
            raise Mistake(f"{path}:{others[0].line}: line {first.line} is about this image too")
    return {
        file: [cells_of(table, row, pair) for pair in pairs] for file, (row,) in by_file.items()
    }


def _column_pairs(table: Table) -> list[tuple[str, str]]:
    """Such as `x1` and `y1`, or `nose_x` and `nose_y`."""
    pairs = []
    for column in table.columns:
        partner = re.sub(r"^x(?=_|\d)|(?<=[_\d])x$", "y", column, count=1)
        if partner != column:
            if partner not in table.columns:
                raise Mistake(f"{table.path}: there is a column '{column}' but no '{partner}'")
            pairs.append((column, partner))
    if not pairs:
        raise Mistake(
            f"{table.path}: no points. Head the columns x1, y1, x2, y2 and so on, "
            "or x and y with a row for each point"
        )
    return pairs


def _a_row_a_point(table: Table, by_file: dict[Path, list[Row]]) -> dict[Path, Marked]:
    """Points correspond by name where a column names them, and otherwise by their order."""
    column = next((name for name in _POINT_NAMES if name in table.columns), None)
    if not column:
        return {
            file: [cells_of(table, row, ("x", "y")) for row in rows]
            for file, rows in by_file.items()
        }
    named: dict[Path, dict[str, list[float] | None]] = {file: {} for file in by_file}
    for file, rows in by_file.items():
        for row in rows:
            name = folded(row.cells.get(column, ""))
            if not name or name in named[file]:
                raise Mistake(
                    f"{table.path}:{row.line}: each point of an image needs a '{column}' of its own"
                )
            named[file][name] = cells_of(table, row, ("x", "y"))
    every = {name for points in named.values() for name in points}
    names = sorted(every, key=lambda name: (len(name), name))  # 2 before 10
    return {file: [points.get(name) for name in names] for file, points in named.items()}


def sidecar_points(files: Sequence[Path], named: Path | None) -> dict[Path, Marked]:
    marks = {}
    for file in files:
        paths = (
            place / f"{file.stem}.{suffix}"
            for place in sidecar_places(file, named)
            for suffix in ("tem", "pts", "TEM", "PTS")
        )
        if path := next(filter(Path.is_file, paths), None):
            marks[file] = _sidecar(path)
    return marks


def _sidecar(path: Path) -> Marked:
    """Both kinds state a count and then list the points; iBUG's `.pts` counts pixels from 1."""
    lines = [
        (line, words)
        for line, words in lines_of(path)
        if words[0] not in ("{", "}") and not words[0].startswith("version")
    ]
    line, words = lines[0] if lines else (1, [])
    stated = re.fullmatch(r"(?:n_points:)?(\d{1,6})", "".join(words))
    if not stated or (len(words) > 1 and words[0].isdecimal()):
        raise Mistake(f"{path}:{line}: expected the number of points")
    count, origin = int(stated[1]), path.suffix.lower() == ".pts"
    if len(lines) <= count:
        raise Mistake(f"{path}:{lines[-1][0]}: ends after {len(lines) - 1} of {count} points")
    points: Marked = []
    for line, words in lines[1 : count + 1]:
        if len(words) != 2:
            raise Mistake(f"{path}:{line}: expected two numbers, x and y")
        points.append([coordinate(word, f"{path}:{line}") - origin for word in words])
    return points
