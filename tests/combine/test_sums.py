import pickle
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exhibit.combine.moments import MOMENTS, Totals, terms_of
from exhibit.combine.spectra import moment_name
from exhibit.core.draw import Layer
from tests.combine.layered import noise

BY_PIXEL = ("value", "square", "light")


@st.composite
def layers(draw):
    seed, depth = draw(st.integers(0, 999)), draw(st.sampled_from([np.uint8, np.uint16]))
    pixels = noise(1, draw(st.sampled_from([(7, 4), (7, 4, 3)])), depth, seed)[0]
    return Layer(pixels, noise(1, (7, 4), seed=seed + 1)[0] if draw(st.booleans()) else None)


def landmarks(layer):
    return layer.pixels.ravel()[:6].reshape(3, 2) / 777


def summed(some, moments=BY_PIXEL):
    totals = Totals()
    for layer in some:
        totals.add(terms_of(layer, moments), landmarks(layer))
    return totals


def merged_in_a_tree(some, moments, random):
    """Of any shape, with each part sent as it would be from another process."""
    if len(some) == 1 or random.random() < 0.3:
        return summed(some, moments)
    cut = random.randrange(1, len(some))
    parts = (merged_in_a_tree(part, moments, random) for part in (some[:cut], some[cut:]))
    return Totals.of(pickle.loads(pickle.dumps(part)) for part in parts)


@pytest.mark.parametrize("moment", [*MOMENTS, moment_name(None), moment_name(2)])
@settings(max_examples=15)
@given(st.lists(layers(), min_size=2, max_size=7), st.randoms(), st.integers(1, 30))
def test_order_chunks_and_bands_never_change_a_sum(moment, some, random, band):
    moments = {"value", moment}
    expected = summed(some, moments)
    random.shuffle(some)
    with patch("exhibit.combine.bands.BAND_PIXELS", band):
        banded = summed(some[:1], moments).copied(np.zeros)
        for layer in some[1:]:
            banded.add_in_bands(layer, moments, landmarks(layer), np.zeros)
    for totals in (banded, merged_in_a_tree(some, moments, random)):
        assert totals[moment].count == len(some)
        assert np.array_equal(totals[moment].mean(np.float64), expected[moment].mean(np.float64))
        assert np.array_equal(totals["value"].mean_shape(), expected["value"].mean_shape())


@given(st.lists(layers(), min_size=1, max_size=9))
def test_the_mean_is_weighted_by_coverage(some):
    values = [np.atleast_3d(each.pixels) / np.iinfo(each.pixels.dtype).max for each in some]
    weights = [np.atleast_3d(255 if each.weight is None else each.weight) / 255 for each in some]
    total = sum(value * weight for value, weight in zip(values, weights, strict=True))
    expected = total / np.maximum(sum(weights), 1e-9)
    assert np.allclose(np.atleast_3d(summed(some)["value"].mean()), expected, atol=1e-5)


def test_sums_widen_before_they_overflow():
    white = Layer(np.full((2, 3), 255, np.uint8))
    totals = summed([white])
    for _ in range(30):
        totals = Totals.of([totals, totals])
    assert totals["value"].count == 2**30
    assert all(np.allclose(totals[moment].mean(), 1) for moment in BY_PIXEL)
