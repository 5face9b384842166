import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from exhibit.combine.moments import Totals, terms_of
from exhibit.core.draw import Layer
from tests.combine.layered import noise

MOMENTS = ("value", "square", "light")


@st.composite
def layers(draw):
    seed, depth = draw(st.integers(0, 999)), draw(st.sampled_from([np.uint8, np.uint16]))
    pixels = noise(1, draw(st.sampled_from([(3, 4), (3, 4, 3)])), depth, seed)[0]
    return Layer(pixels, noise(1, (3, 4), seed=seed + 1)[0] if draw(st.booleans()) else None)


def summed(some):
    totals = Totals()
    for layer in some:
        totals.add(terms_of(layer, MOMENTS))
    return totals


@given(st.lists(layers(), min_size=1, max_size=9), st.randoms(), st.integers(1, 4))
def test_order_and_chunks_never_change_a_sum(some, random, length):
    expected = summed(some)
    random.shuffle(some)
    chunked = Totals.of(summed(some[at : at + length]) for at in range(0, len(some), length))
    banded = Totals()
    for layer in some:
        banded.add_in_bands(layer, MOMENTS, None, np.zeros)
    for moment in MOMENTS:
        assert np.array_equal(chunked[moment].mean(), expected[moment].mean())
        assert np.array_equal(banded[moment].mean(), expected[moment].mean())


@given(st.lists(layers(), min_size=1, max_size=9))
def test_the_mean_is_weighted_by_coverage(some):
    values = [np.atleast_3d(each.pixels) / np.iinfo(each.pixels.dtype).max for each in some]
    weights = [np.atleast_3d(255 if each.weight is None else each.weight) / 255 for each in some]
    total = sum(value * weight for value, weight in zip(values, weights, strict=True))
    expected = total / np.maximum(sum(weights), 1e-9)
    assert np.allclose(np.atleast_3d(summed(some)["value"].mean()), expected, atol=1e-5)


def test_sums_widen_before_they_overflow():
    white = Layer(np.full((1, 1), 255, np.uint8))
    totals = summed([white])
    for _ in range(30):
        totals = Totals.of([totals, totals])
    assert totals["value"].count == 2**30
    assert all(abs(totals[moment].mean() - 1) < 1e-6 for moment in MOMENTS)
