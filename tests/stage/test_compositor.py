import cv2
import numpy as np
import pytest

from exhibit.stage import blending
from exhibit.stage.compositor import Compositor
from exhibit.stage.playlist import Shot
from exhibit.stage.slides import Slide, Tile

SIZE, GROUND = (40, 30), (0, 0.2, 1)


def some_tiles(chance, most):
    return tuple(
        Tile(*chance.integers(0, 15, 2).tolist(), np.full((*size, 3), chance.integers(256), "u1"))
        for size in chance.integers(1, 16, (chance.integers(most + 1), 2))
    )


def pasted(tiles, frame):
    frame = frame.copy()
    for tile in tiles:
        tile.box.of(frame)[..., :3] = tile.pixels
    return frame


@pytest.mark.parametrize("seed", range(4))
def test_drawing_only_what_changes_equals_drawing_everything(seed):
    chance, compositor = np.random.default_rng(seed), Compositor(SIZE, GROUND)
    blank = compositor.frame.copy()
    screen, start, expected = blank.copy(), blank, blank
    shot, overlay = Shot(Slide()), ()
    for now in range(1, 400):
        if (event := chance.random()) < 0.2:
            start = pasted(shot.slide.tiles, blank) if shot.mix(now) == 1 else expected
            shot = Shot(Slide(some_tiles(chance, 3)), now, chance.integers(6))
        elif event < 0.3:
            shot = Shot(Slide(some_tiles(chance, 3)), shot.start, shot.fade)
        elif event < 0.4:
            overlay = some_tiles(chance, 1)
        for box in compositor.show(shot, now, overlay):
            box.of(screen)[:] = box.of(compositor.frame)
        mix, end = shot.mix(now), pasted(shot.slide.tiles, blank)
        expected = pasted(overlay, cv2.addWeighted(start, 1 - mix, end, mix, 0))
        assert np.array_equal(screen, compositor.frame)
        assert cv2.absdiff(screen, expected).max() <= 1  # ties round either way
        expected = screen.copy()


def test_a_blend_in_bands_is_the_same_blend(monkeypatch):
    monkeypatch.setattr(blending, "_WORTH_SHARING", 0)
    monkeypatch.setattr(blending, "_THREADS", 3)
    first, second, into = np.random.default_rng(0).integers(0, 256, (3, 10, 7, 4), np.uint8)
    blending.blend(first, second, 0.3, into)
    assert np.abs(into - (0.7 * first + 0.3 * second)).max() < 0.51
