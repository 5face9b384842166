import re

import pytest

from exhibit.curate.checking import check
from tests.curate.desk import clouds, show_file, snapshot, write_table
from tests.studio.visitors.kiosk import Kiosk

SERIES = "series:\n  a:\n    images: p/all\n    metadata: p/t.csv\n"
WORK = SERIES + "works:\n  w:\n    "


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    clouds(folder / "p" / "all", 8)
    rows = [{"file": f"{n}.png", "room": "Senate" if n < 2 else "House"} for n in range(8)]
    write_table(folder / "p" / "t.csv", rows)
    return lambda text: check(show_file(folder, text))


def by_line(messages):
    return [
        (int(line), text)
        for line, text in (re.split(r":(\d+): ", m, maxsplit=1)[1:] for m in messages)
    ]


def assert_told(messages, expected):
    told = by_line(messages)
    assert [line for line, _ in told] == [line for line, _ in expected], messages
    for (_, text), (_, words) in zip(told, expected, strict=True):
        assert words in text


def test_every_mistake_is_given_at_once(checked):
    findings = checked("""\
titel: Autumn
series:
  a:
    images: p/all
    metdata: p/t.csv
  b:
    images: p/alll
    align: fase
works:
  one: {series: a, by: rooom, finish: [levles]}
  two: {series: a, where: {room: Senat}, captoin: Two}
  three: {series: c}
  four: {series: a, by: {field: {name: room, min_count: 7}}}
  five: {series: b, by: smile}
  six: {series: a, by: room, print: {size: 100x125cm}}
  seven: {series: b, by: colour}
playlist: [one, tow]
display: {hold: 12, font: lost.ttf}
""")
    assert_told(
        findings.mistakes,
        [
            (1, "Did you mean 'title'?"),
            (5, "Did you mean 'metadata'?"),
            (7, "Did you mean 'all'?"),
            (8, "Did you mean 'face'?"),
            (10, "Did you mean 'levels'?"),
            (10, "Did you mean 'room'?"),
            (11, "Did you mean 'caption'?"),
            (11, "selects nothing. No image has room: Senat. Did you mean 'Senate'?"),
            (12, "names no series 'c'"),
            (13, "Lower `min_count`"),
            (16, "has no field 'colour'"),
            (17, "Did you mean 'two'?"),
            (18, "Give it a unit"),
            (18, "lost.ttf' does not exist"),
        ],
    )
    assert_told(findings.warnings, [(15, "Senate (2)"), (15, "sharp up to 0.8x0.7cm")])


@pytest.mark.parametrize(
    "text",
    [
        SERIES + "    aspect: 4:5\n",
        SERIES + "title: no\n",
        SERIES + "title: \u201cAutumn\u201d\n",
        SERIES + "display: {hours: 10:00-18:00}\n",
        SERIES + "    approve: no\n",
        SERIES.replace("p/all", "p\\all"),
        SERIES.replace("series", "Series"),
        SERIES.replace("\n", "\r\n"),
        "\ufeff" + SERIES,
        SERIES.replace("    ", "\xa0" * 4),
        WORK + "method: Median\n",
        WORK + "finish: equalise\n",
        WORK + "where: {Room: house}\n",
        WORK + "by: {field: {name: room, Min-Count: 5}}\n",
    ],
)
def test_slips_that_work_as_meant(checked, text):
    findings = checked(text)
    assert (findings.mistakes, findings.warnings) == ([], [])
    assert findings.notes == ["a: 8 in use, 0 set aside"]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (SERIES.replace("    meta", "\tmeta"), 4, "spaces"),
        (SERIES + "    images: p\n", 5, "already given"),
        (SERIES + "display: {hold: 10}\n", 5, "unit"),
        (SERIES + "display:\n  hold: 10:00\n", 6, "unit"),
        (SERIES + "display:\n  background: #101010\n", 6, "comment"),
        (SERIES + "display: {font: p/t.csv}\n", 5, "font"),
        (SERIES + "title: Autumn: a show\n", 5, "quotes"),
        (SERIES + "print: {size: 10x10cm, border: 6cm}\n", 5, "no room"),
        (SERIES + "    aspect: tall\n", 5, "4:5"),
        (SERIES.replace("p/all", '"C:\\Users\\me"'), 3, "/"),
        (SERIES.replace("p/all", "C:\\Users\\me"), 3, "does not exist"),
        (SERIES.replace("t.csv", "t.xlsx"), 4, "does not exist"),
        (SERIES.replace("images:", "image:"), 3, "Did you mean 'images'?"),
        (SERIES.replace("metadata", "spreadsheet") + "works: {w: {by: room}}", 4, "unknown key"),
        (SERIES + "work:\n  w: {}\nplaylist: [w]\n", 5, "Did you mean 'works'?"),
        (WORK + "caption: {count} people\n", 7, "quotes"),
        (WORK + 'caption: "{cuont}"\n', 7, "Did you mean 'count'?"),
        (WORK + "finish: [levels\n", 7, "not closed"),
        (WORK + "by: {clusters: {count: six}}\n", 7, "whole number"),
        (WORK + "where: room = Senate\n", 7, "keys with values"),
        (WORK + "by: {clusters: {count: 0}}\n  both: {panels: [w, w]}\n", 7, "count"),
    ],
)
def test_slips_that_get_one_message(checked, text, line, words):
    assert_told(checked(text).mistakes, [(line, words)])


@pytest.mark.parametrize("text", ["", "[]", "series:", "series: [a]", "series: {a: }", "works: 3"])
def test_what_is_hardly_a_show(checked, text):
    assert checked(text).mistakes


def test_it_lists_what_visitors_fix_and_refuses_a_change(tmp_path):
    text = "series:\n  us: {camera: 0, align: {face: {warp: eyes}}, master: 32x40}\n"
    file = show_file(tmp_path, text)
    (note,) = check(file).notes
    assert "once a visitor joins" in note
    assert "warp: eyes" in note
    assert list(snapshot(tmp_path)) == [file]

    Kiosk(tmp_path / "show.data").join(1)
    assert "now that visitors have joined" in check(file).notes[0]
    assert_told(check(show_file(tmp_path, text.replace("eyes", "mesh"))).mistakes, [(2, "eyes")])
    median = text + "works:\n  w: {method: median}\n"
    assert_told(check(show_file(tmp_path, median)).mistakes, [(4, "median")])
