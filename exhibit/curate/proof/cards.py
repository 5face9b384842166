"""A card for every image of a series: its fields, and its aligned thumbnail or why it has none."""

import base64
import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from exhibit.combine.group import Group
from exhibit.combine.moments import Totals, terms_of
from exhibit.core.draw import Layer, draw
from exhibit.core.errors import Mistake, Unusable
from exhibit.core.fields import Value, value_of
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Patch, dithered
from exhibit.core.pixels import as_rgb, eight_bit, size_of
from exhibit.core.units import Size, fitted
from exhibit.studio.catalogue import LEFT_OUT
from exhibit.studio.catalogue.item import Item, Member
from exhibit.studio.catalogue.reading import Reading
from exhibit.studio.collection import Collection
from exhibit.studio.workshop import Workshop

GROUND = (0.91, 0.9, 0.87)  # where no image reaches

_PIXELS = 50_000_000  # in all of a series' thumbnails, which bounds the page and the memory
_SIDES = 40, 224


@dataclass(eq=False)
class Card:
    file: str
    index: int | None
    """The page, frame or face."""
    fields: dict[str, Value]
    item: Item | None = None
    member: Member | None = None
    reason: str | None = None
    """Why it is set aside."""
    layer: Layer | None = None
    file_name: str = ""
    """The shortest name by which an override finds its file."""

    @property
    def name(self) -> str:
        return f"{self.file_name}#{self.index}" if self.index else self.file_name

    def cost(self) -> int:
        """Of decoding it."""
        return self.item.pixel_count if self.item else 1


def cards_of(collection: Collection, workshop: Workshop) -> list[Card]:
    catalogue, layering = collection.catalogue, collection.layering
    members = {(member.item, member.part): member for member in layering.members}

    def written(file: str, index: int | None) -> dict[str, Value]:
        with suppress(Mistake):
            return catalogue.metadata.about(Path(file), index or 1, None)[0]
        return {}

    cards = [
        Card(file, index, written(file, index), reason=reason)
        for file, index, reason in catalogue.refused
    ]
    for item in catalogue.items:
        for part, placed in layering.outcomes(item):
            index = item.index or part
            if member := members.get((item, part)):
                cards.append(Card(item.file, index, dict(member.fields), item, member))
            else:
                reason = placed if isinstance(placed, str) else LEFT_OUT
                cards.append(Card(item.file, index, written(item.file, index), item, None, reason))
    _name(cards, collection)
    if layering.frame and members:
        side = int(np.clip(math.sqrt(_PIXELS / len(members)), *_SIDES))
        size = fitted(layering.frame.reference.aspect, (side, side))
        _draw([card for card in cards if card.member], size, collection.name, workshop)
    return cards


def _name(cards: Sequence[Card], collection: Collection) -> None:
    files = {card.file: Path(card.file) for card in cards}
    uses = Counter(path.name.casefold() for path in files.values())
    above = len(os.path.commonprefix([path.parent.parts for path in files.values()]))  # noqa: RUF071
    for card in cards:
        path = files[card.file]
        is_unique = uses[path.name.casefold()] == 1
        card.file_name = path.name if is_unique else collection.catalogue.source(card.file)
        folder = "/".join(path.parent.parts[above:]) or path.parent.name
        card.fields["folder"] = value_of("folder", folder)


def _draw(cards: Sequence[Card], size: Size, series: str, workshop: Workshop) -> None:
    reading, region = Reading(workshop.guard), Region.whole(size)

    def layer(card: Card) -> Layer | str:
        assert card.member
        try:
            with reading.opened(card.member.item) as source:
                drawn = draw(source, card.member.placed.placement, region)
        except Unusable as reason:
            return str(reason)
        return Layer(eight_bit(drawn.pixels).copy(), drawn.weight)

    drawn = workshop.each(layer, cards, Card.cost)
    for done, (card, result) in enumerate(drawn, 1):
        workshop.progress(f"Proofing {series}", done, len(cards))
        if isinstance(result, str):
            card.member, card.reason = None, result
        else:
            card.layer = result


def group_of(cards: Iterable[Card], moments: Sequence[str] = ("value",)) -> Group | None:
    """Their thumbnails, summed."""
    totals = Totals()
    for card in cards:
        if card.layer:
            totals.add(terms_of(card.layer, moments))
    return Group(totals, None) if totals else None


def flattened(layer: Layer) -> Array:
    if layer.weight is None:
        return layer.pixels
    patch = Patch(as_rgb(layer.pixels) / np.float32(255), layer.weight / np.float32(255))
    return cv2.convertScaleAbs(patch.over(GROUND), alpha=255)


def patch_address(patch: Patch, ground: tuple[float, float, float] = GROUND) -> str:
    return address(dithered(patch.over(ground), Region.whole(size_of(patch.colour))), 88)


def address(pixels: Array, quality: int = 72) -> str:
    """A `data:` address, so that the page is one file and leaves no image for a show to find."""
    ordered = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    options = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    encoded = cv2.imencode(".jpg", ordered, options)[1]
    return "data:image/jpeg;base64," + base64.b64encode(encoded).decode()
