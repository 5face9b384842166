"""How the groups overlap, and whether their sums could be subtracted down to a few people."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from exhibit.studio.visitors.ledger import Ledger, Place

Stretch = tuple[str, str, int, int]
"""A recipe, a label, and the start and end of some of that group's arrivals."""

_ROUNDING = 1e-6


class Overlap(Counter[frozenset[Place]]):
    """How many visitors are in each combination of parts, a part being named by its start."""

    def settled(self, ledger: Ledger) -> "Overlap":
        """Follows the ledger's parts as they merge and leave, so that it stays small."""
        starts: dict[Place, Place | None] = {}
        for text, label, position in frozenset[Place]().union(*self):
            pile = ledger[text].piles.get(label) if text in ledger else None
            holding = (p for p in (pile.parts if pile else ()) if p.start <= position < p.end)
            starts[text, label, position] = next(((text, label, p.start) for p in holding), None)
        settled = Overlap()
        for places, count in self.items():
            if present := frozenset(filter(None, map(starts.get, places))):
                settled[present] += count
        return settled

    def hides(self, stretches: Sequence[Stretch], least: int) -> bool:
        """True only if no weighted sum of these groups comes down to fewer than `least` visitors.

        Visitors who could be singled out so have leverages (Hoaglin and Welsch, 1978) that add up
        to 1 or more. So it is enough that the greatest `least - 1` leverages add up to less.
        """
        groups = {(text, label): (n, *ends) for n, (text, label, *ends) in enumerate(stretches)}
        members = np.zeros((len(self), len(stretches)))
        for row, places in zip(members, self, strict=True):
            for text, label, position in places:
                column, start, end = groups.get((text, label), (0, 0, 0))
                row[column] += start <= position < end
        counts = np.array(list(self.values()))
        inverse = np.linalg.pinv((members.T * counts) @ members, 1e-10, hermitian=True)
        leverages = ((members @ inverse) * members).sum(axis=1)
        each = np.repeat(leverages, np.minimum(counts, least))
        return bool(np.sort(each)[1 - least :].sum() < 1 - _ROUNDING)

    def stored(self) -> dict[str, Any]:
        places = sorted(frozenset[Place]().union(*self))
        numbers = {place: number for number, place in enumerate(places)}
        cells = [[count, sorted(map(numbers.__getitem__, cell))] for cell, count in self.items()]
        return {"parts": places, "cells": cells}

    @classmethod
    def read(cls, stored: dict[str, Any] | None) -> "Overlap":
        if not stored:
            return cls()
        places = [tuple(place) for place in stored["parts"]]
        return cls({frozenset(places[n] for n in cell): count for count, cell in stored["cells"]})
