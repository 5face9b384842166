import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exhibit.core.errors import Mistake
from exhibit.show.captions import filled
from exhibit.show.document import MAX_SHOW_BYTES, read_document
from exhibit.show.loading import check_sources, load_show

CLEAN = """\
title: no
series:
  members:
    images: portraits/all
    align: {fit: {mode: contain}}
    aspect: 4:5
    overrides:
      a.pdf#3: {turn: 90}
works:
  decades:
    where: {year: {from: 1940, to: 1959}, not: {folder: [x, y]}}
    by: {field: {name: decade, min_count: 20}}
    finish: [equalize]
    caption: "{count} at 10:00"
playlist:
  - {work: decades, hold: 6s}
display:
  background: "#1a1a1a"
"""
SERIES = "series:\n  a:\n    images: p\n"
WORK = SERIES + "works:\n  w:\n    "


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    file = tmp_path_factory.mktemp("show") / "show.yaml"
    (file.parent / "p").mkdir()

    def loaded(text):
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return load_show(file)

    return loaded


def test_scalars_are_typed_by_their_key(load):
    show = load(CLEAN)
    assert (show.title, show.series["members"].aspect) == ("no", 0.8)
    assert show.display.background == pytest.approx([26 / 255] * 3)
    assert filled(show.works["decades"].caption, {"count": 1204}) == "1,204 at 10:00"


@pytest.mark.parametrize(
    "changes",
    [
        {"\n": "\r\n", "title": "\ufefftitle"},
        {"\n    ": "\n\xa0\xa0\xa0\xa0"},
        {"series:": "Series:", "fit:": "FIT:", "contain": "Contain", "min_count": "Min-Count"},
        {"{fit: {mode: contain}}": "{fit: Contain}"},
        {"portraits/all": "portraits\\all\\"},
        {'"{count} at 10:00"': "“{count} at 10:00”", '"#1a1a1a"': "1A1A1A"},
        {
            "[equalize]": "equalise",
            "6s": "0,1 min",
            "{work: decades, hold: 0,1 min}": "work: Decades\n    hold: 0,1 min",
        },
        {"title:": "---\n# A comment\ntitle:", "4:5": "4:5  # upright"},
    ],
)
def test_a_show_as_it_is_really_typed(load, changes):
    text = CLEAN
    for old, new in changes.items():
        text = text.replace(old, new)
    assert repr(load(text)) == repr(load(CLEAN))


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("", 1, "'series' is missing"),
        ("series:\n  a:\n\timages: p", 3, "not tabs"),
        (SERIES + "    algin: fit", 4, "Did you mean 'align'"),
        (SERIES + "    align: fase", 4, "Did you mean 'face'"),
        (SERIES + "    align:\n      fit:\n        mode: covr", 6, "Did you mean 'cover'"),
        (SERIES + "    images: q", 4, "already given at line 3"),
        (SERIES + "    Images: q", 4, "given twice"),
        (SERIES + "    aspect:4:5", 4, "space after the colon"),
        (SERIES + "   aspect: 4:5", 4, "indentation"),
        (SERIES + r'    metadata: "C:\Users\m.csv"', 4, "with /"),
        (SERIES + r'    metadata: "C:\temp\a.csv"', 4, "with /"),
        (SERIES.replace("p\n", "*.jpg"), 3, "quotes"),
        (SERIES + "display: {hold: 12}", 4, "Give it a unit"),
        (SERIES + "display: {hold:3s}", 4, "space after the colon"),
        (SERIES + "display:\n  background: #1a1a1a", 5, '"#1a1a1a"'),
        (SERIES + "display: {background: #fff}\ntitle: x", 4, "around a colour"),
        (SERIES + "display: {hold: 3s\ntitle: x", 4, "not closed"),
        (SERIES + "title: Faces: a show", 4, "colon"),
        (SERIES + "title: !Faces", 4, "quotes"),
        (SERIES + "playlist:\n  - a\n  - aa", 6, "Did you mean 'a'"),
        (SERIES + "    overrides:\n      a.jpg: {turn: 45}", 5, "90, 180 or 270"),
        (WORK + "caption: {count} people", 6, "quotes"),
        (WORK + "caption: {count}", 6, "quotes"),
        (WORK + "caption: Sonata #3", 6, "starts a comment"),
        (WORK + "caption: “All: {count}”", 6, "curly"),
        (WORK + "caption: 'It's us'", 6, "apostrophe"),
        (WORK + 'caption: "{cont}"', 6, "Did you mean 'count'"),
        (WORK + "where:\n      page: 1\n      year: {from: 1960, to: 1940}", 8, "backwards"),
        (WORK + "where:\n      page: 1\n      yaer: 1960", 8, "Did you mean 'year'"),
        (WORK + "by: decad", 6, "Did you mean 'decade'"),
        (SERIES.replace("p\n", "pp/*.jpg"), 3, "does not exist. Did you mean 'p'"),
        (SERIES.replace("p\n", "[p, p/a.jpg]"), 3, "a.jpg' does not exist"),
        ((SERIES + "title: café").encode("cp1252"), 4, "UTF-8"),
    ],
)
def test_a_mistake_is_told_with_its_line(load, text, line, advice):
    with pytest.raises(Mistake, match=rf"show\.yaml:{line}: .*{re.escape(advice)}"):
        check_sources(load(text))


def test_quoted_titles_within_a_caption_are_kept(load):
    assert load(WORK + "caption: “Hope” and “Glory”").works["w"].caption == "“Hope” and “Glory”"


def test_shared_settings():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}"
    assert read_document(text, "show").plain()["c"] == {"x": "3", "y": "1", "z": "2"}


@pytest.mark.parametrize(
    "text",
    [
        "#" * (MAX_SHOW_BYTES + 1),
        "[" * 5000 + "]" * 5000,
        "a0: &a0 [x, x]\n"
        + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20)),
    ],
    ids=["bytes", "depth", "aliases"],
)
def test_limits(load, text):
    with pytest.raises(Mistake, match="limit"):
        load(text)


PIECES = [
    *":-#{}[],\"'\t\n *&!\\0é\0",
    "",
    "  ",
    "null",
    "1e999",
    "-1",
    "[]",
    "{}",
    "{a: b}",
    "9" * 30,
]
WORDS = list(re.finditer(r"\w+|\W", CLEAN))


@settings(max_examples=400)
@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(PIECES)), min_size=1, max_size=3))
def test_any_slip_loads_or_is_located(load, slips):
    text = CLEAN
    for word, piece in slips:
        text = text[: word.start()] + piece + text[word.end() :]
    try:
        assert load(text).series
    except Mistake as mistake:
        line = re.match(r".*?show\.yaml:(\d+): \S", str(mistake))
        assert line, mistake
        assert 1 <= int(line[1]) <= text.count("\n") + 1


def test_a_caption_is_never_evaluated():
    assert (
        filled("{group} {0} {group.x}", {"group": "{count}", "count": 1}) == "{count} {0} {group.x}"
    )
