import numpy as np
import pytest

import exhibit
from tests.scenery import saved


@pytest.fixture
def drawn(tmp_path):
    """Red rises with `a` and green with `b`, whose steps are far from even."""
    places = [(a, b) for a in range(6) for b in range(4)]
    colours = {f"{a}{b}": np.full((8, 8, 3), (255, 80 * b, 50 * a), np.uint8) for a, b in places}
    lines = [f"{a}{b}.png,{a},{10**b},{'low' if b < 2 else 'top'}\n" for a, b in places]
    (saved(tmp_path, colours) / "table.csv").write_text("".join(["file,a,b,word\n", *lines]))

    def draw(work=None, **options):
        series = {"images": tmp_path, "metadata": tmp_path / "table.csv"}
        work = {"layout": {"map": options}} | (work or {})
        show = exhibit.make_show({"series": {"s": series}, "works": {"w": work}})
        with exhibit.Studio(show, (400, 400)) as studio:
            (composite,) = studio.composites()
        return composite

    return draw


def counts(composite):
    return {group.name: group.count for _, group in composite.origins}


def test_each_place_shows_the_mean_of_its_own_images(drawn):
    composite = drawn(x="a", y="b", columns=3, rows=2, overlap=0)
    pixels = composite.pixels().astype(int)
    middles = {}
    for red in 25, 125, 225:
        for green in 40, 200:
            ys, xs = np.nonzero(np.abs(pixels - (red, green, 255)).max(axis=2) <= 1)
            middles[red, green] = xs.mean(), ys.mean()
    assert middles[25, 40][0] < middles[125, 40][0] < middles[225, 40][0]
    assert middles[25, 200][1] < middles[25, 40][1]
    assert composite.count == 24


def test_overlap_reaches_into_numbers_but_not_into_words(drawn):
    found = counts(drawn(x="a", y="word", columns=2, overlap=0.3))
    assert found == dict.fromkeys(
        ["1 by low (1, 1)", "4 by low (2, 1)", "1 by top (1, 2)", "4 by top (2, 2)"], 8
    )


def test_places_with_no_images_stay_empty(drawn):
    assert len(counts(drawn(x="a", y="a", columns=3, rows=3, overlap=0))) == 3


def test_a_bare_map_is_of_openness_and_naturalness(drawn):
    assert drawn().count == 24


def test_a_map_makes_its_own_groups(drawn):
    with pytest.raises(exhibit.Mistake, match="its own groups"):
        drawn({"by": "word"})
