import numpy as np
import pytest

from exhibit.core.geometry import Region
from exhibit.core.placement import Spline
from exhibit.core.plane import Plane


@pytest.mark.parametrize("side", [60, 85, 137, 1000])
def test_a_slope_stays_straight_at_any_size(side):
    slope = Plane(np.tile(np.arange(100, dtype=np.float32), (100, 1)))
    drawn = slope.draw(Region.whole((side, side)))[side // 2]
    expected = (np.arange(side) + 0.5) * 100 / side - 0.5
    np.testing.assert_allclose(
        drawn[side // 10 : -side // 10], expected[side // 10 : -side // 10], atol=0.003
    )


def waves(xs, ys):
    return (np.sin(40 * xs) * np.cos(31 * ys)).astype(np.float32)


@pytest.mark.parametrize("canvas", [(90, 110), (143, 175), (700, 856)])
@pytest.mark.parametrize("step", [0, 0.013])
def test_it_follows_a_smooth_function_through_a_bend(canvas, step):
    anchors = np.array([[0, 0], [1, 0], [0, 1], [1, 1.0]])
    bend = Spline(anchors, anchors + step, 9 / 11) if step else None
    plane = Plane(waves(*np.meshgrid(*Region.whole((90, 110)).axes())), bend)
    inside = Region(canvas, canvas[0] // 9, canvas[1] // 7, canvas[0] * 3 // 4, canvas[1] * 3 // 4)
    xs, ys = np.meshgrid(*inside.axes())
    np.testing.assert_allclose(plane.draw(inside), waves(xs + step, ys + step), atol=0.02)
