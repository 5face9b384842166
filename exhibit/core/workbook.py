"""Reads a spreadsheet's own files, so that nobody has to export them first.

The reader holds every cell from A1 to the furthest, and aborts if memory runs out. One stray cell
can do that, so it runs in a process of its own, which is this module.
"""

import csv
import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from pathlib import Path

from exhibit.core.errors import Mistake
from exhibit.core.limits import MAX_TABLE_BYTES, MAX_WORKBOOK_CELLS, MAX_WORKBOOK_MEMORY
from exhibit.core.numbers import is_doubtful

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

_UNREADABLE = (
    "no workbook, or one that is damaged, locked by a password, or far past the limit of "
    f"{MAX_WORKBOOK_CELLS:,} cells. Save it again, or as CSV UTF-8"
)
_TOO_LARGE = (
    f"a sheet is larger than the limit of {MAX_WORKBOOK_CELLS:,} cells or "
    f"{MAX_WORKBOOK_MEMORY // 10**9} GB of memory. "
    "Delete any stray cell far from the table, or save it as CSV UTF-8"
)


def sheets_as_csv(path: Path, content: bytes) -> Iterator[str]:
    """Each visible sheet, with a line for each row. A formula gives its last saved value."""
    command = [sys.executable, "-P", "-m", __name__]
    reader = subprocess.run(command, input=content, capture_output=True, check=False)
    for line in reader.stdout.splitlines(keepends=True):
        if line.endswith(b"\n"):
            kind, text = json.loads(line)
            if kind == "mistake":
                raise Mistake(f"{path}: {text}")
            yield text
    if reader.returncode:
        raise Mistake(f"{path}: {_TOO_LARGE}")


def _serve() -> None:
    """From a workbook on standard input to a line of JSON for each sheet, or for a mistake."""
    from exhibit.core.system import limit_memory

    limit_memory(MAX_WORKBOOK_MEMORY)
    try:
        for text in _sheets(io.BytesIO(sys.stdin.buffer.read())):
            print(json.dumps(["sheet", text]), flush=True)
    except MemoryError:
        raise
    except BaseException as error:  # the reader's panics are no `Exception`
        cause = _TOO_LARGE if "limit exceeded" in str(error) else _UNREADABLE
        print(json.dumps(["mistake", str(error) if isinstance(error, Mistake) else cause]))


def _sheets(file: io.BytesIO) -> Iterator[str]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        parts = (part for part in archive.infolist() if part.filename.endswith(".xml"))
        if sum(part.file_size for part in parts) > MAX_TABLE_BYTES:
            raise Mistake(f"unpacks to more than the limit of {MAX_TABLE_BYTES // 10**6} MB")
    file.seek(0)
    workbook = CalamineWorkbook.from_filelike(file)
    for described in workbook.sheets_metadata:
        if described.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(described.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            if (last_row + 1) * (last_column + 1) > MAX_WORKBOOK_CELLS:
                raise Mistake(_TOO_LARGE)
            rows, text = sheet.to_python(skip_empty_area=False), io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(map(_text, row) for row in rows)
            yield text.getvalue()


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        written = f"{cell:.15g}"
        return f"{written}0" if is_doubtful(written) else written  # 1.234 could mean thousands
    if isinstance(cell, datetime):
        return str(cell.date() if cell.time() == time() else cell.replace(microsecond=0))
    return " ".join(str(cell).split())


if __name__ == "__main__":
    _serve()
