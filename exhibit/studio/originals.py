"""A series opened for exploring: its contact sheet, and its members at the size of the screen."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from exhibit.combine.explorer.blending import Blend, plate_of
from exhibit.combine.explorer.sheet import ContactSheet
from exhibit.core.draw import Layer, draw
from exhibit.core.errors import ExhibitError, Unusable
from exhibit.core.geometry import Region
from exhibit.core.picture import Plate
from exhibit.core.units import Size, fitted
from exhibit.show.model import Show
from exhibit.store.cache import cache_folder, fingerprint
from exhibit.store.files import replacing
from exhibit.studio.catalogue.reading import Reading
from exhibit.studio.collection import Collection
from exhibit.studio.collection.contact_sheets import gathered, kept_sheet, sheet_version
from exhibit.studio.studio import Studio

_HELD_BYTES = 500_000_000  # of layers, so that the next view need not decode them again
_OVERSAMPLING = 1.5  # layering more finely than this, over the sources' own detail, adds nothing


def last_sheet(show: Show, series: str) -> tuple[str, ContactSheet] | None:
    """As the series stood when last opened. It is there at once, however large the series."""
    with suppress(OSError, ValueError):
        name = _bookmark(show, series).read_text()
        if (sheet := kept_sheet(name)) is not None:
            return name, sheet
    return None


def _bookmark(show: Show, series: str) -> Path:
    identity = sheet_version(), str(show.folder), repr(show.series[series])
    return cache_folder() / "explored" / fingerprint(identity)


class Originals:
    def __init__(self, studio: Studio, series: str, box: Size) -> None:
        """Brings the series up to date with its folders, which may take long."""
        collection = studio.settle(series)
        assert isinstance(collection, Collection), "visitors are never explored"
        frame, members = collection.layering.frame, collection.layering.members
        if not frame or not members:
            raise ExhibitError(studio.report().why_empty(series))
        self._workshop = workshop = studio.workshop
        self.name, self.sheet = gathered(members, frame, workshop)
        with suppress(ExhibitError), replacing(_bookmark(studio.show, series)) as draft:
            draft.write_text(self.name)
        by_key = {member.key: member for member in members}
        self._members = [by_key[key] for key in self.sheet.keys.astype(str)]
        height = max(self.sheet.size[1], min(box[1], round(_OVERSAMPLING * frame.detail)))
        self._region = Region.whole(fitted(self.sheet.aspect, (box[0], height)))
        self._reading = Reading(workshop.guard)
        self._held: dict[int, Layer] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def developed(self, blend: Blend, check_wanted: Callable[[], None]) -> Plate:
        """`check_wanted` is called often, and raises to give up."""

        def layer_of(row: int) -> Layer:
            check_wanted()
            return self._layer(row)

        total = blend.developed(self._region.size, layer_of, self._workshop.run)
        return plate_of(total, blend.bend())

    def _layer(self, row: int) -> Layer:
        with self._lock:
            if layer := self._held.pop(row, None):
                return self._held.setdefault(row, layer)  # now the latest used
        member = self._members[row]
        try:
            with self._reading.opened(member.item) as source:
                layer = draw(source, member.placed.placement, self._region)
        except Unusable:  # damage that its thumbnail did not meet
            nothing = np.zeros(self._region.size[::-1], np.uint8)
            layer = Layer(nothing, nothing)
        layer = Layer(layer.pixels.copy(), layer.weight)  # it may be a view of a large image
        with self._lock:
            self._bytes += 0 if row in self._held else _bytes(layer)
            self._held[row] = layer
            while self._bytes > _HELD_BYTES:
                self._bytes -= _bytes(self._held.pop(next(iter(self._held))))
        return layer


def _bytes(layer: Layer) -> int:
    return layer.pixels.nbytes + (0 if layer.weight is None else layer.weight.nbytes)
