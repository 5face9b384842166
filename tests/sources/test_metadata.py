from datetime import datetime
from pathlib import Path

import pytest

from exhibit.core.errors import Mistake
from exhibit.core.fields import When
from exhibit.core.table import read_table
from exhibit.sources.dates import day_comes_first, read_date
from exhibit.sources.metadata import Metadata
from exhibit.sources.name_pattern import NamePattern

SCANNED = datetime(2019, 6, 1, 9, 30)
A, B = Path("/p/a.jpg"), Path("/p/b.jpg")


def metadata(folder, text, needed=("date",), pattern=None, files=(A, B)):
    (folder / "m.csv").write_text(text, encoding="utf-8")
    return Metadata(read_table(folder / "m.csv"), pattern and NamePattern(pattern), files, needed)


def texts(described, file, index=1):
    return {name: value.text for name, value in described.about(file, index, SCANNED)[0].items()}


@pytest.mark.parametrize(
    "text",
    [
        *("2024-02-25", "2024/2/25", "2024.02.25", "20240225", "2024:02:25", "45347"),
        *("25/02/2024", "2/25/2024", "25.2.2024", "25. 2. 2024", "25-Feb-2024"),
        *("February 25th, 2024", "Sunday, 25 February 2024", "2024_02_25"),
    ],
)
def test_one_day_in_many_spellings(text):
    assert read_date(text, day_comes_first([text])) == When(2024, 2, 25)


@pytest.mark.parametrize(
    ("text", "when"),
    [
        ("2024-02-01T14:05:09+01:00", When(2024, 2, 1, 14, 5, 9)),
        ("2024-02-01 2:05 PM", When(2024, 2, 1, 14, 5)),
        ("45347.5", When(2024, 2, 25, 12, 0, 0)),
        ("2024-02", When(2024, 2)),
        ("March 1950", When(1950, 3)),
        *((text, When(1650)) for text in ["ca. 1650", "[1650?]", "1650-55", "1650s", "1650.0"]),
        *((text, When()) for text in ["n.d.", "unknown", "0000-00-00"]),
    ],
)
def test_a_date_is_known_as_finely_as_it_is_written(text, when):
    assert read_date(text, None) == when


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2024", "day first or month first"),
        ("Thu 01/02/2024", "day first or month first"),
        ("25/12/24", "century"),
        ("25-Dec-24", "century"),
        ("2023-02-30", "not a date"),
        ("19th century", "not a date"),
        ("25 Dec", "not a date"),
    ],
)
def test_a_doubtful_date_is_refused_with_its_line(tmp_path, text, cause):
    with pytest.raises(Mistake, match=rf"m\.csv:3: '{text}'.*{cause}"):
        metadata(tmp_path, f"file,date\na,2020-01-01\nb,{text}\n")
    assert texts(metadata(tmp_path, f"file,date\nb,{text}\n", needed=()), B)["date"] == text


@pytest.mark.parametrize(("other", "day"), [("25/12/2020", "02-01"), ("12/25/2020", "01-02")])
@pytest.mark.parametrize("column", ["date", "born"])
def test_the_column_settles_the_order(tmp_path, other, day, column):
    described = metadata(tmp_path, f"file,{column}\na,01/02/2020\nb,{other}\n", [column])
    assert texts(described, A)[column] == f"2020-{day}"


def test_dates_come_from_the_row_else_the_name_else_exif(tmp_path):
    files = [Path(f"/p/{name}.jpg") for name in ("x_2001_05", "y_2002_06", "z")]
    table = "file,date\nx_2001_05,1990-12-25\n"
    described = metadata(tmp_path, table, pattern="{cam}_{year}_{month}", files=files)
    found = [texts(described, file) for file in files]
    assert [(each["decade"], each["month"]) for each in found] == [
        ("1990s", "December"),
        ("2000s", "June"),
        ("2010s", "June"),
    ]
    assert found[0]["weekday"] == "Tuesday"
    assert described.mismatches["names that do not fit the pattern"] == ["z.jpg"]


def test_the_scanners_date_never_stands_in_for_a_year_that_is_given(tmp_path):
    described = metadata(tmp_path, "file,year\na,c. 1650\nb,unknown\n")
    assert texts(described, A)["decade"] == "1650s"
    assert "decade" not in texts(described, B)


def test_a_date_in_words_does_not_stop_a_show_that_has_the_year(tmp_path):
    described = metadata(tmp_path, "file,date,year\na,late 19th century,1885\n", ["decade"])
    assert texts(described, A) == {"date": "late 19th century", "year": "1885", "decade": "1880s"}


def test_a_row_for_a_page_adds_to_that_for_its_file(tmp_path):
    described = metadata(tmp_path, "file,key,kind\na.jpg,C,score\na.jpg#2,D,\n", ())
    assert texts(described, A, 1) == {"key": "C", "kind": "score"}
    assert texts(described, A, 2) == {"key": "D", "kind": "score"}


def test_what_finds_no_partner_is_listed(tmp_path):
    files = [A, B, Path("/p/c.jpg"), Path("/p/d.jpg")]
    table = "file,age\na,1\nb,2\nc,about 3\nz,4\n,5\n"
    assert metadata(tmp_path, table, ["age"], files=files).mismatches == {
        "rows of m.csv that match no file": ["z (line 5)", "line 6, whose file is empty"],
        "files with no row in m.csv": ["d.jpg"],
        "cells under 'age' in m.csv that are not numbers": ["about 3 (line 4)"],
    }


def test_two_different_rows_for_one_file(tmp_path):
    with pytest.raises(Mistake, match=r"m\.csv:3: .* at line 2"):
        metadata(tmp_path, "file,age\na.jpg,1\nA,2\n")


def test_text_stays_as_it_was_typed(tmp_path):
    described = metadata(tmp_path, "file;code;price;land\na;007;1.234,50;NO\n", ["code", "price"])
    assert texts(described, A) == {"code": "007", "price": "1.234,50", "land": "NO"}
    assert described.about(A, 1, None)[0]["price"].number == 1234.5


@pytest.mark.parametrize(
    ("pattern", "name", "fields"),
    [
        ("cam_{year}_{month}_{rest}", "CAM_2020_03_a_b.jpg", ["2020", "03", "a_b"]),
        ("{year}{month}{day}", "20200304.jpg", ["2020", "03", "04"]),
        ("{place}_{year}", "new_york_2020.jpg", ["new_york", "2020"]),
        ("{date}-{rest}", "2020-03-04-dawn.jpg", ["2020-03-04", "dawn"]),
        ("{kind}/{who}.jpg", "oil/ann.jpg", ["oil", "ann"]),
        ("cam_{year}", "cam_20.jpg", []),
    ],
)
def test_fields_from_a_name(pattern, name, fields):
    assert list(NamePattern(pattern).read(Path("/p", name)).values()) == fields


@pytest.mark.parametrize("pattern", ["plain", "{a}_{b", "{a}{b}"])
def test_a_pattern_that_cannot_work(pattern):
    with pytest.raises(ValueError, match=r"\{"):
        NamePattern(pattern)
