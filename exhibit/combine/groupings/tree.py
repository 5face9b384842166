"""A balanced binary tree of likeness, with the whole collection at its root."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from exhibit.combine.distances import SAMPLE, Neighbours
from exhibit.combine.groupings.grouping import Grouping
from exhibit.combine.member import M, Member
from exhibit.core.geometry import Array
from exhibit.measure.likeness import Likeness


@dataclass(frozen=True)
class Node:
    places: tuple[int, ...]
    children: tuple["Node", ...] = ()


class Tree(Grouping):
    """Pairs the closest images, then the closest pairs, and so on up to one root.

    The root is group `1`, its children are `1.1` and `1.2`, and theirs `1.1.1` and so on.
    """

    keyword = "tree"
    shorthand = "depth"
    sample_size = SAMPLE

    depth: int = Field(3, ge=1, le=7, description="Levels shown below the root: 3 is 15 pictures.")

    def likenesses(self) -> Iterator[Likeness]:
        yield "pixels"

    def fit(self, sample: Sequence[Member]) -> tuple[Neighbours, Node]:
        neighbours = Neighbours(sample)
        return neighbours, grown(neighbours.distances())

    def split(self, model: tuple[Neighbours, Node], members: Sequence[M]) -> dict[str, list[M]]:
        neighbours, root = model
        lightness, places = (
            neighbours.pixels.mean(axis=(1, 2)),
            np.array(neighbours.places(members)),
        )
        groups, level = {}, {"1": root}
        for _ in range(self.depth + 1):
            for name, node in level.items():
                if len(held := np.flatnonzero(np.isin(places, node.places))):
                    groups[name] = [members[index] for index in held.tolist()]
            level = {
                f"{name}.{number}": child
                for name, node in level.items()
                for number, child in enumerate(
                    sorted(node.children, key=lambda each: lightness[list(each.places)].mean()), 1
                )
            }
        return groups


def grown(distances: Array) -> Node:
    """By mean linkage. An odd one out moves up a level, and there has the first choice."""
    nodes, waited = [Node((place,)) for place in range(len(distances))], False
    while len(nodes) > 1:
        shares = np.zeros((len(nodes), len(distances)))
        for row, node in zip(shares, nodes, strict=True):
            row[list(node.places)] = 1 / len(node.places)
        linkage = shares @ distances @ shares.T if len(nodes) < len(distances) else distances
        pairs = _pairs(linkage, last_first=waited)
        paired = {index for pair in pairs for index in pair}
        odd = [node for index, node in enumerate(nodes) if index not in paired]
        nodes = [Node(nodes[a].places + nodes[b].places, (nodes[a], nodes[b])) for a, b in pairs]
        nodes, waited = nodes + odd, bool(odd)
    return nodes[0]


def _pairs(linkage: Array, last_first: bool) -> list[tuple[int, int]]:
    """The closest two, then the closest two of the rest, until fewer than two are left."""
    count = len(linkage)
    left = linkage + np.diag(np.full(count, np.inf))
    nearest, free, pairs = left.argmin(axis=1), np.ones(count, bool), list[tuple[int, int]]()
    for _ in range(count // 2):
        stale = free & ~free[nearest]
        nearest[stale] = left[stale].argmin(axis=1)
        gaps = np.where(free, left[np.arange(count), nearest], np.inf)
        one = count - 1 if last_first and not pairs else int(gaps.argmin())
        pair = one, int(nearest[one])
        pairs.append(pair)
        free[list(pair)], left[:, pair] = False, np.inf
    return pairs
