"""Which of a recipe's groups a work shows, under what names and in what order."""

from collections.abc import Mapping

from exhibit.combine.groupings.grouping import Grouping
from exhibit.core.names import natural
from exhibit.studio.visitors.batches import Batches, Part

Shown = dict[str, tuple[Part, ...]]
"""The parts in one picture, by label. Groups that are given one name become one."""


def count_of(shown: Shown) -> int:
    return sum(part.count for parts in shown.values() for part in parts)


def arranged(
    groups: Mapping[str, Batches], parts: Shown, by: Grouping | None, least: int
) -> dict[str, Shown]:
    """By name, in order. No label with fewer than `least` visitors is among them."""
    labels = [label for label in parts if count_of({label: parts[label]}) >= least]
    if not by:
        return {label: {label: parts[label]} for label in labels}
    labels.sort(key=lambda label: (groups[label].rank is None, groups[label].rank, natural(label)))
    named: dict[str, Shown] = {}
    for label in labels:
        named.setdefault(by.named(label), {})[label] = parts[label]
    order = by.ordered({name: count_of(group) for name, group in named.items()})
    return {name: named[name] for name in order}
