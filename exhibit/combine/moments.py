"""What can be summed besides the pixels themselves. A method or finish names those it needs."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

import numpy as np

from exhibit.combine.bands import Blank
from exhibit.combine.spectra import SPECTRA
from exhibit.combine.sums import Sums, Term
from exhibit.combine.tables import looked_up
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import to_linear
from exhibit.measure.detail import detail


def _square(layer: Layer) -> Term:
    white = int(np.iinfo(layer.pixels.dtype).max) ** 2
    squares = np.square(layer.pixels, dtype=np.min_scalar_type(white))
    return Term(Layer(squares, layer.weight), white)


def _light(layer: Layer) -> Term:
    return Term(Layer(looked_up(layer.pixels, _light_table(layer.pixels.dtype)), layer.weight))


@cache
def _light_table(depth: np.dtype) -> Array:
    return np.rint(65535 * to_linear(np.linspace(0, 1, 256**depth.itemsize))).astype(np.uint16)


MOMENTS: dict[str, Callable[[Layer], Term]] = {
    "value": Term,
    "square": _square,
    "light": _light,
    "detail": lambda layer: Term(detail(layer)),
}

_TERMS = MOMENTS | SPECTRA

_OF_THE_WHOLE = {"detail", *SPECTRA}
"""Small maps, which cannot be made a band at a time."""


def terms_of(layer: Layer, moments: Iterable[str]) -> dict[str, Term]:
    return {moment: _TERMS[moment](layer) for moment in moments}


class Totals(dict[str, Sums]):
    """The sums of one set of members, by moment. `value` is always among them."""

    def add(self, terms: Mapping[str, Term], shape: Array | None = None) -> None:
        for moment, term in terms.items():
            self.setdefault(moment, Sums()).add(term, shape if moment == "value" else None)

    def add_in_bands(
        self, layer: Layer, moments: Iterable[str], shape: Array | None, blank: Blank
    ) -> None:
        for moment in moments:
            sums, term_of = self.setdefault(moment, Sums()), _TERMS[moment]
            if moment in _OF_THE_WHOLE:
                sums.add(term_of(layer))
            else:
                sums.add_in_bands(layer, term_of, shape if moment == "value" else None, blank)

    def copied(self, blank: Blank) -> "Totals":
        return Totals({moment: sums.copied(blank) for moment, sums in self.items()})

    def merge(self, other: "Totals") -> None:
        for moment, sums in other.items():
            self.setdefault(moment, Sums()).merge(sums)

    @classmethod
    def of(cls, parts: Iterable["Totals"]) -> "Totals":
        totals = cls()
        for part in parts:
            totals.merge(part)
        return totals
