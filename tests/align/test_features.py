import pickle

import cv2
import numpy as np
import pytest

from exhibit.align.aligner import Hints
from exhibit.align.features import Features
from exhibit.align.features.motion import plausible, simplest
from exhibit.core.errors import Unusable
from exhibit.core.geometry import corners, moved, rotation, scale, shift, to_canvas
from exhibit.core.pixels import Loaded
from tests.support import DATA, aligned, needs_data, opened

SIZE = 240, 180


def landscape(seed):
    random = np.random.default_rng(seed)
    octaves = (
        cv2.resize(
            random.normal(size=(300 // n, 900 // n)), (900, 300), interpolation=cv2.INTER_CUBIC
        )
        for n in (4, 10, 30)
    )
    return np.clip(128 + 25 * sum(octaves), 0, 255).astype(np.uint8)


def shot(matrix, seed=0, caption=False):
    pixels = cv2.warpPerspective(landscape(seed), matrix, SIZE, flags=cv2.INTER_CUBIC)
    if caption:
        pixels[:20] = 0
        cv2.putText(pixels, "CAM 4  2015-06-01 12:00:07", (2, 15), 0, 0.5, 255)
    return Loaded(pixels)


def worst_error(placements, cameras):
    truths = [cameras[0] @ np.linalg.inv(camera) for camera in cameras]
    found = [np.linalg.inv(to_canvas(SIZE)) @ each.matrix for each in placements]
    return max(
        np.abs(moved(one, corners(SIZE)) - moved(other, corners(SIZE))).max()
        for one, other in zip(found, truths, strict=True)
    )


def test_turn_zoom_and_perspective_are_recovered():
    tilt = np.array([[1, 0, 0], [0, 1, 0], [4e-4, 2e-4, 1]])
    start = shift(-100, -60)
    cameras = [start, rotation(20) @ scale(1.2) @ start, tilt @ start]
    assert worst_error(aligned(Features(), [shot(each) for each in cameras])[1], cameras) < 0.5


def test_a_burst_is_registered_with_no_search_for_keypoints(monkeypatch):
    monkeypatch.delattr(cv2, "SIFT_create")
    start = shift(-300, -60)
    cameras = [start, shift(4.3, -9) @ start, rotation(2.2) @ scale(1.01) @ start]
    assert worst_error(aligned(Features(), [shot(each) for each in cameras])[1], cameras) < 0.2


def test_a_pan_is_followed_beyond_the_first_view_whatever_the_order():
    cameras = [shift(-x, -50) for x in (0, 400, 100, 300, 200)]
    sources = [shot(each, caption=True) for each in cameras]
    reference, placements = aligned(Features(), sources)
    cameras.append(shift(-450, -60))
    newcomer = Features().locate(shot(cameras[-1], caption=True), Hints())[0]
    assert worst_error([*placements, Features().place(newcomer, reference)], cameras) < 0.5


def test_dusk_matches_day():
    cameras = [shift(-100, -60), shift(-108.5, -53)]
    noise = np.random.default_rng(1).normal(5, 2, SIZE[::-1])
    dusk = 40 * (shot(cameras[1]).raster().pixels / 255) ** 2 + noise
    sources = [shot(cameras[0]), Loaded(dusk.clip(0).astype(np.uint8))]
    assert worst_error(aligned(Features(), sources)[1], cameras) < 0.5


def test_a_stranger_that_comes_first_with_the_same_caption_is_set_aside():
    cameras = [shift(-100, -60), shift(-103, -58)]
    sources = [shot(cameras[0], seed=1, caption=True), *(shot(c, caption=True) for c in cameras)]
    aligner = Features()
    stranger, *views = found = [aligner.locate(each, Hints())[0] for each in sources]
    reference = aligner.reference(found, None)
    assert worst_error([aligner.place(each, reference) for each in views], cameras) < 0.2
    with pytest.raises(Unusable, match="does not match"):
        aligner.place(stranger, reference)
    assert pickle.dumps(reference) == pickle.dumps(aligner.reference(found, None))


@pytest.mark.parametrize(("shape", "reason"), [((200, 200), "blank"), ((4, 900), "too small")])
def test_nothing_to_match(shape, reason):
    with pytest.raises(Unusable, match=reason):
        Features().locate(Loaded(np.zeros(shape, np.uint8)), Hints())


def test_noise_earns_no_freer_motion():
    random = np.random.default_rng(0)
    points = random.uniform(0, 400, (200, 2))
    noise = random.normal(0, 0.3, points.shape)
    assert np.array_equal(simplest(points, points + 5 + noise, "auto", 1)[:, :2], np.eye(3, 2))
    turned = simplest(points, moved(rotation(3), points) + noise, "auto", 1)
    assert np.linalg.det(turned) == pytest.approx(1, abs=1e-9)
    assert turned[:2, :2] == pytest.approx(rotation(3)[:2, :2], abs=1e-3)


def test_no_camera_mirrors_or_flattens():
    assert plausible(rotation(170) @ scale(2), SIZE)
    assert not plausible(scale(-1, 1), SIZE)
    assert not plausible(scale(1, 0.05), SIZE)


@needs_data
def test_the_boat_agrees_with_the_published_matrix():
    folder = DATA / "homography-boat"
    _, (first, last) = aligned(Features(), [opened(folder / f"img{n}.pgm") for n in (1, 5)])
    grid = np.mgrid[0:850:40, 0:680:40].T
    found = moved(np.linalg.inv(last.matrix) @ first.matrix, grid)
    assert np.linalg.norm(found - moved(np.loadtxt(folder / "H1to5p"), grid), axis=-1).mean() < 1


@needs_data
def test_winter_fog_and_summer_join():
    files = sorted((DATA / "webcam-forest-year").glob("*.jpg"))
    sources = [opened(files[index]) for index in (0, 4, 7, 9, 14)]
    for placement in aligned(Features(), sources)[1]:
        drift = moved(placement.matrix, corners((432, 320))) * (432, 320) - corners((432, 320))
        assert np.abs(drift).max() < 15  # the camera is fixed, but creeps
