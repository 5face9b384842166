import pytest

from exhibit.studio.canvas import MOST_PIXELS, working_canvas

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


def test_a_panorama_stays_within_what_can_be_warped():
    assert working_canvas((60_000, 3000), 3000)[0] < 2**15
