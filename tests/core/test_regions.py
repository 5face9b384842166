import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exhibit.core.draw import draw
from exhibit.core.geometry import (
    Region,
    affine,
    moved,
    rotation,
    scale,
    shift,
    similarity,
    to_canvas,
)
from exhibit.core.pixels import Loaded, Turned, orienting
from exhibit.core.placement import Placement, Spline

CANVAS = (120, 90)
RANDOM = np.random.default_rng(0)
PIXELS = cv2.resize(RANDOM.integers(0, 256, (20, 25, 3), np.uint8), (200, 160))
ALPHA = cv2.resize(RANDOM.integers(0, 256, (4, 5), np.uint8), (200, 160))
ANCHORS = RANDOM.uniform(0.1, 0.9, (8, 2))
BEND = Spline(ANCHORS, ANCHORS + RANDOM.uniform(-0.02, 0.02, (8, 2)), 4 / 3)


@st.composite
def regions(draw):
    x, y = (draw(st.integers(0, side - 1)) for side in CANVAS)
    width, height = draw(st.integers(1, CANVAS[0] - x)), draw(st.integers(1, CANVAS[1] - y))
    return Region(CANVAS, x, y, width, height)


@st.composite
def placements(draw):
    tilt = np.eye(3)
    tilt[2, 0] = draw(st.sampled_from([0, 0.001]))
    turn = rotation(draw(st.floats(-180, 180))) @ scale(draw(st.floats(0.2, 3)))
    return Placement(
        to_canvas(CANVAS) @ shift(60, 45) @ turn @ tilt @ shift(-100, -80),
        bend=draw(st.sampled_from([None, BEND])),
        feather=draw(st.sampled_from([0, 0.1])),
    )


def planes(layer):
    weight = np.full(layer.pixels.shape[:2], 255) if layer.weight is None else layer.weight
    return np.dstack([layer.pixels * (weight[..., None] / 255), weight])


@given(placements(), regions(), st.booleans())
def test_any_region_equals_that_part_of_the_whole(placement, region, has_alpha):
    source = Loaded(PIXELS, ALPHA if has_alpha else None)
    whole = planes(draw(source, placement, Region.whole(CANVAS)))
    part = whole[region.y : region.y + region.height, region.x : region.x + region.width]
    assert np.abs(planes(draw(source, placement, region)) - part).max() <= 3


@given(
    st.sampled_from([0, 90, 180, 270]), st.integers(0, 3), st.integers(40, 61), st.integers(40, 61)
)
def test_a_reduced_turned_raster_leads_back_to_its_source(degrees, halvings, width, height):
    y, x = np.mgrid[:height, :width]
    ramp = np.dstack([x, y, x]).astype(np.uint16) * 1000
    raster = Turned(Loaded(ramp), degrees).halvings(halvings)
    upright = np.rot90(ramp, -degrees // 90)[..., :2].astype(np.float32)
    centre = moved(raster.to_source, [2, 3])
    expected = [
        cv2.getRectSubPix(upright[..., n].copy(), (1, 1), tuple(centre))[0, 0] for n in (0, 1)
    ]
    assert raster.pixels[3, 2, :2].tolist() == pytest.approx(expected, abs=2)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_orienting_matrix_follows_the_pixels(orientation):
    turned = Loaded(PIXELS).raster().oriented(orientation, (200, 160)).pixels
    x, y = moved(orienting(orientation, (200, 160)), [30, 7]).astype(int)
    assert (turned[y, x] == PIXELS[7, 30]).all()


def test_a_view_lays_transparency_on_white():
    view = Loaded(np.zeros((40, 80), np.uint16), np.full((40, 80), 51, np.uint8)).view(30)
    assert view.pixels.shape == (15, 30)
    assert (view.pixels == 204).all()


@given(st.floats(-180, 180), st.floats(0.1, 10))
def test_a_similarity_is_recovered(degrees, zoom):
    matrix = shift(3, -4) @ rotation(degrees) @ scale(zoom)
    assert similarity(ANCHORS, moved(matrix, ANCHORS)) == pytest.approx(matrix, abs=1e-9)


def test_a_bend_carries_each_origin_to_its_anchor():
    assert Placement(np.eye(3), BEND).carry(BEND.origins) == pytest.approx(ANCHORS, abs=1e-4)


def test_an_affine_matrix_is_recovered():
    matrix = shift(3, -4) @ rotation(20) @ scale(2, -0.5)
    assert affine(ANCHORS, moved(matrix, ANCHORS)) == pytest.approx(matrix, abs=1e-9)
