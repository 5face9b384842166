"""What the readers of annotation files share."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from exhibit.core.errors import Mistake
from exhibit.core.files import read_text
from exhibit.core.names import split_index
from exhibit.core.numbers import number
from exhibit.core.table import Row, Table

MAX_SIDECAR_BYTES = 10_000_000
MAX_COORDINATE = 1e7


def named_path(written: str, folder: Path) -> Path:
    path = folder / Path(written).expanduser()
    if not path.exists():
        raise Mistake(f"{path}: no such file or folder")
    return path


def sidecar_places(image: Path, named: Path | None) -> list[Path]:
    """Folders that may hold an image's own annotation file, the most specific first."""
    folders = image.absolute().parent.parts
    if named:
        return [named.joinpath(*folders[depth:]) for depth in range(1, len(folders) + 1)]
    return [image.parent]


def lines_of(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line that has any."""
    for line, text in enumerate(read_text(path, MAX_SIDECAR_BYTES).splitlines(), 1):
        if words := text.split():
            yield line, words


def coordinate(written: str, where: str, value: float | None = None) -> float:
    """`value` is the number as a table has read it, by the habits of its column."""
    value = number(written) if value is None else value
    if value is None or abs(value) > MAX_COORDINATE:
        raise Mistake(f"{where}: '{written[:40]}' is not a coordinate")
    return value


def cells_of(table: Table, row: Row, columns: Sequence[str]) -> list[float] | None:
    """The numbers under some columns, or None where all are empty."""
    where = f"{table.path}:{row.line}"
    empty = [column for column in columns if column not in row.cells]
    if len(empty) == len(columns):
        return None
    if empty:
        raise Mistake(f"{where}: '{empty[0]}' is empty")
    return [coordinate(row.cells[name], where, table.number(row, name)) for name in columns]


def rows_by_file(table: Table, files: Sequence[Path]) -> dict[Path, list[Row]]:
    by_file = table.matched(files)[0]
    for file, rows in by_file.items():
        for row in rows:
            if split_index(row.file)[1] is not None and "#" not in file.name:
                raise Mistake(f"{table.path}:{row.line}: marks are for whole files, not for pages")
    return by_file
