from datetime import datetime

import openpyxl
import pytest

from exhibit.core.errors import Mistake
from exhibit.core.table import read_table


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


def test_a_stray_far_cell_is_refused_before_it_fills_the_memory(tmp_path):
    with pytest.raises(Mistake, match="stray cell"):
        read_table(saved(tmp_path, ["file"], ["a.jpg"], ZZ100000="x"))


def test_a_damaged_workbook(tmp_path):
    file = saved(tmp_path, ["file"], ["a.jpg"])
    file.write_bytes(file.read_bytes()[:900])
    with pytest.raises(Mistake, match="damaged"):
        read_table(file)
