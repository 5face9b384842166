"""Reads a spreadsheet's own files, so that nobody has to export them first."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path

from exhibit.core.errors import Mistake
from exhibit.core.numbers import is_doubtful

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_UNPACKED_BYTES = 300_000_000
MAX_CELLS = 20_000_000  # from A1 to the furthest row and column in use: the reader holds them all

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^>/]*>')


def sheets_as_csv(path: Path) -> Iterator[str]:
    """Each visible sheet, with a line for each row. A formula gives its last saved value."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_size(path)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(skip_empty_area=False)
                text = io.StringIO()
                csv.writer(text, lineterminator="\n").writerows(map(_text, row) for row in rows)
                yield text.getvalue()
    except (CalamineError, zipfile.BadZipFile):
        raise Mistake(
            f"{path}: damaged, or locked by a password. Save it again, or as CSV UTF-8"
        ) from None
    except OSError as error:
        raise Mistake(f"{path}: {error.strerror or error}") from None


def _check_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise Mistake(f"{path}: unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB")
        for part in (part for part in parts if "worksheets/" in part.filename):
            rows = columns = 0
            for cell in _FILLED_CELL.finditer(archive.read(part)):
                column = sum((letter - 64) * 26**n for n, letter in enumerate(cell[1][::-1]))
                rows, columns = max(rows, int(cell[2])), max(columns, column)
            if rows * columns > MAX_CELLS:
                raise Mistake(
                    f"{path}: a sheet spans {rows:,} rows and {columns:,} columns, over the limit "
                    f"of {MAX_CELLS:,} cells. Delete any stray cell far from the table"
                )


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        written = f"{cell:.15g}"
        return f"{written}0" if is_doubtful(written) else written  # 1.234 could mean thousands
    if isinstance(cell, datetime):
        return str(cell.date() if cell.time() == time() else cell.replace(microsecond=0))
    return " ".join(str(cell).split())
