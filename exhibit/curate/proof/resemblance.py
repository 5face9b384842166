"""How typical each member is, and which are nearly the same picture. Rows are descriptors."""

import numpy as np

from exhibit.combine.components import Components
from exhibit.core.geometry import Array

_FITTED_ON = 500
_COMPONENTS = 24
_BLOCK = 500
_NEAR = 0.25  # of the usual distance between two members


def strangeness(*descriptors: Array) -> Array:
    """Each member's distance from the median member, where 1 is the usual distance."""
    scores = []
    for rows in descriptors:
        filled = _filled(rows)
        distances = np.linalg.norm(filled - np.median(filled, axis=0), axis=1)
        scores.append(distances / max(np.median(distances), distances.max() / 100, 1e-9))
    return np.mean(scores, axis=0)


def outlying(scores: Array) -> Array:
    """Past Tukey's fence: the upper quartile, and one and a half times the spread between them."""
    low, high = np.percentile(scores, [25, 75])
    return scores > high + 1.5 * (high - low) + 1e-6


def near_pairs(rows: Array) -> list[tuple[int, int]]:
    """Each member with its nearest, where they are far nearer than members usually are."""
    if len(rows) < 3:
        return []
    rows = _filled(rows)
    space = Components.fit(rows[:: -(-len(rows) // _FITTED_ON)], _COMPONENTS)
    points = space.project(rows).astype(np.float32)
    lengths, nearest = (points**2).sum(axis=1), np.empty(len(rows), int)
    for start in range(0, len(rows), _BLOCK):
        table = lengths - 2 * points[start : start + _BLOCK] @ points.T
        np.fill_diagonal(table[:, start:], np.inf)
        nearest[start : start + _BLOCK] = table.argmin(axis=1)
    distances = np.linalg.norm(rows - rows[nearest], axis=1)
    usual = np.sqrt(2) * np.median(np.linalg.norm(rows - rows.mean(axis=0), axis=1))
    near = (
        each for each in np.argsort(distances, kind="stable") if distances[each] <= _NEAR * usual
    )
    pairs = ((int(one), int(nearest[one])) for one in near)
    return list(dict.fromkeys((min(pair), max(pair)) for pair in pairs))


def _filled(rows: Array) -> Array:
    """The mean stands in where a member does not reach."""
    rows, known = rows.astype(np.float32), ~np.isnan(rows)
    mean = np.nansum(rows, axis=0) / np.maximum(known.sum(axis=0), 1)
    return np.where(known, rows, mean.astype(np.float32))
