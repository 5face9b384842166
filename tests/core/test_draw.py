import cv2
import numpy as np
import pytest

from exhibit.core import coverage, grid
from exhibit.core.draw import draw, remapped
from exhibit.core.geometry import Region, moved, rotation, scale, shift, to_canvas
from exhibit.core.pixels import Loaded
from exhibit.core.placement import Placement, Spline

ANCHORS = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [0.5, 0.5]])
BEND = Spline(ANCHORS, np.vstack([ANCHORS[:4], [0.54, 0.47]]), 1)
MATRIX = shift(0.2, 0.1) @ rotation(8) @ scale(0.7) @ to_canvas((250, 250))


def coordinates():
    """An image whose red is its x, and whose green is its y."""
    xs, ys = np.meshgrid(np.arange(250), np.arange(250))
    return Loaded(np.dstack([xs, ys, xs]).astype(np.uint8))


@pytest.mark.parametrize("bend", [None, BEND])
@pytest.mark.parametrize("side", [100, 700])
def test_each_point_lands_where_its_placement_says(bend, side):
    placement, points = Placement(MATRIX, bend), np.array([[30, 40], [125, 125], [220, 190]])
    layer = draw(coordinates(), placement, Region.whole((side, side)))
    columns, rows = (placement.carry(points) * side).astype(int).T
    assert np.abs(layer.pixels[rows, columns, :2] - points).max() <= 1 + 200 / side
    assert layer.weight[rows, columns].min() == 255 and layer.weight[0, 0] == 0


@pytest.mark.parametrize("bend", [None, BEND])
def test_bands_leave_no_seams(bend, monkeypatch):
    given = coordinates(), Placement(MATRIX, bend, feather=0.05), Region.whole((500, 480))
    whole = draw(*given)
    for module in (grid, coverage):
        monkeypatch.setattr(module, "BAND_PIXELS", 18_500)
    banded = draw(*given)
    assert np.abs(banded.pixels.astype(int) - whole.pixels).max() <= 1
    assert np.abs(banded.weight.astype(int) - whole.weight).max() <= 1


@pytest.mark.parametrize("degrees", [0, 0.5, 8, 90, 135, 268])
@pytest.mark.parametrize("feather", [0, 0.1])
def test_coverage_rises_with_the_distance_from_the_nearest_edge(degrees, feather):
    onto = shift(150.3, 140.6) @ rotation(degrees) @ shift(-125, -125)
    placement = Placement(to_canvas((280, 300)) @ onto, feather=feather)
    weight = draw(coordinates(), placement, Region.whole((280, 300))).weight
    shown = moved(np.linalg.inv(onto), np.mgrid[:280, :300].T)
    depth = (125 - np.abs(shown - 124.5)).min(axis=-1)
    assert np.abs(weight - 255 * np.clip((depth + 0.5) / (300 * feather + 1), 0, 1)).max() < 0.6


@pytest.mark.parametrize("side", [140, 230, 600])
def test_a_plain_change_of_size_samples_as_any_other_warp_does(side):
    pixels = cv2.resize(np.random.default_rng(0).integers(0, 256, (50, 50), np.uint8), (250, 250))
    plain, nudged = (
        draw(Loaded(pixels), Placement(each @ to_canvas((250, 250))), Region.whole((side, side)))
        for each in (np.eye(3), shift(1e-7, 0))
    )
    assert np.abs(plain.pixels.astype(int) - nudged.pixels).max() <= 2


@pytest.mark.parametrize("bend", [None, Spline(ANCHORS, ANCHORS, 1)])
@pytest.mark.parametrize("upright", [False, True])
def test_a_source_longer_than_opencv_can_warp(bend, upright):
    ramp = np.tile(np.arange(40_000, dtype=np.uint16), (6, 1))
    source = Loaded(ramp.T.copy() if upright else ramp)
    canvas = (4, 30_000) if upright else (30_000, 4)
    layer = draw(source, Placement(to_canvas(source.size), bend), Region.whole(canvas))
    along = layer.pixels[:, 1] if upright else layer.pixels[1]
    assert np.abs(along - np.linspace(0, 39_999, 30_000)).max() < 1.5


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_paper_is_divided_out_and_what_is_not_paper_turns_white(dtype):
    white = np.iinfo(dtype).max
    pixels = np.tile(np.repeat([100, 200, 0], 30) * (white // 255), (10, 1)).astype(dtype)
    paper = cv2.imencode(".png", np.uint8([[200] * 6 + [0] * 3]))[1].tobytes()
    layer = draw(
        Loaded(pixels), Placement(to_canvas((90, 10)), paper=paper), Region.whole((90, 10))
    )
    assert layer.pixels[5, [15, 45, 75]] / white == pytest.approx([0.5, 1, 1], abs=0.004)


def test_the_nearest_pixel_is_the_nearest_in_colour_too():
    found = remapped(coordinates().raster().pixels, np.float32([[[1.7, 3.2]]]), cv2.INTER_NEAREST)
    assert found[0, 0, :2].tolist() == [2, 3]
