"""Chains views together through key views, so that summer reaches winter by way of spring."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from exhibit.align.features.link import Link, by_keypoints, by_texture
from exhibit.align.features.motion import Motion
from exhibit.align.features.view import Unpacked, View
from exhibit.core.geometry import Array, moved

MAX_KEYS = 24
MAX_SEEDS = 16  # views tried as the start of a chain, which bounds the work on unrelated pictures
RIVALS = 2  # keys besides the anchor that are tried before settling for a link that is not firm
KEY_BELOW = 1.25  # a view linked more strongly than this adds nothing to its key
KEY_STRIDE = 0.2  # unless it has moved on by this share of its size

Key = tuple[Unpacked, Array]
"""A view, and the matrix that leads on from its thumbnail."""


@dataclass(frozen=True, eq=False)
class Chain:
    """Views are given by their position in the sample."""

    matrices: dict[int, Array]
    """From each view's thumbnail to that of the first."""
    keys: list[int]


def largest_chain(views: Sequence[Unpacked], motion: Motion) -> Chain:
    """The place that most views show, or of equals the one shown first."""
    unlikeness = np.array([[_unlikeness(one.view, other.view) for one in views] for other in views])
    left, best = list(range(len(views))), Chain({0: np.eye(3)}, [0])
    for seed in range(min(len(views), MAX_SEEDS)):
        if len(left) <= len(best.matrices):
            break
        if seed not in left:
            continue
        others = [index for index in left if index != seed]
        alike = sorted(others, key=unlikeness[seed].__getitem__)[: RIVALS + 1]
        if seed and not any(joined(views[n], [(views[seed], np.eye(3))], motion) for n in alike):
            continue
        chain = _grown(views, seed, others, unlikeness, motion)
        best = max(best, chain, key=lambda each: len(each.matrices))
        left = [index for index in left if index not in chain.matrices]
    return best


def _grown(
    views: Sequence[Unpacked], first: int, waiting: list[int], unlikeness: Array, motion: Motion
) -> Chain:
    """Takes the most familiar view next, so that fog comes last and nothing hangs from it."""
    matrices, keys = {first: np.eye(3)}, [first]
    keys_tried = dict.fromkeys(waiting, 0)
    while hopeful := [index for index, tried in keys_tried.items() if tried < len(keys)]:
        index = min(hopeful, key=lambda i: (keys_tried[i] > 0, unlikeness[i, keys].min()))
        untried = [(views[key], matrices[key]) for key in keys[keys_tried[index] :]]
        keys_tried[index] = len(keys)
        if found := joined(views[index], untried, motion):
            del keys_tried[index]
            matrices[index] = found.matrix
            stride = min(_stride(views[index], found.matrix, matrices[key]) for key in keys)
            if (found.strength < KEY_BELOW or stride > KEY_STRIDE) and len(keys) < MAX_KEYS:
                keys.append(index)
    return Chain(matrices, keys)


def joined(view: Unpacked, keys: Sequence[Key], motion: Motion) -> Link | None:
    """Links a view to the first key if it firmly can, since errors add up along a chain."""
    anchor, *others = keys
    others.sort(key=lambda key: _unlikeness(view.view, key[0].view))
    best, hopeful = None, [anchor, *others]
    for link in (by_texture, by_keypoints):  # once a key is known to match, only it is tried again
        for attempts, (key, onward) in enumerate(hopeful):
            if best and (best.strength >= 1 or attempts > RIVALS):
                break
            found = link(view, key, motion)
            if found and (not best or found.strength > best.strength):
                best, hopeful = Link(onward @ found.matrix, found.strength), [(key, onward)]
    return best


def _stride(view: Unpacked, matrix: Array, key_matrix: Array) -> float:
    centre = np.divide(view.size, 2)
    travelled = moved(np.linalg.inv(key_matrix) @ matrix, centre) - centre
    return float(np.abs(travelled / view.size).max())


def _unlikeness(view: View, other: View) -> int:
    return int(np.abs(view.colours.astype(int) - other.colours).sum())
