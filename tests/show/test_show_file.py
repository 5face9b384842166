import re
import subprocess
import sys

import pytest

from exhibit.core.errors import Mistake
from exhibit.show.captions import filled
from exhibit.show.document import read_document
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


def test_a_caption_is_never_evaluated():
    assert (
        filled("{group} {0} {group.x}", {"group": "{count}", "count": 1}) == "{count} {0} {group.x}"
    )


@pytest.mark.parametrize("align", ["", "    align:\n", "    Align: ~\n"])
def test_a_camera_with_no_aligner_takes_faces_and_so_saves_no_files(load, align):
    assert load("series:\n  us:\n    camera: 0\n" + align).series["us"].has_visitors


def test_every_path_may_be_written_with_backslashes(load):
    show = load(SERIES + "    metadata: a\\t.csv\nprint: {profile: a\\p.icc}")
    assert (show.series["a"].metadata.parts[0], show.print.profile.parts[0]) == ("a", "a")


def test_loading_imports_only_the_operators_that_are_named(tmp_path):
    (tmp_path / "show.yaml").write_text(WORK + "finish: grain")
    code = "import sys, exhibit; exhibit.load_show(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", code, tmp_path / "show.yaml"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "exhibit.finish.grain" in loaded
    assert not loaded & {"exhibit.finish.tone", "exhibit.align.face", "PIL", "pyvips", "av"}


def test_a_folder_copied_from_a_mac_is_found_by_its_typed_name(load):
    show = load("series: {a: Zo\u00eb/caf\u00e9/*.jpg}")
    stored = show.folder / "Zoe\u0308" / "caf\u00e9"
    stored.mkdir(parents=True)
    check_sources(show)
    assert show.path(show.series["a"].images[0]).parent.samefile(stored)


def test_a_flood_of_mistakes_is_cut_short(load):
    with pytest.raises(Mistake, match="more mistakes may follow") as refused:
        load(SERIES + "".join(f"key{n}: x\n" for n in range(200)))
    assert len(str(refused.value).splitlines()) < 60
