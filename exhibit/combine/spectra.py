"""Power spectra as sums. They are made only for works that show them, and never for visitors."""

from collections.abc import Callable
from functools import partial

import numpy as np

from exhibit.combine.sums import Sums, Term
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.measure.spectrum import FLOOR, LOCAL_SIDE, local_powers, whole_power

MOST_PLACES = 12  # along each side of a canvas
_WHITE = 2**40  # fine enough for the faintest power, with room in 64 bits for 16 million images


def moment_name(grid: int | None) -> str:
    return f"spectra-{grid}" if grid else "spectrum"


def mean_spectra(sums: Sums, grid: int | None) -> Array:
    """Shaped (row, column, y, x)."""
    mean = sums.mean(np.float64) + FLOOR
    return mean.reshape(grid, grid, LOCAL_SIDE, LOCAL_SIDE) if grid else mean[None, None]


def _term(layer: Layer, grid: int | None) -> Term:
    powers = local_powers(layer, grid).reshape(-1, LOCAL_SIDE) if grid else whole_power(layer)
    return Term(Layer(np.rint(powers * float(_WHITE)).astype(np.uint64)), _WHITE)


SPECTRA: dict[str, Callable[[Layer], Term]] = {
    moment_name(grid): partial(_term, grid=grid) for grid in (None, *range(2, MOST_PLACES + 1))
}
