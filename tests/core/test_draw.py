import numpy as np
import pytest

from exhibit.core import draw as drawing
from exhibit.core.geometry import Region, rotation, scale, shift, to_canvas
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
    layer = drawing.draw(coordinates(), placement, Region.whole((side, side)))
    columns, rows = (placement.carry(points) * side).astype(int).T
    assert np.abs(layer.pixels[rows, columns, :2] - points).max() <= 1 + 200 / side
    assert layer.weight[rows, columns].min() == 255 and layer.weight[0, 0] == 0


@pytest.mark.parametrize("bend", [None, BEND])
def test_bands_leave_no_seams(bend, monkeypatch):
    given = coordinates(), Placement(MATRIX, bend, feather=0.05), Region.whole((500, 480))
    whole = drawing.draw(*given)
    monkeypatch.setattr(drawing, "_BAND_PIXELS", 18_500)
    banded = drawing.draw(*given)
    assert np.abs(banded.pixels.astype(int) - whole.pixels).max() <= 1
    assert np.abs(banded.weight.astype(int) - whole.weight).max() <= 1
