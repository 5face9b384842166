"""Non-negative factors under Kullback-Leibler divergence (Lee and Seung, 2001)."""

from collections.abc import Callable

import numpy as np

from exhibit.core.geometry import Array

_ROUNDS = 150
_STRIDE = 1.9  # any power of the update under 2 converges, and this halves the rounds
_AMOUNT_ROUNDS = 60
_TINY = 1e-9  # keeps quotients finite, and values clear of slow subnormal numbers


def factorised(
    rows: Array, count: int, seed: int, pause: Callable[[], None] = lambda: None
) -> tuple[Array, Array]:
    """Amounts and bases, whose product comes near the rows. `pause` is called at each round."""
    random, size = np.random.default_rng(seed), np.sqrt(rows.mean() / count) + _TINY
    amounts = (size * np.abs(random.normal(size=(len(rows), count)))).astype(rows.dtype)
    bases = (size * np.abs(random.normal(size=(count, rows.shape[1])))).astype(rows.dtype)
    for stride in [1, *[_STRIDE] * _ROUNDS, 1]:  # a plain step sets the overall brightness exactly
        pause()
        amounts = _improved(amounts, _ratios(rows, amounts, bases), bases, stride)
        bases = _improved(bases.T, _ratios(rows, amounts, bases).T, amounts.T, stride).T
    return amounts, bases


def amounts_of(rows: Array, bases: Array) -> Array:
    """How much of each basis there is in rows that it was not fitted to."""
    amounts = np.ones((len(rows), len(bases)), rows.dtype)
    for _ in range(_AMOUNT_ROUNDS):
        amounts = _improved(amounts, _ratios(rows, amounts, bases), bases)
    return amounts


def _ratios(rows: Array, amounts: Array, bases: Array) -> Array:
    product = amounts @ bases
    return np.divide(rows, product, out=product)


def _improved(factor: Array, ratios: Array, other: Array, stride: float = 1) -> Array:
    return np.maximum(factor * (ratios @ other.T / other.sum(axis=1)) ** stride, _TINY)
