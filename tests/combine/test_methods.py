"""Each method against an independent answer."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exhibit.combine.factors import factorised
from exhibit.combine.ranking import percentile
from tests.combine.layered import (
    composites,
    flats,
    folder_of,
    noise,
    picture,
    scenes,
    with_holes,
    with_nan,
)


def light_of(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


@given(
    st.sampled_from([1, 2, 3, 8, 255, 256, 257, 700]),
    st.sampled_from([np.uint8, np.uint16]),
    st.sampled_from([0, 0.1, 0.5, 0.77, 1]),
    st.booleans(),
)
def test_percentiles_are_numpys(count, depth, share, extreme):
    stack = noise(count, (40,), depth)
    if extreme:
        stack = (stack % 3 - 1).astype(depth)  # ties, at both ends of the range
    assert np.allclose(percentile(stack, count, share), np.percentile(stack, 100 * share, axis=0))


def test_a_stack_wider_than_one_tile():
    stack = noise(100, (30_001,))
    assert np.array_equal(percentile(stack, 100, 0.5), np.median(stack, axis=0))


@pytest.mark.parametrize(
    ("option", "percent"), [(None, 50), ("15%", 15), ("lightest", 100), ("Darkest", 0)]
)
def test_the_median_counts_only_images_that_reach(tmp_path, option, percent):
    images = noise(10)
    holed, holes = with_holes(images)
    expected = np.nanpercentile(with_nan(images, holes), percent, axis=0)
    assert np.allclose(picture(folder_of(holed, tmp_path), {"median": option}), expected, atol=1e-6)


def test_the_median_keeps_sixteen_bits(tmp_path):
    deep, plain = noise(4, depth=np.uint16), noise(3, (13, 17))
    values = [*deep / 65535, *np.repeat(plain[..., None] / 255, 3, axis=3)]
    found = picture(folder_of([*deep, *plain], tmp_path), "median")
    assert np.allclose(found, np.median(values, axis=0), atol=1e-6)


def test_channels_together_invent_no_colour(tmp_path):
    images = noise(7)
    found = picture(folder_of(images, tmp_path), {"median": {"channels": "together"}}) * 255
    assert (np.abs(images - found).max(axis=3).min(axis=0) < 1e-3).all()
    lightness = [0.299, 0.587, 0.114]
    assert np.abs(found @ lightness - np.median(images @ lightness, axis=0)).max() <= 1


def test_variance_is_the_sample_variance(tmp_path):
    images = noise(9)
    holed, holes = with_holes(images)
    expected, folder = np.nanvar(with_nan(images, holes), axis=0, ddof=1), tmp_path
    assert np.allclose(
        picture(folder_of(holed, folder), {"variance": {"white": 1}}), expected, atol=1e-6
    )
    scaled = np.minimum(expected / np.percentile(expected, 99.5), 1)
    assert np.allclose(picture(folder, "variance"), scaled, atol=1e-4)


def test_a_variance_map_is_dark_where_images_agree(tmp_path):
    images = noise(9)
    images[:, :, :8] = 200
    found = picture(folder_of(images, tmp_path), {"variance": "map"})
    assert found[:, :8].max() < 0.02 and found[:, 8:].mean() > 0.3


def test_variances_in_one_layout_share_a_scale(tmp_path):
    folder_of(flats([0, 200]), tmp_path / "free")
    folder_of(flats([50, 150]), tmp_path / "rigid")
    (row,) = composites(tmp_path, (400, 400), by="folder", method="variance", layout="row")
    middle = row.draw().colour[row.size[1] // 2 - 10, :, 0]
    assert np.allclose(middle[[120, 280]], [1, 0.25], atol=0.01)


def test_unique_takes_the_furthest_that_reaches(tmp_path):
    images = noise(12)
    holed, holes = with_holes(images)
    values = with_nan(images, holes)
    furthest = np.nanargmax(np.linalg.norm(values - np.nanmean(values, axis=0), axis=3), axis=0)
    expected = np.take_along_axis(values, furthest[None, ..., None], axis=0)[0]
    assert np.allclose(picture(folder_of(holed, tmp_path), "unique"), expected, atol=1e-6)


def test_unique_smooths_the_distances(tmp_path):
    from scipy.ndimage import gaussian_filter

    images = np.array([cv2.resize(each, (600, 400)) for each in noise(5, (12, 18, 3))])
    distances = np.linalg.norm(images - images.mean(axis=0), axis=3)
    furthest = gaussian_filter(distances, (0, 9, 9)).argmax(axis=0)
    expected = np.take_along_axis(images, furthest[None, ..., None], axis=0)[0] / 255
    found = picture(folder_of(images, tmp_path), {"unique": 0.015})
    assert (np.abs(found - expected).max(axis=2) < 1e-6).mean() > 0.985


def test_illuminated_is_the_mean_of_the_light(tmp_path):
    images = noise(6)
    found = picture(folder_of(images, tmp_path), {"illuminated": {"stops": 0, "glow": 0}})
    assert np.allclose(light_of(found), light_of(images / 255).mean(axis=0), atol=1e-4)


def test_illuminated_turns_the_lamp_up_for_a_dark_film(tmp_path):
    frames = scenes(8) // 3
    frames[0, 20:40, 20:40] = 255
    found = picture(folder_of(frames, tmp_path), "illuminated")
    assert found[30, 30].min() > 0.9 and np.median(found) > 2 * np.median(frames) / 255


@pytest.mark.parametrize("method", ["mean", "illuminated"])
def test_weights_come_from_a_field(tmp_path, method):
    images, table = noise(6), tmp_path / "table.csv"
    holed, holes = with_holes(images)
    cells = ["1", "2.5", "4000", "0", "", "-3"]
    table.write_text("file,Votes\n" + "".join(f"{n:04}.png,{c}\n" for n, c in enumerate(cells)))
    options = {"weight": "votes"} | ({"stops": 0, "glow": 0} if method == "illuminated" else {})
    folder = folder_of(holed, tmp_path / "images")
    (found,) = composites(folder, None, {"metadata": table}, method={method: options})
    seen = light_of if method == "illuminated" else np.asarray
    weights = (np.reshape([1, 2.5, 4000], (3, 1, 1)) * ~holes[:3])[..., None]
    expected = (seen(images[:3] / 255) * weights).sum(axis=0) / weights.sum(axis=0)
    assert found.count == 3 and np.allclose(seen(found.draw().colour), expected, atol=1e-4)


def test_matched_exposure_gives_a_dim_image_its_full_say(tmp_path):
    bright, dim = np.zeros((2, 8, 8), np.uint8)
    bright[:, :4], dim[:, 4:] = 200, 100
    found = picture(folder_of([bright, dim], tmp_path), {"mean": {"exposure": "match"}})
    assert np.allclose(found, 75 / 255, atol=1e-4)


@pytest.mark.filterwarnings("ignore")
def test_nmf_fits_as_well_as_scikit_learn():
    from scipy.special import kl_div
    from sklearn.decomposition import NMF

    rows = scenes(30, (12, 8)).reshape(30, -1).astype(np.float32) / 255
    theirs = NMF(4, beta_loss="kullback-leibler", solver="mu", init="random", random_state=0)
    divergence = kl_div(rows, theirs.fit_transform(rows) @ theirs.components_).sum()
    amounts, bases = factorised(rows, 4, seed=0)
    assert kl_div(rows, amounts @ bases).sum() < 1.03 * divergence


def test_nmf_finds_planted_parts_in_full_detail(tmp_path, monkeypatch):
    monkeypatch.setattr("exhibit.combine.methods.nmf._SAMPLE", 16)
    parts = noise(3, (150, 150)) / 255 * (np.arange(150) // 50 == np.arange(3)[:, None])[:, None]
    amounts = np.random.default_rng(1).random((24, 3)) * (noise(24, (3,)) > 90)
    images = np.rint(255 * np.tensordot(amounts, parts, 1)).astype(np.uint8)
    found = composites(folder_of(images, tmp_path), method={"nmf": 3})
    assert [each.label for each in found] == ["1", "2", "3"]
    bases = [each.draw().colour[..., 0].ravel() for each in found]
    assert np.corrcoef(parts.reshape(3, -1), bases)[:3, 3:].max(axis=1).min() > 0.97
