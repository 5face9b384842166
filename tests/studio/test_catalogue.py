import shutil
from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageOps

import exhibit
from exhibit.core.errors import Mistake
from exhibit.core.geometry import moved
from exhibit.show.loading import make_show
from exhibit.sources.survey import digest_of
from exhibit.studio.catalogue import Catalogue
from exhibit.studio.workshop import Workshop


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "p"
    (folder / "old").mkdir(parents=True)
    for level, name in enumerate(["a2.png", "a10.png", "old/b.png"], 1):
        Image.new("L", (8, 8), 10 * level).save(folder / name)
    pages = [Image.new("L", (8, 8), level) for level in (100, 110, 150)]
    pages[0].save(folder / "book.tif", save_all=True, append_images=pages[1:])
    return folder


def show_of(folder, work=None, **series):
    given = {"series": {"s": {"images": "p"} | series}, "works": {"w": work or {}}}
    return make_show(given, folder.parent / "show.yaml")


@pytest.fixture
def catalogue_of(folder):
    with closing(Workshop()) as workshop:
        yield lambda work=None, **series: Catalogue(show_of(folder, work, **series), "s", workshop)


def names(catalogue, is_whole=None):
    catalogue.look(is_whole)
    catalogue.survey()
    return [item.path.stem + f"#{item.index}" * bool(item.index) for item in catalogue.items]


def reasons(catalogue):
    return {catalogue.source(file): reason for file, _, reason in catalogue.refused}


def rendered(show):
    with exhibit.Studio(show) as studio:
        return list(studio.composites()), studio.report()


def test_files_and_pages_in_natural_order(catalogue_of):
    assert names(catalogue_of()) == ["a2", "a10", "book#1", "book#2", "book#3", "b"]


def test_what_is_set_aside(folder, catalogue_of):
    shutil.copy(folder / "a2.png", folder / "a2 copy.png")
    shutil.copy(folder / "a2.png", folder / "old" / "c.png")
    (folder / "empty.jpg").touch()
    (folder / "raw.CR2").write_bytes(b"II*\0")
    exhibit.average(folder / "a10.png", folder / "mean.png")
    assert len(names(catalogue := catalogue_of())) == 6
    assert reasons(catalogue) == {
        "p/a2 copy.png": "duplicate of a2.png",
        "p/old/c.png": "duplicate of p/a2.png",
        "p/empty.jpg": "the file is empty",
        "p/raw.CR2": ".CR2 files cannot be read; export it as JPEG or TIFF",
        "p/mean.png": "a picture made by exhibit, which joins only if named by itself",
    }
    assert names(catalogue_of(images="p/mean.png")) == ["mean"]


def test_of_duplicates_the_one_with_a_row_is_kept(folder, catalogue_of):
    shutil.copy(folder / "a2.png", folder / "z.png")
    (folder / "m.csv").write_text("file,kind\nz,oil\n")
    assert "z" in names(catalogue := catalogue_of(metadata="p/m.csv"))
    assert reasons(catalogue) == {"p/a2.png": "duplicate of z.png"}


@pytest.mark.parametrize("kind", ["gif", "webp"])
def test_an_animation_is_its_frames_if_named_and_else_its_first(folder, catalogue_of, kind):
    first, *rest = (Image.new("L", (8, 8), level) for level in (20, 40, 60, 80, 130))
    first.save(
        folder / f"clip.{kind}", append_images=rest, save_all=True, duration=500, lossless=True
    )
    assert "clip" in names(catalogue_of())
    assert names(catalogue_of(images=f"p/clip.{kind}", step="1s")) == ["clip#1", "clip#3", "clip#5"]
    (composite,), _ = rendered(show_of(folder, images=f"p/clip.{kind}", step="2"))
    assert (composite.pixels() == 70).all()


def test_changes_are_followed_once_they_are_whole(folder, catalogue_of):
    names(catalogue := catalogue_of(images="p/*.png"))
    items = catalogue.items
    assert names(catalogue) and catalogue.items is items
    (folder / "a10.png").unlink()
    for name, level in [("a2.png", 1), ("new.png", 2)]:
        Image.new("L", (9, 9), level).save(folder / name)
    assert names(catalogue, is_whole=lambda file, stamp: False) == ["a2"]
    assert catalogue.items[0].key == items[0].key
    assert names(catalogue) == ["a2", "new"]
    assert catalogue.items[0].key != items[0].key


def test_files_are_held_until_they_are_approved(folder, catalogue_of):
    catalogue, approved = catalogue_of(images="p/*.png"), set()
    catalogue.hold_unless = approved.__contains__
    assert names(catalogue) == []
    assert catalogue.held == [
        (str(folder / n), digest_of(folder / n)) for n in ("a2.png", "a10.png")
    ]
    approved.add(catalogue.held[1][1])
    assert names(catalogue) == ["a10"]
    assert reasons(catalogue) == {"p/a2.png": "waiting for approval"}
    Image.new("L", (9, 9)).save(folder / "a10.png")
    assert names(catalogue) == []
    approved.update(digest for _, digest in catalogue.held)
    assert (names(catalogue), catalogue.held) == (["a2", "a10"], [])
    approved.clear()
    assert names(catalogue) == []


def test_an_override_for_a_page_adds_to_that_for_its_file(catalogue_of):
    overrides = {"Book": {"turn": 90}, "book.tif#2": "leave_out", "book#3": {"face": 2}}
    catalogue = catalogue_of(images="p/book.tif", overrides=overrides)
    assert names(catalogue) == ["book#1", "book#3"]
    assert [(item.turn, item.hints().face) for item in catalogue.items] == [(90, None), (90, 2)]


def test_an_override_for_one_face(catalogue_of):
    names(catalogue := catalogue_of(overrides={"a2.png#2": "leave_out"}))
    assert [catalogue.leaves_out(catalogue.items[0], part) for part in (1, 2)] == [False, True]
    assert catalogue.notes() == {}


def test_two_overrides_for_one_image(catalogue_of):
    with pytest.raises(Mistake, match="the same image"):
        names(catalogue_of(overrides={"a2": "leave_out", "p/a2.png": {"turn": 90}}))


def test_whatever_matches_nothing_is_noted(folder, catalogue_of):
    (folder / "m.csv").write_text("file,kind\nbook,score\n")
    catalogue = catalogue_of(
        {"where": {"kind": ["score", "scroe"]}},
        images=["p/*.tif", "p/*.gif"],
        metadata="p/m.csv",
        overrides={"bok.tif": "leave_out", "book.tif#9": "leave_out"},
    )
    names(catalogue)
    assert catalogue.notes() == {
        "no image is found at": ["p/*.gif"],
        "values in `where` that no row has": ["kind: scroe (Did you mean 'score'?)"],
        "overrides that match no file": ["bok.tif (Did you mean 'book.tif'?)"],
        "overrides that match no page or face": ["book.tif#9"],
    }


@pytest.mark.parametrize(
    ("where", "level"),
    [
        ({"file": "A2"}, 10),
        ({"file": "p\\old\\b.png"}, 30),
        ({"file": "book.tif#3"}, 150),
        ({"folder": "old"}, 30),
        ({"page": {"from": "2"}}, 130),
        ({"kind": "score"}, 110),
    ],
)
def test_where_reads_every_kind_of_field(folder, where, level):
    (folder / "m.csv").write_text("file,kind\nbook#2,score\n")
    (composite,), _ = rendered(show_of(folder, {"where": where}, metadata="p/m.csv"))
    assert composite.draw().colour.mean() * 255 == pytest.approx(level, abs=0.01)


def test_groups_by_a_field_come_in_natural_order(folder):
    composites, _ = rendered(show_of(folder, {"by": "file"}))
    groups = [(each.group, each.count) for each in composites]
    assert groups == [("a2.png", 1), ("a10.png", 1), ("b.png", 1), ("book.tif", 3)]


@pytest.mark.parametrize("orientation", [1, 2, 6, 7])
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_the_reports_matrix_starts_from_the_upright_source(folder, orientation, turn):
    stored, exif = np.zeros((40, 60), np.uint8), Image.Exif()
    stored[9, 13], exif[0x112] = 255, orientation
    Image.fromarray(stored).save(folder / "dot.png", exif=exif)
    with Image.open(folder / "dot.png") as image:
        upright = np.asarray(ImageOps.exif_transpose(image))
    (composite,), report = rendered(
        show_of(folder, images="p/dot.png", overrides={"dot": {"turn": turn}})
    )
    picture = composite.pixels()[..., 0]
    assert np.array_equal(picture > 128, np.rot90(upright, -turn // 90) > 128)
    landed = moved(report.inputs[0].matrix, np.argwhere(upright)[0, ::-1]) * composite.size - 0.5
    assert landed == pytest.approx(np.argwhere(picture > 128)[0, ::-1])
