import pickle

import cv2
import numpy as np
import pytest

from exhibit.align.aligner import Hints
from exhibit.align.congeal import Congeal
from exhibit.align.congeal.edges import thumbnail_of
from exhibit.align.fit import Fit
from exhibit.core.errors import Unusable
from exhibit.core.geometry import moved, rotation, scale, shift
from exhibit.core.pixels import Loaded
from tests.support import DATA, aligned, needs_data, opened, plain_mean

CART = np.array([[-35, -8], [-15, -8], [-8, -26], [20, -26], [35, -4], [35, 12], [-35, 12]])


def cart(seed):
    """A cart of any tone, on its own ground, between white borders that stay where they are."""
    random = np.random.default_rng(seed)
    pose = shift(*random.uniform(-12, 12, 2) + np.array([80, 60]))
    pose = pose @ rotation(random.uniform(-6, 6)) @ scale(random.uniform(0.8, 1.2))
    pixels = cv2.resize(random.uniform(105, 150, (12, 16)), (160, 120)).astype(np.uint8)
    outline = moved(pose, CART)
    cv2.fillPoly(pixels, [outline.round().astype(np.int32)], int(random.choice([50, 210])))
    for wheel in moved(pose, [[-20, 14], [20, 14]]):
        cv2.circle(pixels, wheel.round().astype(int), round(8 * pose[0, 0]), 10, -1)
    pixels[:, :14] = pixels[:, -14:] = 255
    return Loaded(pixels), outline


def landed(placements, outlines):
    return np.array([p.carry(o) for p, o in zip(placements, outlines, strict=True)]) * (160, 120)


@pytest.mark.parametrize("bend", [0, 0.04])
def test_carts_and_newcomers_come_together_without_drifting_or_shrinking(bend):
    sources, outlines = zip(*map(cart, range(20)), strict=True)
    aligner = Congeal(bend=bend)
    found = [aligner.locate(source, Hints())[0] for source in sources]
    reference = aligner.reference(found[:16], None)
    after = landed([aligner.place(each, reference) for each in found], outlines)
    before = landed(aligned(Fit(), sources)[1], outlines)
    assert before.std(axis=0).mean() > 6
    assert after.std(axis=0).mean() < 1.2
    assert np.abs(after.mean(axis=0) - before[:16].mean(axis=0)).max() < 2.5


def test_the_same_sample_gives_the_same_reference():
    found = [Congeal().locate(cart(seed)[0], Hints())[0] for seed in range(3)]
    assert len({pickle.dumps(Congeal().reference(found, 1.0)) for _ in range(2)}) == 1


@pytest.mark.parametrize("shape", [(120, 160), (3, 2), (2, 900)])
def test_a_single_picture_stays_where_it_is(shape):
    source = Loaded(np.random.default_rng(0).integers(0, 255, shape, np.uint8))
    (congealed,), (fitted,) = (aligned(each, [source])[1] for each in (Congeal(), Fit()))
    assert congealed.matrix == pytest.approx(fitted.matrix, abs=0.01)


def test_a_border_is_trimmed_but_a_plain_backdrop_is_not():
    assert thumbnail_of(cart(0)[0]).grey.max() < 255
    disc = cv2.circle(np.full((100, 100), 255, np.uint8), (50, 50), 30, 0, -1)
    assert thumbnail_of(Loaded(disc)).grey.shape == (100, 100)


def test_a_blank_picture_is_set_aside():
    with pytest.raises(Unusable, match="blank"):
        Congeal().locate(Loaded(np.full((50, 50), 200, np.uint8)), Hints())


@needs_data
def test_the_mean_watch_is_sharper():
    sources = [opened(path) for path in sorted((DATA / "objects-caltech/watch").iterdir())[:40]]

    def sharpness(aligner):
        mean = plain_mean(sources, aligned(aligner, sources, 1)[1], (100, 100)).mean(axis=2)
        return np.hypot(*np.gradient(cv2.GaussianBlur(mean, (0, 0), 1)))[20:80, 20:80].mean()

    assert sharpness(Congeal()) > 1.3 * sharpness(Fit())
