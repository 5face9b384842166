"""What every method and every grouping must do."""

import cv2
import numpy as np
import pytest

from exhibit import Studio
from exhibit.combine import bands
from exhibit.combine.groupings import GROUPINGS
from exhibit.combine.methods import METHODS, median, unique
from exhibit.studio.workshop import scratch
from tests.combine.layered import composites, folder_of, noise, scenes, show_of
from tests.regions import check_regions

ELSEWHERE = {"spectrum", "reconstruct", "transfer"}
"""Those that need faces or options, or that make charts. Each has tests of its own."""

WORKS = [
    *({"method": each.keyword} for each in METHODS if each.keyword not in ELSEWHERE),
    {"method": {"mean": {"exposure": "match"}}},
    {"method": {"illuminated": {"exposure": "match"}}},
    {"method": {"palimpsest": {"exposure": "match", "marks": "light", "ink": "gold"}}},
    {"method": {"median": {"channels": "together", "percentile": 30}}},
    {"method": {"unique": 0.05}},
    {"method": {"variance": "map"}},
    {"by": "file"},
    *({"by": each.keyword} for each in GROUPINGS if each.keyword not in {"field", *ELSEWHERE}),
]

EVERY_METHOD = {keyword: keyword for keyword in METHODS.keywords} | {
    "reconstruct": {"reconstruct": "0001.png"},
    "transfer": {"transfer": {"of": "0001.png", "from": "0002.png"}},
    "contours": {"spectrum": "contours"},
    "overlay": {"spectrum": {"grid": 4}},
    "components": {"spectrum": {"components": 1}},
}


@pytest.fixture(params=WORKS, ids=lambda work: str(*work.values()))
def work(request):
    return request.param


@pytest.fixture(autouse=True)
def _brief_fitting(monkeypatch):
    monkeypatch.setattr("exhibit.combine.factors._ROUNDS", 10)


def drawn(folder, work, box=None):
    patches = [each.draw() for each in composites(folder, box, **work)]
    assert patches
    for patch in patches:
        assert patch.colour.dtype == np.float32 and patch.colour.shape[2] == 3
        assert patch.colour.min() >= 0 and patch.colour.max() <= 1
    return patches


def colours(folder, work, box=None):
    return np.array([patch.colour for patch in drawn(folder, work, box)])


@pytest.mark.parametrize("operator", [*METHODS, *GROUPINGS])
def test_it_is_described(operator):
    assert operator.__doc__
    assert all(field.description for field in operator.model_fields.values())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "images",
    [
        noise(1),
        noise(5, (1, 1, 3)),
        noise(6, (37, 3)),
        [np.zeros((5, 5 + extra), np.uint8) for extra in range(2)],
        [*noise(2), *noise(2, (9, 31), np.uint16), *noise(2, (20, 11, 4))],
    ],
    ids=["one image", "one pixel", "narrow", "black", "mixed"],
)
def test_it_takes_any_images(tmp_path, work, images):
    drawn(folder_of(images, tmp_path), work)


def test_sixteen_bits_give_the_same_picture(tmp_path, work):
    greys = scenes(4)[..., 0]
    eight = colours(folder_of(greys, tmp_path / "8"), work)
    deep = colours(folder_of(greys * np.uint16(257), tmp_path / "16"), work)
    assert eight.shape == deep.shape
    if work.get("method", work.get("by")) not in ("nmf", "buildup"):  # these follow the files' hash
        assert np.abs(np.sort(eight, axis=0) - np.sort(deep, axis=0)).mean() < 0.004


def test_where_no_image_reaches_is_clear_or_bare_paper(tmp_path, work):
    images = np.pad(scenes(6), [(0, 0)] * 3 + [(0, 1)], constant_values=255)
    images[:, :, :10, 3] = images[:3, :, :30, 3] = 0
    for patch in drawn(folder_of(images, tmp_path), work):
        if "palimpsest" in str(work):
            assert np.ptp(patch.colour[:, :5], axis=(0, 1)).max() < 0.01
        else:
            assert not patch.coverage[:, :10].any() and patch.coverage[:, 30:].all()


def test_it_repeats_and_bands_on_scratch_change_nothing(tmp_path, work, monkeypatch):
    images = np.pad(scenes(6, (240, 200)), [(0, 0)] * 3 + [(0, 1)], constant_values=255)
    images[:2, :70, :, 3] = 0
    folder = folder_of(images, tmp_path)
    whole = colours(folder, work)
    assert np.array_equal(whole, colours(folder, work))
    monkeypatch.setattr(bands, "BAND_PIXELS", 9000)
    monkeypatch.setattr(unique, "_BAND_PIXELS", 9000)
    monkeypatch.setattr(median, "_BLOCK_BYTES", 100_000)
    monkeypatch.setattr("exhibit.studio.collection.tallies.MOST_COPIED_BYTES", 0)
    monkeypatch.setattr(scratch, "MEMORY_FOR_CANVASES", 0)
    assert np.abs(whole - colours(folder, work)).max() < 0.002


def test_it_looks_the_same_at_two_sizes(tmp_path, work):
    folder = folder_of(scenes(6, (384, 256)), tmp_path)
    for small, large in zip(colours(folder, work, (96, 64)), colours(folder, work), strict=True):
        reduced = cv2.resize(large, (96, 64), interpolation=cv2.INTER_AREA)
        assert np.abs(small - reduced).mean() < 0.03


@pytest.fixture(scope="module")
def every_picture(tmp_path_factory):
    """The last picture of each method, of scenes that leave an edge bare."""
    images = np.pad(scenes(5), [(0, 0)] * 3 + [(0, 1)], constant_values=255)
    images[:, :, :10, 3] = 0
    works = {name: {"method": method} for name, method in EVERY_METHOD.items()}
    with Studio(show_of(folder_of(images, tmp_path_factory.mktemp("all")), works)) as studio:
        return {each.work: each.picture for each in studio.composites()}


@pytest.mark.parametrize("name", EVERY_METHOD)
def test_a_region_is_that_part_of_the_whole(every_picture, name):
    check_regions(every_picture[name], (40, 96, 250))
