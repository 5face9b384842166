"""How the groups overlap, and whether their sums could be subtracted down to a few people."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from exhibit.core.geometry import Array
from exhibit.studio.visitors.ledger import Ledger, Place

Stretch = tuple[str, str, int, int]
"""A recipe, a label, and the start and end of some of that group's arrivals."""

_ROUNDING = 1e-6
_SEARCHED = 20_000  # sets of visitors; if that settles nothing, the groups are taken to be unsafe


class Overlap(Counter[frozenset[Place]]):
    """How many visitors are in each combination of parts, a part being named by its start."""

    def settled(self, ledger: Ledger) -> "Overlap":
        """Follows the ledger's parts as they merge and leave, so that it stays small."""
        starts: dict[Place, Place | None] = {}
        for text, label, position in frozenset[Place]().union(*self):
            group = ledger[text].groups.get(label) if text in ledger else None
            holding = (p for p in (group.parts if group else ()) if p.start <= position < p.end)
            starts[text, label, position] = next(((text, label, p.start) for p in holding), None)
        settled = Overlap()
        for places, count in self.items():
            if present := frozenset(filter(None, map(starts.get, places))):
                settled[present] += count
        return settled

    def hides(self, stretches: Sequence[Stretch], least: int) -> bool:
        """True only if no weighted sum of these groups comes to fewer than `least` visitors."""
        groups = {(text, label): (n, *ends) for n, (text, label, *ends) in enumerate(stretches)}
        members = np.zeros((len(self), len(stretches)))
        for row, places in zip(members, self, strict=True):
            for text, label, position in places:
                column, start, end = groups.get((text, label), (0, 0, 0))
                row[column] += start <= position < end
        cells, kinds = np.unique(members, axis=0, return_inverse=True)
        counts = np.bincount(kinds.ravel(), list(self.values()), len(cells)).astype(int)
        return not _singles_out(cells, counts, least - 1)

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


def _singles_out(cells: Array, counts: Array, most: int) -> bool:
    """Whether some combination of the columns is 0 on all but `most` visitors or fewer.

    That is so where their block of the hat matrix (Hoaglin and Welsch, 1978) has an eigenvalue of
    1. Their leverages must then add up to 1, which rules out nearly every set unseen.
    """
    weighted = cells * np.sqrt(counts)[:, None]
    axes, strengths, _ = np.linalg.svd(weighted, full_matrices=False)
    rows, counts = axes[counts <= most][:, strengths > _ROUNDING], counts[counts <= most]
    leverages = (rows**2).sum(axis=1)
    order = np.argsort(-leverages / counts)
    rows, counts, leverages = rows[order], counts[order], leverages[order]

    open_sets: list[list[int]] = [[]]
    for _ in range(_SEARCHED):
        if not open_sets:
            return False
        chosen = open_sets.pop()
        room, lacking = most - counts[chosen].sum(), 1 - _ROUNDING - leverages[chosen].sum()
        if lacking <= 0 and np.linalg.norm(rows[chosen], 2) > 1 - _ROUNDING:
            return True
        promising = (counts <= room) & (room * leverages / counts >= lacking)
        promising[: chosen[-1] + 1 if chosen else 0] = False
        open_sets += [[*chosen, cell] for cell in np.flatnonzero(promising)[::-1]]
    return True
