import shutil

import numpy as np
import pytest

from exhibit import Studio
from exhibit.studio.collection.canvas import MOST_PIXELS, working_canvas
from tests.combine.layered import noise, save, scenes, show_of

PRINT = (11811, 14764)


@pytest.mark.parametrize(
    ("size", "detail"), [((1920, 1080), 1080), ((400, 500), 90), ((8000, 6000), 6000)]
)
def test_what_the_sources_can_fill_is_layered_as_asked(size, detail):
    assert working_canvas(size, detail) == size


@pytest.mark.parametrize("detail", [275, 1700, 7200, 30_000])
def test_a_print_keeps_its_sources_detail_within_a_bound(detail):
    width, height = working_canvas(PRINT, detail)
    assert width / height == pytest.approx(0.8, abs=0.002)
    assert min(detail, 7900) <= height <= max(1200, 3 * detail) and width * height <= MOST_PIXELS


def test_frames_on_one_grid_are_summed_on_it():
    assert working_canvas((7200, 5400), 960.0001, is_uniform=True) == (1280, 960)
    assert working_canvas((640, 480), 960, is_uniform=True) == (640, 480)


def test_a_panorama_stays_within_what_can_be_warped():
    assert working_canvas((60_000, 3000), 3000)[0] < 2**15


ROW = {"row": {"by": "folder", "layout": {"row": {"labels": "no"}}}}


def laid_out(studio):
    (subject,) = studio.subjects("row")
    (composite,) = subject.develop()
    return composite.draw().colour, composite.origins[0][1].group().size


def test_means_in_a_layout_are_summed_small_and_look_the_same(tmp_path):
    for number, pixels in enumerate(noise(12, (15, 20, 3))):
        save(tmp_path / str(number % 6) / f"{number}.png", pixels.repeat(40, 0).repeat(40, 1))
    found = []
    for works in ROW, ROW | {"mean": {}}:
        with Studio(show_of(tmp_path, works), (800, 600)) as studio:
            studio.settle("all")
            found.append(laid_out(studio))
    assert [size for _, size in found] == [(200, 150), (800, 600)]
    assert np.abs(found[0][0] - found[1][0]).mean() < 2 / 255


def test_a_wall_follows_a_layout_that_changes_size(tmp_path):
    images, show = scenes(6, (640, 480)), show_of(tmp_path, ROW)
    with Studio(show, live=True, box=(640, 480)) as live:
        for count in (1, 6, 2):
            shutil.rmtree(tmp_path)
            for number in range(count):
                save(tmp_path / str(number) / "image.png", images[number])
            live.settle("all")
            with Studio(show, (640, 480)) as fresh:
                fresh.settle("all")
                assert np.array_equal(laid_out(live)[0], laid_out(fresh)[0])
