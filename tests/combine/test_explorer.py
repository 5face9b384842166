"""Brushes, pins and splits, on pictures built so that the answer is known."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import exhibit
from exhibit.combine.explorer.modes import region_modes
from exhibit.combine.explorer.outlook import Trail
from exhibit.combine.explorer.steps import Breadth, Drag, Line, Paint, Pin, Sharpen, Split
from exhibit.combine.explorer.weights import MOST_IMAGES, weighed
from exhibit.core.draw import Layer
from exhibit.studio.studio import Studio
from tests.explored import ORANGE, SIDE, scene, sheet_of, write_scenes

SKY = Paint(path=[(0.2, 0.15), (0.8, 0.15)], colour="#f08c2c")
DISC = 40.5 / SIDE, 64.5 / SIDE


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_scenes(tmp_path_factory.mktemp("scenes"), range(60))


@pytest.fixture(scope="module")
def explored(folder):
    return sheet_of(folder)


@pytest.fixture(scope="module")
def discs(tmp_path_factory):
    return sheet_of(write_scenes(tmp_path_factory.mktemp("discs"), range(1, 60, 2)))[0]


def share(outlook, chosen):
    weighting = outlook.weighting
    return np.average(chosen[weighting.members], weights=weighting.weights)


def drafted(outlook):
    return outlook.blend.draft().whole(SIDE).colour * 255


def test_a_colour_brings_forward_the_images_that_have_it(explored):
    sheet, numbers = explored
    outlook = Trail(sheet).at((SKY,))
    assert share(outlook, numbers % 3 == 0) > 0.99
    assert drafted(outlook)[10, 48] == pytest.approx(ORANGE, abs=5)


def test_a_line_finds_edges_that_run_with_it_and_not_across_it(explored):
    sheet, numbers = explored
    along = Line(path=[(0.89, 0.45), (0.89, 0.85)], radius=0.02)
    across = Line(path=[(0.8, 0.6), (0.98, 0.6)], radius=0.02)
    assert share(Trail(sheet).at((along,)), numbers % 4 == 0) > 0.95
    assert share(Trail(sheet).at((across,)), numbers % 4 == 0) < 0.3


def test_sharpening_offers_each_look_of_a_region(explored):
    sheet, numbers = explored
    trail, stroke = Trail(sheet), Sharpen(path=[(0.2, 0.12), (0.8, 0.12)])
    modes = range(1, len(trail.at((stroke,)).offers) + 1)
    shares = [share(trail.at((stroke.but(mode=n),)), numbers % 3 == 0) for n in modes]
    assert set(np.round(shares, 2)) == {0, 1}


def test_the_modes_of_a_region_are_those_that_were_planted():
    random = np.random.default_rng(0)
    labels = np.repeat(range(3), (30, 20, 10))
    rows = 20 * random.normal(size=(3, 40))[labels] + random.normal(size=(60, 40))
    found = region_modes(rows.astype(np.float32), 3)
    assert sorted(map(list, found)) == [list(np.flatnonzero(labels == n)) for n in range(3)]


def test_a_pin_gathers_a_wandering_thing(discs):
    def darkness(outlook):
        return (drafted(outlook)[45:85, 20:60, 0] < 40).sum()

    area = (scene(1)[30:, :, 0] < 40).sum()
    assert darkness(Trail(discs).at(())) < 0.3 * area
    assert darkness(Trail(discs).at((Pin(at=DISC),))) > 0.75 * area


def test_dragging_a_pin_takes_the_thing_with_it_and_never_folds(discs):
    def centre(*steps):
        outlook = Trail(discs).at(steps)
        return outlook, np.argwhere(drafted(outlook)[30:, :, 0] < 60).mean(axis=0)[::-1]

    _, before = centre(Pin(at=DISC))
    outlook, after = centre(Pin(at=DISC), Drag(pin=1, to=(DISC[0] + 0.25, DISC[1])))
    assert after - before == pytest.approx((0.25 * SIDE, 0), abs=2)
    along = np.linspace(0, 1, 50)
    assert (np.diff(along + outlook.drag.offsets(along, along)[..., 0]) > 0).all()


def test_a_split_by_colour_parts_the_skies(explored):
    sheet, numbers = explored
    modes = Trail(sheet).at((Split(count=2, likeness="colour"),)).modes
    assert [set(numbers[mode.pool] % 3 == 0) for mode in modes] == [{False}, {True}]


def test_breadth_lets_in_more_or_fewer(explored):
    trail = Trail(explored[0])
    counts = [len(trail.at((SKY, Breadth(times=n))).weighting.members) for n in (0.5, 1, 2, 100)]
    assert counts == sorted(set(counts)) and counts[-1] == 60


def test_the_picture_and_its_spread_agree_with_numpy(explored):
    sheet, numbers = explored
    outlook = Trail(sheet).at((SKY,))
    weights, images = outlook.weighting.weights, np.array([scene(n) for n in numbers])
    chosen = images[outlook.weighting.members] / 255
    mean = np.average(chosen, axis=0, weights=weights)
    spread = np.sqrt(np.average((chosen - mean) ** 2, axis=0, weights=weights).mean(axis=2))
    total = outlook.blend.developed((SIDE, SIDE), lambda row: Layer(images[row]))
    assert total[..., :3] == pytest.approx(mean, abs=1e-5)
    assert outlook.blend.spread() == pytest.approx(spread, abs=2e-3)


@given(
    st.lists(st.floats(-100, 100, width=32), min_size=12, max_size=60),
    st.integers(1, 70),
    st.integers(1, 12),
)
def test_no_weighting_amounts_to_fewer_than_the_least(costs, keep, least):
    weighting = weighed(np.arange(len(costs)), np.float32(costs), keep, least)
    for weights in (weighting.weights, weighting.heaviest(3, least).weights):
        assert weights.sum() ** 2 / (weights**2).sum() >= least - 1e-3
    assert (np.diff(np.float32(costs)[weighting.members]) >= 0).all()


def test_a_picture_holds_a_bounded_number_of_images():
    weighting = weighed(np.arange(5000), np.zeros(5000, np.float32), 5000)
    assert weighting.members.tolist() == list(range(MOST_IMAGES))
    assert weighting.effective == MOST_IMAGES


@pytest.mark.parametrize("count", [1, 2, 7])
def test_every_step_works_on_very_few_images(tmp_path, count):
    sheet, _ = sheet_of(write_scenes(tmp_path, range(count)))
    corner = [(0, 1)]
    steps = Split(count=9, mode=9), Sharpen(path=corner, mode=6), Line(path=corner * 2), SKY
    outlook = Trail(sheet).at((*steps, Pin(at=(1, 0)), Pin(at=(1, 0)), Drag(pin=2, to=(0, 1))))
    assert np.isfinite(drafted(outlook)).all()


def pictures(folder, method):
    show = exhibit.make_show({"series": {"s": str(folder)}, "works": {"w": {"method": method}}})
    with Studio(show, (SIDE, SIDE)) as studio:
        return {each.label: each.pixels().astype(int) for each in studio.composites()}


def test_a_view_that_ends_in_a_split_gives_a_picture_of_each_mode(folder):
    made = pictures(folder, {"view": [{"split": {"count": 2, "likeness": "colour"}}]})
    assert list(made) == ["1", "2"]
    assert made["2"][10, 48] == pytest.approx(ORANGE, abs=5)


def test_a_drag_needs_its_pin(folder):
    with pytest.raises(exhibit.Mistake, match="no earlier step sets pin 1"):
        pictures(folder, {"view": [{"drag": {"pin": 1, "to": [0.5, 0.5]}}]})


def test_outliers_are_the_images_that_fit_no_mode(tmp_path):
    write_scenes(tmp_path, range(40))
    strange = np.repeat(np.indices((SIDE, SIDE)).sum(axis=0)[..., None] // 6 % 2 * 255, 3, 2)
    cv2.imwrite(str(tmp_path / "strange.png"), strange.astype(np.uint8))
    made = pictures(tmp_path, {"outliers": 2})
    assert list(made) == ["1", "2"]
    assert np.abs(made["1"] - strange).max() <= 1
