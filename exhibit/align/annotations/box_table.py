"""Boxes from a CSV file."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from exhibit.align.annotations.reading import cells_of, rows_by_file
from exhibit.core.errors import Mistake, suggestion
from exhibit.core.names import field_name, folded
from exhibit.core.table import Table, read_table

_LABELS = ("label", "class", "class_name", "category", "class_id", "category_id")
_STARTS = [("left", "top"), ("x1", "y1"), ("x0", "y0"), ("xmin", "ymin"), ("minx", "miny")]
_ENDS = [("right", "bottom"), ("x2", "y2"), ("x1", "y1"), ("xmax", "ymax"), ("maxx", "maxy")]
_CENTRES = [("cx", "cy"), ("xc", "yc"), ("xcentre", "ycentre"), ("centrex", "centrey")]
_SIZES = [("width", "height"), ("w", "h")]
# Edges come first: beside them, `width` and `height` are those of the image.
_SPELLINGS = [
    [start + end for start, end in zip(_STARTS, _ENDS, strict=True)],
    [start + size for start in [*_STARTS, ("x", "y"), *_CENTRES] for size in _SIZES],
]


class Mark(NamedTuple):
    """A box, measured from the image's top left corner."""

    edges: tuple[float, float, float, float]
    """Left, top, right and bottom."""
    relative: bool
    """True for fractions of the image, False for pixels."""
    label: str | None


def table_boxes(
    path: Path, files: Sequence[Path], columns: Sequence[str] | None, labels: Sequence[str]
) -> dict[Path, list[Mark]]:
    table = read_table(path)
    columns = _named(table, columns) if columns else _recognised(table)
    label_column = next((name for name in _LABELS if name in table.columns), "")
    _check_labels(table, label_column, labels)
    wanted = set(map(folded, labels))
    numbers = {row.line: cells for row in table.rows if (cells := cells_of(table, row, columns))}
    relative = all(max(cells) < 1.5 for cells in numbers.values())
    marks: dict[Path, list[Mark]] = {}
    for file, rows in rows_by_file(table, files).items():
        for row in rows:
            label = row.cells.get(label_column)
            if row.line in numbers and (not wanted or folded(label or "") in wanted):
                edges = _edges(numbers[row.line], columns, f"{path}:{row.line}")
                marks.setdefault(file, []).append(Mark(edges, relative, label))
    return marks


def _bare(column: str) -> str:
    """`bbox_x_min` is `xmin`."""
    return re.sub(r"^b?box_?|_", "", column).replace("center", "centre")


def _named(table: Table, columns: Sequence[str]) -> list[str]:
    names = [field_name(column) for column in columns]
    for name in names:
        if name not in table.columns:
            raise Mistake(f"{table.path}: no column '{name}'. {suggestion(name, table.columns)}")
    return names


def _recognised(table: Table) -> list[str]:
    # `bbox_width` wins over a plain `width`.
    spelt = {_bare(name): name for name in sorted(table.columns, key=lambda name: "box" in name)}
    advice = "Name them in the order left, top, right, bottom, with the option `columns`"
    for spellings in _SPELLINGS:
        found = [[spelt[name] for name in four] for four in spellings if set(four) <= set(spelt)]
        if len(found) > 1:
            one, other = (", ".join(four) for four in found[:2])
            raise Mistake(f"{table.path}: the box could be in {one} or in {other}. {advice}")
        if found:
            return found[0]
    listed = ", ".join(table.columns)
    raise Mistake(f"{table.path}: cannot tell which columns hold the box, of {listed}. {advice}")


def _check_labels(table: Table, column: str, labels: Sequence[str]) -> None:
    if labels and not column:
        raise Mistake(f"{table.path}: no column is headed 'label' or 'class' to choose boxes by")
    known = sorted({folded(row.cells[column]) for row in table.rows if column in row.cells})
    for label in labels:
        if known and folded(label) not in known:
            raise Mistake(f"{table.path}: no box is labelled '{label}'. {suggestion(label, known)}")


def _edges(
    numbers: list[float], columns: Sequence[str], where: str
) -> tuple[float, float, float, float]:
    left, top, right, bottom = numbers
    names = tuple(map(_bare, columns))
    if names[2:] in _SIZES:
        if names[:2] in _CENTRES:
            left, top = left - right / 2, top - bottom / 2
        right, bottom = left + right, top + bottom
    if right < left or bottom < top:
        raise Mistake(
            f"{where}: the box ends before it begins. The columns {', '.join(columns)} were read "
            "as left, top, right, bottom; the option `columns` gives another order"
        )
    return left, top, right, bottom
