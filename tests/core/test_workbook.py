from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from exhibit.core.errors import Mistake
from exhibit.core.table import read_table
from tests.outsize import ods, ods_row


def saved(folder, *rows, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


def test_cells_read_as_they_are_shown(tmp_path):
    header = ["File", "Year", "Date", "Weight", "Lent", "Note"]
    cells = [1001, 1950, datetime(2020, 2, 1), 1.234, True, 'a, "b"\n1,5']
    table = read_table(saved(tmp_path, ["A title"], [], header, cells))
    (row,) = table.rows
    assert (row.line, row.file, table.number(row, "weight")) == (4, "1001", 1.234)
    shown = [row.cells[name] for name in ("year", "date", "lent", "note")]
    assert shown == ["1950", "2020-02-01", "yes", 'a, "b" 1,5']


def test_the_first_sheet_of_files_is_read_whatever_follows_it(tmp_path):
    book = openpyxl.load_workbook(saved(tmp_path, ["Notes"]))
    book.create_sheet().append(["file", "year"])
    book.create_sheet()["XFD1048576"] = book.worksheets[-1]["A1"] = "stray"
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").columns == ["year"]


def test_open_document(tmp_path):
    rows = [("File", "Née"), ("é.jpg", "=1")]
    (tmp_path / "t.ODS").write_bytes(ods("".join(ods_row(*row) for row in rows)))
    (row,) = read_table(tmp_path / "t.ODS").rows
    assert (row.file, row.cells) == ("é.jpg", {"née": "=1"})


def test_a_damaged_workbook(tmp_path):
    file = saved(tmp_path, ["file"], ["a.jpg"])
    file.write_bytes(file.read_bytes()[:900])
    with pytest.raises(Mistake, match="damaged"):
        read_table(file)


def test_excels_old_format_below_a_merged_title():
    table = read_table(Path(__file__).with_name("members.xls"))
    row = table.rows[1]
    assert (len(table.rows), row.line, row.file) == (6, 5, "002.png")
    assert list(row.cells.values()) == ["Émile Zola", "2021-03-04", "12.25", "no", "1991"]
