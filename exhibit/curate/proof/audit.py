"""An audit of one series: who is in it, who was set aside, and what its average may hide."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from exhibit.combine.groupings.clusters import Clusters
from exhibit.combine.member import described, sample_of
from exhibit.core.draw import Layer
from exhibit.core.fields import Fields
from exhibit.core.geometry import Array
from exhibit.core.names import natural
from exhibit.core.pixels import Raster, size_of
from exhibit.curate.proof.cards import Card, group_of, patch_address
from exhibit.curate.proof.resemblance import near_pairs, outlying, strangeness
from exhibit.measure.likeness import THUMBNAIL_SIDE, Likeness, describe
from exhibit.studio.workshop import Workshop

_LIKENESSES: tuple[Likeness, ...] = ("colour", "shape")
_UNTABULATED = ("file", "page", "date", "day", "rest", "prefix")
_MOST_VALUES = 60
_MOST_NUMBERS = 24
_BINS = 6
_MODES, _LEAST_MODE = 6, 8
_UNKNOWN, _OTHERS = "(not given)", "(all others)"
_AVERAGE_SIDE = 200


@dataclass(frozen=True)
class Share:
    name: str
    used: int
    aside: int
    average: str | None
    """A picture's address."""


@dataclass(frozen=True)
class Breakdown:
    field: str
    shares: list[Share]
    is_measured: bool
    """True if it is known only of images that were aligned."""


@dataclass(frozen=True)
class Audit:
    ranked: list[Card]
    """The members, from the least typical."""
    outliers: list[Card]
    twins: list[tuple[Card, Card]]
    modes: list[Share]
    breakdowns: list[Breakdown]
    untabulated: list[str]
    """Fields whose values are nearly all different."""
    reasons: list[tuple[str, int]]


@dataclass(frozen=True)
class _Described:
    card: Card
    key: str
    fields: Fields
    descriptors: dict[Likeness, Array]
    moment: datetime | None = None

    def descriptor(self, likeness: Likeness) -> Array:
        return self.descriptors[likeness]


def audit(cards: Sequence[Card], measures: Sequence[str], workshop: Workshop) -> Audit:
    def looked_at(card: Card) -> _Described:
        assert card.layer and card.member
        thumbnail = _reduced(card.layer)
        descriptors = {likeness: describe(thumbnail, likeness) for likeness in _LIKENESSES}
        return _Described(card, card.member.key, card.fields, descriptors)

    def share(named: tuple[str, list[Card]]) -> Share:
        name, held = named
        used, group = sum(card.layer is not None for card in held), group_of(held)
        side = min(_AVERAGE_SIDE, max(group.size)) if group else 0
        average = patch_address(group.mean_plate().whole(side)) if group else None
        return Share(name, used, len(held) - used, average)

    used = [card for card in cards if card.layer]
    members = [each for _, each in workshop.each(looked_at, used, lambda card: 1)]
    breakdowns, untabulated = [], []
    for field in dict.fromkeys(name for card in cards for name in card.fields):
        parts = (
            {} if field in _UNTABULATED else _parted(used if field in measures else cards, field)
        )
        if parts is None:
            untabulated.append(field)
        elif len(parts) > 1:
            shares = list(workshop.run(share, parts.items()))
            breakdowns.append(Breakdown(field, shares, field in measures))
    breakdowns.sort(key=lambda each: each.is_measured)
    reasons = Counter(_kind_of(card.reason) for card in cards if card.reason).most_common()
    if not members:
        return Audit([], [], [], [], breakdowns, untabulated, reasons)

    colours, shapes = (described(members, likeness) for likeness in _LIKENESSES)
    scores = strangeness(colours, shapes)
    order = np.argsort(-scores, kind="stable")
    return Audit(
        [used[each] for each in order],
        [used[each] for each in order[outlying(scores)[order]]],
        [(used[one], used[other]) for one, other in near_pairs(shapes)],
        list(workshop.run(share, _modes(members).items())),
        breakdowns,
        untabulated,
        reasons,
    )


def _reduced(layer: Layer) -> Layer:
    """To about the size at which a grouping describes it."""
    if max(size_of(layer.pixels)) < 2 * THUMBNAIL_SIDE:
        return layer
    half = Raster(layer.pixels, layer.weight).halved()
    return Layer(half.pixels, half.alpha)


def _kind_of(reason: str) -> str:
    """A reason, less what is said of the one image."""
    if reason.startswith("duplicate of "):
        return "duplicate of another file"
    if reason.startswith("the head is turned") and "max_turn" in reason:
        return "the head is turned further than max_turn"
    return reason.partition(":")[0]


def _modes(members: Sequence[_Described]) -> dict[str, list[Card]]:
    if (count := min(_MODES, len(members) // _LEAST_MODE)) < 2:
        return {}
    clusters = Clusters(count=count)
    groups = clusters.groups(clusters.fit(sample_of(members, clusters.sample_size)), members)
    return {name: [each.card for each in group] for name, group in groups.items()}


def _parted(cards: Sequence[Card], field: str) -> dict[str, list[Card]] | None:
    """The cards under each value, or each range of a number. None if few share a value."""
    values = {card: value.band or value for card in cards if (value := card.fields.get(field))}
    alike: dict[object, list[Card]] = defaultdict(list)
    for card, value in values.items():
        alike[value.identity].append(card)
    numbers = {card: value.number for card, value in values.items() if value.number is not None}
    if len(alike) > _MOST_NUMBERS and len(numbers) >= 0.9 * len(values):
        parts = _ranges(numbers) | {_OTHERS: [card for card in values if card not in numbers]}
    elif len(alike) > _BINS and 2 * len(alike) > len(values):
        return None
    else:
        largest = sorted(alike.values(), key=len, reverse=True)
        shown = sorted(
            largest[:_MOST_VALUES],
            key=lambda held: (numbers.get(held[0], np.inf), natural(values[held[0]].text)),
        )
        parts = {values[held[0]].text: held for held in shown}
        parts[_OTHERS] = [card for held in largest[_MOST_VALUES:] for card in held]
    parts[_UNKNOWN] = [card for card in cards if card not in values]
    return {name: held for name, held in parts.items() if held}


def _ranges(numbers: dict[Card, float]) -> dict[str, list[Card]]:
    edges = np.quantile([*numbers.values()], np.arange(1, _BINS) / _BINS, method="higher").tolist()
    ranges: dict[int, list[Card]] = defaultdict(list)
    for card, number in sorted(numbers.items(), key=lambda entry: entry[1]):
        ranges[bisect_right(edges, number)].append(card)
    return {
        " to ".join(dict.fromkeys(f"{numbers[end]:.10g}" for end in (held[0], held[-1]))): held
        for held in ranges.values()
    }
