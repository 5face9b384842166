"""A second render does no needless work, and never shows what is out of date."""

import shutil
from importlib.resources import files

import pytest

import exhibit
from exhibit.output.stills import Still
from exhibit.studio.collection.saved_sums import FEWEST_SAVED
from tests.combine.layered import folder_of, save, scenes

COUNT = 2 * FEWEST_SAVED
IMAGES = scenes(COUNT + 1, (24, 16))
SHOW = """
series: {all: {images: images, metadata: table.csv}}
works:
  mean: {}
  halves: {by: half, method: variance}
"""


@pytest.fixture
def show(tmp_path):
    folder_of(IMAGES[:COUNT], tmp_path / "images")
    rows = (f"{number:04}.png,{'ab'[number % 2]}\n" for number in range(COUNT + 1))
    (tmp_path / "table.csv").write_text("file,half\n" + "".join(rows))
    (tmp_path / "show.yaml").write_text(SHOW)
    exhibit.render(tmp_path / "show.yaml", tmp_path / "out")
    return tmp_path / "show.yaml"


def stills(show, folder="out", **options):
    report = exhibit.render(show, show.parent / folder, **options)
    return {each.file: (show.parent / folder / each.file).read_bytes() for each in report.pictures}


def rewrite(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_nothing_is_drawn_again(show, monkeypatch):
    monkeypatch.delattr(Still, "write")
    report = exhibit.render(show, show.parent / "out")
    assert report.is_unchanged and len(report.pictures) == 3 and len(report.inputs) == COUNT
    assert stills(show) == stills(show, "elsewhere")


CHANGES = {
    "newcomer": lambda folder: save(folder / "images" / f"{COUNT:04}.png", IMAGES[COUNT]),
    "replaced": lambda folder: save(folder / "images" / "0003.png", IMAGES[COUNT]),
    "removed": lambda folder: (folder / "images" / "0003.png").unlink(),
    "renamed": lambda folder: (folder / "images/0003.png").rename(folder / "images/0032.png"),
    "table": lambda folder: rewrite(folder / "table.csv", "3.png,b", "3.png,a"),
    "finish": lambda folder: rewrite(folder / "show.yaml", "mean: {}", "mean: {finish: mono}"),
    "aligner": lambda folder: rewrite(folder / "show.yaml", "images, ", "images, aspect: 1:1, "),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_gives_what_a_fresh_start_gives(show, change, monkeypatch):
    before = stills(show)
    CHANGES[change](show.parent)
    after = stills(show)
    monkeypatch.setenv("EXHIBIT_CACHE", str(show.parent / "empty"))
    assert before != after == stills(show, "fresh")


def test_a_picture_that_was_lost_or_touched_is_made_again(show):
    before = stills(show)
    shutil.copy(show.parent / "out/halves-a.png", show.parent / "out/mean.png")
    assert stills(show) == before
    (show.parent / "out/mean.png").unlink()
    assert stills(show) == before
    assert stills(show, size="12x8") != before


def test_a_copy_writes_over_nothing_of_the_users(show):
    save(show.parent / "mine/mean.png", IMAGES[0])
    with pytest.raises(exhibit.Mistake, match="not made by exhibit"):
        stills(show, "mine")


def test_only_a_newcomer_is_read(show, decoded):
    CHANGES["finish"](show.parent)
    stills(show)
    assert not decoded
    CHANGES["newcomer"](show.parent)
    stills(show)
    assert decoded == {f"{COUNT:04}.png": 1}


def test_a_shortage_of_memory_is_not_remembered(show, monkeypatch):
    def short(*_):
        raise ValueError("Insufficient memory")

    CHANGES["newcomer"](show.parent)
    with monkeypatch.context() as patch:
        patch.setattr("exhibit.sources.formats.vips.decode", short)
        (aside,) = exhibit.render(show, show.parent / "out").set_aside
    assert "not enough memory" in aside.reason
    assert not exhibit.render(show, show.parent / "out").set_aside


def test_a_replaced_font_is_used(show):
    fonts = sorted((files("font_source_serif_pro") / "files").glob("*.otf"))
    rewrite(show, "method: variance}", "layout: row}\ndisplay: {font: f.otf}")
    found = []
    for font in fonts[:2]:
        shutil.copyfile(font, show.parent / "f.otf")
        found.append(stills(show, size="400x300")["halves.png"])
    assert found[0] != found[1]


def test_a_guests_points_count(show):
    folder = show.parent
    save(folder / "guest.png", IMAGES[COUNT])
    for image in [*folder.glob("images/*.png"), folder / "guest.png"]:
        image.with_suffix(".tem").write_text("3\n6 5\n18 5\n12 12\n")
    rewrite(show, "images, ", "images, align: points, ")
    rewrite(show, "mean: {}", "mean: {method: {caricature: {of: guest.png}}}")
    before = stills(show, size="60x60")
    rewrite(folder / "guest.tem", "6 5", "4 3")
    assert stills(show, size="60x60") != before


def test_a_method_that_selects_by_time_is_made_afresh(show):
    rows = (f"{n:04}.png,a,{2020 - n}-01-01\n" for n in range(COUNT))
    (show.parent / "table.csv").write_text("file,half,date\n" + "".join(rows))
    show.write_text(SHOW + "  latest: {method: {caricature: {of: {last: 1}}}}\n")
    latest = stills(show)["latest.png"]
    assert not exhibit.render(show, show.parent / "out").is_unchanged
    rewrite(show, "{last: 1}", "{file: 0000.png}")
    assert stills(show)["latest.png"] == latest


def test_damaged_sums_are_not_used(show, tmp_path, monkeypatch):
    monkeypatch.setenv("EXHIBIT_CACHE", str(tmp_path / "own"))
    before = stills(show)
    for file in (tmp_path / "own" / "bulk").iterdir():
        content = bytearray(file.read_bytes())
        content[-900:-800] = bytes(100)
        file.write_bytes(content)
    assert stills(show, "again") == before
