"""The modes of a region or of whole images, and the images that fit none."""

from dataclasses import dataclass

import numpy as np

from exhibit.combine.explorer.sheet import ContactSheet, Resemblance
from exhibit.combine.kmeans import Modes, excesses
from exhibit.core.geometry import Array

USUAL_MODES = 4  # that outliers are measured against

_FITTED_ON = 1000  # members
_AT_ONCE = 4000  # members compared together, to bound memory
_POWER_ROUNDS = 6
_LLOYD_ROUNDS = 4
_LEAST_MODE = 0.2  # of an even share; a smaller group is only outliers that resemble each other


def region_modes(rows: Array, count: int) -> list[Array]:
    """The rows of each mode.

    This is k-means started by bisection, not at random, so modes hold still as a stroke grows.
    """
    rows = rows - rows.mean(axis=0)
    labels = np.zeros(len(rows), int)
    spreads = [float(np.vdot(rows, rows))]
    while len(spreads) < count and max(spreads) > 1:
        widest = int(np.argmax(spreads))
        inside = np.flatnonzero(labels == widest)
        far = _far_side(rows[inside])
        labels[inside[far]] = len(spreads)
        spreads[widest] = _spread(rows[inside[~far]])
        spreads.append(_spread(rows[inside[far]]))
    for _ in range(_LLOYD_ROUNDS):
        shares = (np.unique(labels)[:, None] == labels).astype(np.float32)
        centres = shares @ rows / shares.sum(axis=1, keepdims=True)
        labels = excesses(rows, centres).argmin(axis=1)
    return [np.flatnonzero(labels == n) for n in np.unique(labels)]


def _spread(rows: Array) -> float:
    centred = rows - rows.mean(axis=0)
    return float(np.vdot(centred, centred))


def _far_side(rows: Array) -> Array:
    """Which rows lie past the mean along the first principal axis."""
    centred = rows - rows.mean(axis=0)
    axis = centred[np.einsum("ij,ij->i", centred, centred).argmax()]
    for _ in range(_POWER_ROUNDS):
        axis = centred @ (axis / np.linalg.norm(axis)) @ centred
    return centred @ axis > 0


@dataclass(frozen=True)
class Sorting:
    """Of some members, in the order that they were given."""

    labels: Array
    """From 0, for the largest mode."""
    distances: Array
    """To the nearest mode that is more than a few strays."""


def sorted_into_modes(
    sheet: ContactSheet, members: Array, count: int, likeness: Resemblance
) -> Sorting:
    """The modes are those of `by: clusters`."""
    descriptors = sheet.described(likeness)
    fitted_on = descriptors[np.sort(members)[:_FITTED_ON]].astype(np.float32)
    modes = Modes.fit(fitted_on, count)

    def centred(rows: Array) -> Array:
        return np.nan_to_num(rows - modes.space.centre.astype(np.float32))

    own = modes.nearest(fitted_on)
    sizes = np.bincount(own)
    large = np.flatnonzero(sizes >= min(max(2, _LEAST_MODE * len(own) / count), sizes.max()))
    centres = np.array([centred(fitted_on[own == n]).mean(axis=0) for n in large])
    labels, squares = [], []
    for start in range(0, len(members), _AT_ONCE):
        rows = descriptors[members[start : start + _AT_ONCE]].astype(np.float32)
        labels.append(modes.nearest(rows))
        rows = centred(rows)
        nearest = excesses(rows, centres).min(axis=1)
        squares.append(nearest + (rows**2).sum(axis=1))
    found = np.concatenate(labels)
    ranks = np.argsort(np.argsort(-np.bincount(found), kind="stable"))
    return Sorting(ranks[found], np.sqrt(np.concatenate(squares).clip(0)))


def by_fit(sheet: ContactSheet, members: Array, modes: int, likeness: Resemblance) -> Array:
    """The members, from the most typical of a mode to the one that is furthest from them all."""
    distances = sorted_into_modes(sheet, members, modes, likeness).distances
    return members[np.argsort(distances, kind="stable")]
