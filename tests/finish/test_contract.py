"""What every finish and every layout must do."""

import cv2
import numpy as np
import pytest

from exhibit.core.draw import Layer
from exhibit.core.geometry import Region
from exhibit.core.picture import Plate
from exhibit.core.units import fitted
from exhibit.finish import FINISHES
from exhibit.finish.equalize import Equalize
from exhibit.finish.layouts import LAYOUTS, Layout
from exhibit.finish.layouts.layout import Cell
from exhibit.finish.layouts.map import Place
from exhibit.finish.layouts.mount import Mount
from exhibit.finish.lettering import Lettering
from exhibit.finish.levels import Levels
from exhibit.measure.detail import detail
from tests.regions import check_regions

OPERATORS = [
    *(operator() for operator in (*FINISHES, *LAYOUTS)),
    Levels(channels="rgb"),
    Equalize(channels="rgb"),
    Equalize(scope="local"),
]
GROUPS = {
    "tree": ["1", "1.1", "1.2"],
    "map": [str(Place("low", "high", *at)) for at in ((2, 2), (1, 1), (3, 1))],
}
every_operator = pytest.mark.parametrize("operator", OPERATORS, ids=lambda each: each.keyword)


def scene():
    coarse = np.random.default_rng(1).uniform(0.3, 0.7, (9, 7, 3)).astype(np.float32)
    fine = np.random.default_rng(2).normal(0, 0.002, (200, 160, 1)).astype(np.float32)
    return cv2.resize(coarse, (160, 200), interpolation=cv2.INTER_CUBIC) + fine


def made(operator, colour, coverage=None):
    """The picture through a finish, as the mean of rougher members, or thrice in a layout."""
    plate = Plate(colour, coverage)
    if isinstance(operator, Layout):
        lettering = Lettering((0.5, 0.5, 0.5))
        names = GROUPS.get(operator.keyword, ["a", "b", "c"])
        cells = [Cell(name, plate.aspect, "A label") for name in names]
        return Mount(operator.plan(cells, lettering), [plate] * 3, lettering)
    rough = np.random.default_rng(3).integers(110, 146, colour.shape[:2], np.uint8)
    means = {"detail": detail(Layer(rough)).pixels.astype(np.float32) / 65535}
    return operator.apply([plate], [means])[0]


def first_picture(operator, picture, side):
    colour = picture.whole(side).colour
    if not isinstance(operator, Layout):
        return colour
    left, top, width, height = map(
        int, picture._plan.in_pixels(picture._plan.boxes[0], colour.shape[1::-1])
    )
    return colour[top + 1 : top + height - 1, left + 1 : left + width - 1]


@every_operator
def test_a_region_is_that_part_of_the_whole(operator, monkeypatch):
    """Reduced by area, reduced slightly, enlarged, and toned before it is enlarged."""
    monkeypatch.setattr("exhibit.core.picture._LEAST_TONED", 0)
    picture = made(operator, scene(), np.tri(200, 160, dtype=np.float32))
    check_regions(picture, (70, 150, 330, 800))


@pytest.mark.parametrize("operator", [each() for each in FINISHES], ids=lambda each: each.keyword)
def test_toning_before_enlarging_changes_nothing_that_shows(operator, monkeypatch):
    picture, tile = made(operator, scene()), Region((8000, 10_000), 3000, 4000, 300, 200)
    quickly = picture.draw(tile).colour
    monkeypatch.setattr("exhibit.core.picture._WORTH_ENLARGING", 100)
    assert np.abs(quickly - picture.draw(tile).colour).max() < 1 / 255


@every_operator
def test_two_sizes_look_the_same(operator):
    picture = made(operator, scene())
    small = picture.whole(400).colour
    reduced = cv2.resize(
        picture.whole(1200).colour, small.shape[1::-1], interpolation=cv2.INTER_AREA
    )
    assert np.abs(reduced - small).mean() < 1.5 / 255


@every_operator
def test_it_draws_on_a_canvas_beyond_opencvs_limit(operator):
    picture = made(operator, scene())
    canvas = fitted(picture.aspect, (60_000, 60_000))
    tile = picture.draw(Region(canvas, canvas[0] // 2, canvas[1] // 4, 64, 48)).colour
    preview = picture.whole(600).colour
    assert tile.shape == (48, 64, 3)
    assert np.abs(tile.mean() - preview[len(preview) // 4, preview.shape[1] // 2].mean()) < 0.1


@every_operator
def test_grey_stays_grey(operator):
    colour = first_picture(operator, made(operator, scene()[..., 0].copy()), 300)
    assert np.ptp(colour, axis=2).max() < 1e-4


@every_operator
@pytest.mark.parametrize("level", [0, 0.4, 1])
def test_flat_stays_flat(operator, level):
    picture = made(operator, np.full((50, 40, 3), level, np.float32))
    colour = first_picture(operator, picture, 100)
    assert colour.mean() == pytest.approx(level, abs=0.004)
    assert colour.std() < (0.02 if operator.keyword == "grain" else 0.001)


@every_operator
@pytest.mark.parametrize("shape", [(1, 1), (2, 37), (41, 2)])
def test_tiny_pictures(operator, shape):
    picture = made(operator, np.random.default_rng(0).random((*shape, 3), np.float32))
    for side in (1, 30):
        colour = picture.whole(side).colour
        assert colour.dtype == np.float32
        assert max(colour.shape[:2]) == side
        assert 0 <= colour.min() <= colour.max() <= 1


@every_operator
def test_the_same_twice_and_the_source_untouched(operator):
    colour, coverage = scene(), np.tri(200, 160, dtype=np.float32)
    first, second = (made(operator, colour, coverage).whole(200) for _ in range(2))
    assert np.array_equal(first.colour, second.colour)
    assert np.array_equal(colour, scene())
    assert isinstance(operator, Layout) or np.array_equal(first.coverage, coverage)


@every_operator
def test_every_option_is_described(operator):
    assert all(field.description for field in type(operator).model_fields.values())
