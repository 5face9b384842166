import csv
import io
import re
from datetime import datetime
from xml.etree import ElementTree

import cv2
import numpy as np
import pypdfium2
import pytest
import pyvips
from PIL import Image, ImageCms

import exhibit
from exhibit.output import encoding, stills, strips, tiff
from exhibit.output.rendering import SOFT_PRINTS
from tests.studio.visitors.kiosk import Kiosk


@pytest.fixture
def in_small_tiles(monkeypatch):
    monkeypatch.setattr(stills, "_FOR_ONE_WORKER", 0)
    monkeypatch.setattr(strips, "_TILE_WIDTH", 70)
    monkeypatch.setattr(strips, "STRIP_HEIGHT", 45)


@pytest.fixture
def cmyk_profile(tmp_path):
    converted = pyvips.Image.black(1, 1, bands=3).icc_transform("cmyk", input_profile="srgb")
    (tmp_path / "press.icc").write_bytes(converted.get("icc-profile-data"))
    return tmp_path / "press.icc"


def read(file):
    if file.suffix == ".pdf":
        return np.asarray(pypdfium2.PdfDocument(file)[0].render(scale=1).to_pil())[..., :3] / 255
    pixels = cv2.imread(str(file), cv2.IMREAD_UNCHANGED)
    return pixels[..., 2::-1] / np.iinfo(pixels.dtype).max


@pytest.mark.parametrize(
    ("format", "levels"), [("tif", 0.01), ("png", 0.5), ("jpg", 1.5), ("webp", 2), ("pdf", 1.5)]
)
def test_a_streamed_print_holds_the_picture(images, tmp_path, in_small_tiles, format, levels):
    file = tmp_path / f"print.{format}"
    result = exhibit.average(images, file, size="4x5in", dpi=72, finish="sharpen, levels")
    assert read(file).shape == (360, 288, 3)
    assert np.abs(read(file) - result.pixels).mean() < levels / 255


def test_tiles_leave_no_seam_and_keep_what_is_clear(images, tmp_path, monkeypatch, request):
    options = {"size": "300x200", "align": "{fit: contain}", "finish": "texture, grain"}
    exhibit.average(images, tmp_path / "whole.tif", **options)
    request.getfixturevalue("in_small_tiles")
    exhibit.average(images, tmp_path / "tiled.tif", **options)
    whole, tiled = (
        pyvips.Image.new_from_file(tmp_path / f"{n}.tif").numpy() for n in ("whole", "tiled")
    )
    np.testing.assert_allclose(tiled, whole, atol=64)
    assert (tiled[100, 0, 3], tiled[100, 150, 3]) == (0, 65535)


@pytest.mark.parametrize("format", ["tif", "png", "jpg"])
def test_resolution_and_profile(images, tmp_path, format):
    exhibit.average(images, tmp_path / f"print.{format}", size="4x5cm", dpi=254)
    with Image.open(tmp_path / f"print.{format}") as image:
        assert image.size == (400, 500)
        assert tuple(map(float, image.info["dpi"])) == pytest.approx((254, 254), abs=0.01)
        assert "sRGB" in ImageCms.getProfileDescription(io.BytesIO(image.info["icc_profile"]))
        assert format != "tif" or image.tag_v2[258] == (16, 16, 16)


def test_a_work_overrides_the_shows_keys_and_a_border_lies_within_the_sheet(show_file, tmp_path):
    show = show_file("""
        series: {all: images}
        works: {small: {print: {size: 3x2in, border: 0.5in, paper: red}}, usual: {}}
        print: {size: 4x6in, dpi: 50, format: png}
    """)
    exhibit.render(show, tmp_path / "out", print=True)
    assert read(tmp_path / "out/usual.png").shape == (250, 200, 3)
    sheet = read(tmp_path / "out/small.png")
    rows, columns = np.nonzero((sheet != (1, 0, 0)).any(axis=2))
    assert sheet.shape == (100, 150, 3)
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (25, 74, 55, 94)


def test_conversion_agrees_with_littlecms(images, tmp_path, cmyk_profile):
    result = exhibit.average(images, tmp_path / "print.tif", profile=cmyk_profile)
    expected = ImageCms.profileToProfile(
        Image.fromarray(result.composite.pixels()),
        ImageCms.createProfile("sRGB"),
        str(cmyk_profile),
        ImageCms.Intent.RELATIVE_COLORIMETRIC,
        "CMYK",
        flags=ImageCms.Flags.BLACKPOINTCOMPENSATION,
    )
    written = pyvips.Image.new_from_file(tmp_path / "print.tif")
    assert written.get("icc-profile-data") == cmyk_profile.read_bytes()
    assert np.abs(written.numpy() / 257 - np.asarray(expected)).mean() < 1.5
    exhibit.average(images, tmp_path / "print.pdf", profile=cmyk_profile, dpi=72)
    assert np.abs(read(tmp_path / "print.pdf") - result.pixels).mean() < 0.04
    with pytest.raises(exhibit.Mistake, match="needs tif, jpg or pdf"):
        exhibit.average(images, tmp_path / "print.png", profile=cmyk_profile)


def test_it_says_when_the_sources_are_too_small(images, tmp_path):
    notes = exhibit.average(images, tmp_path / "a.jpg", size="4x5in", dpi=100).report.notes
    assert "enlarged 5.0 times, to 20 pixels an inch" in notes[SOFT_PRINTS][0]
    assert not exhibit.average(images, tmp_path / "a.jpg", size="8x10mm").report.notes


def test_a_print_is_made_again_from_its_recipe(show_file, tmp_path):
    (tmp_path / "credits.csv").write_text("file,credit\na.png,Zoë\nb.png,@home\n", "utf-8")
    show = show_file("""
        series:
          all: {images: images, metadata: credits.csv}
          door: {camera: "rtsp://curator:secret@localhost/stream"}
        works:
          one: {series: all, finish: [levels, {mono: tan}], caption: "<{count}> & more"}
          both: {panels: [one, one], print: {border: 2mm, paper: ivory}}
        print: {size: 2x1in, dpi: 100}
    """)
    exhibit.render(show, tmp_path, ["both"], print=True)
    recipe = tmp_path / "both.recipe.yaml"
    exhibit.render(recipe, tmp_path / "again", ["both"], print=True)
    assert np.array_equal(read(tmp_path / "both.tif"), read(tmp_path / "again/both.tif"))
    assert "# count: 3" in recipe.read_text()
    assert "secret" not in recipe.read_text()
    xmp = ElementTree.fromstring(pyvips.Image.new_from_file(tmp_path / "both.tif").get("xmp-data"))
    assert "".join(xmp.itertext()) == recipe.read_text()
    with (tmp_path / "both.sources.csv").open(encoding="utf-8-sig") as table:
        credits = {row["source"]: row["credit"] for row in csv.DictReader(table)}
    assert credits == {"images/a.png": "Zoë", "images/b.png": "'@home", "images/=c.png": ""}


@pytest.mark.parametrize("name", ["print.tif", "print.sources.csv", "print.recipe.yaml"])
def test_a_file_of_the_users_is_never_written_over(images, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(exhibit.Mistake, match="not made by exhibit"):
        exhibit.average(images, tmp_path / "print.tif", size="1x1in")
    assert {file.name for file in tmp_path.iterdir()} == {"images", name}
    assert (tmp_path / name).read_text() == "mine"


def test_nor_is_a_source_even_if_exhibit_made_it(images, show_file, tmp_path):
    with pytest.raises(exhibit.Mistake, match="not made by exhibit"):
        exhibit.average(images, images / "a.png")
    exhibit.average(images, tmp_path / "own.png")
    with pytest.raises(exhibit.Mistake, match="one of the sources"):
        exhibit.render(show_file("series: {own: own.png}"), tmp_path)


@pytest.mark.parametrize("format", ["tif", "png", "jpg", "webp", "pdf"])
def test_a_print_among_its_sources_is_replaced_and_never_joins(images, format):
    counts = [exhibit.average(images, images / f"own.{format}", size="1x1in").count for _ in "12"]
    assert counts == [3, 3]


def test_an_interrupted_print_leaves_the_earlier_one(images, tmp_path, in_small_tiles):
    def interrupt(what, done, total):
        if what.startswith("Drawing") and done == 3:
            raise KeyboardInterrupt

    folder = tmp_path / "out"
    exhibit.average(images, folder / "print.tif", size="1x1in")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(KeyboardInterrupt):
        exhibit.average(images, folder / "print.tif", size="2x2in", progress=interrupt)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_print_can_be_interrupted_while_it_is_compressed(
    images, tmp_path, in_small_tiles, monkeypatch
):
    def interrupt(what, done, total):
        if what == "Saving print.png":
            raise KeyboardInterrupt

    monkeypatch.setattr(encoding, "_GLANCE", 0)
    with pytest.raises(KeyboardInterrupt):
        exhibit.average(images, tmp_path / "out/print.png", size="2x2in", progress=interrupt)
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize("format", ["png", "jpg"])
def test_pixels_that_wait_on_scratch_give_the_same_file(images, tmp_path, monkeypatch, format):
    exhibit.average(images, tmp_path / f"held.{format}", size="80x100")
    monkeypatch.setattr("exhibit.studio.workshop.scratch.MEMORY_FOR_CANVASES", 0)
    exhibit.average(images, tmp_path / f"paged.{format}", size="80x100")
    assert (tmp_path / f"held.{format}").read_bytes() == (tmp_path / f"paged.{format}").read_bytes()


@pytest.mark.parametrize(("largest", "signature"), [(10**9, b"II*"), (0, b"II+")])
def test_libtiff_reads_a_tiff_of_many_strips(tmp_path, monkeypatch, largest, signature):
    monkeypatch.setattr(tiff, "_LARGEST_PLAIN", largest)
    monkeypatch.setattr(tiff, "_STRIP_BYTES", 200)
    pixels = np.random.default_rng(0).integers(0, 2**16, (23, 7, 4), np.uint16)
    file, profile = tmp_path / "a.tif", pyvips.Image.profile_load("srgb")
    tiff.write_tiff(file, iter(np.array_split(pixels, 4)), 23, 150.5, profile, b"<odd/>.")
    image = pyvips.Image.tiffload(str(file), fail_on="warning")
    assert file.read_bytes().startswith(signature)
    assert np.array_equal(image.numpy(), pixels)
    assert image.xres * 25.4 == pytest.approx(150.5)
    assert (image.get("xmp-data"), image.get("icc-profile-data")) == (b"<odd/>.", profile)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": "big"}, "not a size"),
        ({"size": "10x10cm", "dpi": 0}, "dpi"),
        ({"size": "10x10cm", "border": "5cm"}, "leaves no room"),
        ({"border": "5"}, "Give it a unit"),
        ({"size": "9x9m"}, "limit"),
        ({"profile": __file__}, "not an ICC profile"),
    ],
)
def test_mistakes(images, tmp_path, options, message):
    with pytest.raises(exhibit.Mistake, match=message):
        exhibit.average(images, tmp_path / "print.tif", **options)


def test_average_joins_several_pictures_in_a_grid(images, tmp_path):
    result = exhibit.average(images, tmp_path / "parts.png", method="{nmf: 2}")
    assert [row.file for row in result.report.pictures] == ["parts.png"]
    assert (result.count, result.composite.label) == (3, "")
    assert result.composite.picture.aspect > 1.2


def test_a_print_of_visitors_only_counts_them(tmp_path):
    works = {"all": {"finish": "texture", "layout": "row"}}
    kiosk = Kiosk(tmp_path / "data", works, start=datetime.now())
    kiosk.join(*range(6), mood="good")
    exhibit.render(kiosk.show, tmp_path / "out", print=True, size="1x1in", data=kiosk.folder)
    _, row = (tmp_path / "out/all.sources.csv").read_text("utf-8").splitlines()
    assert re.fullmatch(r'us,"\d visitors, who are not named",,', row)
