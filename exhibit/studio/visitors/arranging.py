"""Which of a recipe's groups a work shows, under what names and in what order."""

from collections.abc import Mapping

from exhibit.combine.groupings.grouping import Grouping
from exhibit.core.names import folded, natural
from exhibit.studio.visitors.piles import Part, Pile

Shown = dict[str, tuple[Part, ...]]
"""The parts in one picture, by label. Groups that are given one name become one."""


def count_of(shown: Shown) -> int:
    return sum(part.count for parts in shown.values() for part in parts)


def arranged(
    piles: Mapping[str, Pile], parts: Shown, by: Grouping | None, least: int
) -> dict[str, Shown]:
    """By name, in order. No label with fewer than `least` visitors is among them."""
    labels = [label for label in parts if count_of({label: parts[label]}) >= least]
    if not by:
        return {label: {label: parts[label]} for label in labels}
    labels.sort(key=lambda label: (piles[label].rank is None, piles[label].rank, natural(label)))
    names = {folded(old): new for old, new in by.names.items()}
    named: dict[str, Shown] = {}
    for label in labels:
        named.setdefault(names.get(folded(label), label), {})[label] = parts[label]
    order = [name for name in named if count_of(named[name]) >= by.min_count]
    if by.order == "reverse":
        order.reverse()
    elif by.order == "count":
        order.sort(key=lambda name: -count_of(named[name]))
    elif isinstance(by.order, tuple):
        leading = [folded(names.get(folded(name), name)) for name in by.order]
        order.sort(key=lambda name: [*leading, folded(name)].index(folded(name)))
    return {name: named[name] for name in order}
