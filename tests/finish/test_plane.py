import numpy as np
import pytest

from exhibit.core.geometry import Region
from exhibit.core.picture import Plane


@pytest.mark.parametrize("side", [60, 85, 137, 1000])
def test_a_slope_stays_straight_at_any_size(side):
    slope = Plane(np.tile(np.arange(100, dtype=np.float32), (100, 1)))
    drawn = slope.draw(Region.whole((side, side)))[side // 2]
    expected = (np.arange(side) + 0.5) * 100 / side - 0.5
    np.testing.assert_allclose(
        drawn[side // 10 : -side // 10], expected[side // 10 : -side // 10], atol=0.003
    )
