import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exhibit.core.errors import Mistake
from exhibit.core.names import natural
from exhibit.core.numbers import number
from exhibit.core.table import read_table

CLEAN = 'file,Full Name,medium\na.jpg,"Lee, Ann",photo\nb.jpg,Émile,\n'


def table(folder, text):
    (folder / "m.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return read_table(folder / "m.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\nFILE;full_name;Medium\na.jpg;Lee, Ann;photo\nb.jpg;Émile;\n",
        "Filename\tFull name\tmedium\na.jpg\tLee, Ann\tphoto\nb.jpg\tÉmile",
        "Photo,,\n,,\n\n" + CLEAN + ",,\n\n",
        'file , full name , medium\n a.jpg , "Lee, Ann" , photo\nb.jpg, Émile\n',
        ',file,Full Name,medium\n0,a.jpg,"Lee, Ann",photo\n1,b.jpg,Émile,\n',
        CLEAN.replace("b.jpg", "file,Full Name,medium\nb.jpg"),
    ],
)
def test_a_table_as_it_is_really_saved(tmp_path, text):
    assert [(row.file, row.cells) for row in table(tmp_path, text).rows] == [
        ("a.jpg", {"full_name": "Lee, Ann", "medium": "photo"}),
        ("b.jpg", {"full_name": "Émile"}),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace('"', ""), ":2: more cells than the header"),
        (CLEAN.replace('Ann"', "Ann"), ":2: a quote is left open"),
        (CLEAN.encode("cp1252"), ":3: not UTF-8"),
        (CLEAN.encode("utf-16"), ":1: not UTF-8"),
        ("file,a,A\n", ":1: two columns are headed 'a'"),
        ("fiel,a\n", ": no column is headed 'file'.*'fiel'"),
        ("", ": no column.*empty"),
    ],
)
def test_a_mistake_names_its_line(tmp_path, text, message):
    with pytest.raises(Mistake, match=r"m\.csv" + message):
        table(tmp_path, text)


def test_a_numbers_file_is_refused_unread(tmp_path):
    with pytest.raises(Mistake, match="as CSV"):
        read_table(tmp_path / "m.numbers")


def test_a_column_of_credits_is_not_the_file_column(tmp_path):
    assert table(tmp_path, "source,image\nMet,a.jpg\n").rows[0].file == "a.jpg"


@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]))
def test_any_grouping_of_thousands(cents, marks):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert number(written) == cents / 100


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        *[("$1,200.50", 1200.5), ("40 %", 40), ("\N{MINUS SIGN}2,5", -2.5), ("1.5E+03", 1500)],
        *[
            ("0,125", 0.125),
            ("1,234,567", 1234567),
            ("12,34,567", 1234567),
            ("\uff11\uff0e\uff15", 1.5),
        ],
        *((text, None) for text in ["1,234", "1.2.3", "12E34", "nan", "inf", "1_0", "9" * 20, ""]),
    ],
)
def test_numbers(text, amount):
    assert number(text) == amount


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ('file,n\na,"1,234"\nb,"2,5"\n', 1.234),
        ('file,n\na,"1,234"\nb,2.5\n', 1234),
        ("file;n;m\na;1.234;2,5\n", 1234),
        ("file,n\na,1.234\n", 1.234),
    ],
)
def test_the_table_settles_a_doubtful_number(tmp_path, text, amount):
    read = table(tmp_path, text)
    assert read.number(read.rows[0], "n") == amount


@pytest.mark.parametrize("text", ['file,n\na,"1,234"\n', "file;n\na;1.234\n"])
def test_a_number_that_nothing_settles(tmp_path, text):
    read = table(tmp_path, text)
    with pytest.raises(Mistake, match=r"m\.csv:2: '1.234'.*Write 1234 or 1\.2340"):
        read.number(read.rows[0], "n")


@pytest.mark.parametrize(
    ("written", "file"),
    [
        ("B.JPG", "x/b.jpg"),
        ("b", "x/b.jpg"),
        ("b.jpg#2", "x/b.jpg"),
        (r"C:\Users\me\y\a.jpg", "y/a.jpg"),
        ("./x/a.jpg", "x/a.jpg"),
        ("café", "x/cafe\u0301.png"),
        ("no#1", "x/no#1.png"),
        ("gone/a.jpg", None),
        ("b.png", None),
    ],
)
def test_rows_find_their_files(tmp_path, written, file):
    names = [
        "x/a.jpg",
        "y/a.jpg",
        "x/b.jpg",
        unicodedata.normalize("NFD", "x/café.png"),
        "x/no#1.png",
    ]
    by_file, _ = table(tmp_path, f"file\n{written}\n").matched(map(Path, names))
    assert list(by_file) == ([Path(file)] if file else [])


def test_namesakes(tmp_path):
    with pytest.raises(Mistake, match=r":2: 'a' could be x/a\.jpg or y/a\.jpg"):
        table(tmp_path, "file\na\n").matched([Path("x/a.jpg"), Path("y/a.jpg")])
    by_file, strays = table(tmp_path, "file\nx/a.jpg\ny/a.jpg\n").matched([Path("y/a.jpg")])
    assert [row.line for row in [*by_file[Path("y/a.jpg")], *strays]] == [3, 2]


def test_natural_order():
    names = ["Édouard", "emma", "p2", "P10", "p10b"]
    assert sorted({*names}, key=natural) == names


def test_namesakes_in_a_thousand_folders_each_find_their_own(tmp_path):
    files = [Path(f"set/{n}/left/1.jpg") for n in range(1000)]
    rows = "".join(f"{n}/left/1.jpg\n" for n in range(1000))
    by_file, _ = table(tmp_path, "file\n" + rows).matched(files)
    assert [by_file[file][0].line for file in files] == list(range(2, 1002))
