from itertools import combinations

import numpy as np
import pytest

from exhibit.core.picture import Plate
from exhibit.finish.lettering import Lettering
from exhibit.stage.slides import Screen
from tests.stage.tiles import box, overlap


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920), (320, 240)])
@pytest.mark.parametrize("aspect", [0.8, 1, 16 / 9, 4])
@pytest.mark.parametrize("caption", ["", "560 members", "a very long caption " * 12])
def test_a_slide_fits_its_screen_and_the_caption_keeps_off_the_picture(size, aspect, caption):
    plate = Plate(np.full((45, round(45 * aspect)), 0.5, np.float32))
    tiles = Screen(size, Lettering((0, 0, 0))).picture_slide(plate, caption).tiles
    assert len(tiles) == 1 + bool(caption)
    for left, top, right, bottom in map(box, tiles):
        assert 0 <= left < right <= size[0] and 0 <= top < bottom <= size[1]
    assert not any(overlap(*pair) for pair in combinations(tiles, 2))
    height, width = tiles[0].pixels.shape[:2]
    assert width / height == pytest.approx(aspect, rel=0.02)
    assert caption or width == size[0] or height == size[1]
