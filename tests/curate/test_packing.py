import shutil
from importlib.resources import files

import numpy as np
import pytest

from exhibit import Studio, load_show
from exhibit.core.errors import Mistake
from exhibit.curate.packing import pack
from tests.curate.desk import clouds, show_file, snapshot, write_table

FONT = files("font_source_serif_pro") / "files" / "SourceSerifPro-It.ttf"


def pictures(file):
    with Studio(load_show(file), (120, 120)) as studio:
        return {(each.work, each.group): each.pixels() for each in studio.composites()}


def assert_same(one, other):
    assert one.keys() == other.keys()
    for name in one:
        np.testing.assert_array_equal(one[name], other[name])


def test_a_pack_gives_the_same_pictures_once_the_originals_are_gone(tmp_path):
    home = tmp_path / "home"
    clouds(home / "shows" / "near", 2)
    clouds(home / "1967" / "img", 3, first=2)
    clouds(home / "1988" / "img", 3, first=2, level=40)
    clouds(home / "set" / "images", 2, first=8)
    (home / "set" / "labels").mkdir()
    for seed in (8, 9):
        (home / "set" / "labels" / f"{seed}.txt").write_text("0 0.5 0.5 0.6 0.5")
    (home / "set" / "classes.txt").write_text("cloud")
    (home / "1967" / "img" / "private.docx").write_text("not an image")
    shutil.copyfile(FONT, home / "font.ttf")
    rows = [{"file": f"{y}/img/{n}.png", "year": y} for y in (1967, 1988) for n in (2, 3, 4)]
    write_table(home / "table.csv", rows)
    file = show_file(
        home / "shows",
        f"""\
# My notes
series:
  near: near
  far:
    images: [..\\1967\\img, '{home}/1988/img/*.png']  # two years
    Metadata: \u201c../table.csv\u201d
    overrides: {{../1988/img/3.png: leave_out}}
  boxed: {{images: ../set/images, align: {{box: {{label: cloud}}}}}}
works:
  near:
  years: {{series: far, by: year, layout: row, caption: ../table.csv}}
  boxed:
display: {{font: ../font.ttf}}
""",
    )
    expected, before = pictures(file), snapshot(home)
    packed = pack(file, tmp_path / "pack")
    assert snapshot(home) == before
    assert not list((tmp_path / "pack").rglob("*.docx"))
    text = packed.show.read_text()
    assert all(kept in text for kept in ("# My notes", "# two years", "caption: ../table.csv"))
    shutil.rmtree(home)
    (tmp_path / "pack").rename(tmp_path / "gallery")
    assert_same(pictures(tmp_path / "gallery" / "show.yaml"), expected)


def test_what_was_not_approved_stays_out(tmp_path):
    clouds(tmp_path / "p", 2)
    file = show_file(tmp_path, "series: {a: {images: p, approve: yes}}")
    expected = pictures(file)
    clouds(tmp_path / "p", 1, first=2)
    assert_same(pictures(pack(file, tmp_path / "pack").show), expected)


@pytest.mark.parametrize(("output", "words"), [("p/pack", "would join"), ("p", "not an empty")])
def test_it_neither_feeds_the_show_nor_overwrites(tmp_path, output, words):
    clouds(tmp_path / "p", 2)
    file, before = show_file(tmp_path, "series: {a: p}"), snapshot(tmp_path)
    with pytest.raises(Mistake, match=words):
        pack(file, tmp_path / output)
    assert snapshot(tmp_path) == before
