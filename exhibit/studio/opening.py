"""Chooses what supplies a series' groups."""

from exhibit.core.units import Size
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.studio.collection import Collection
from exhibit.studio.supply import Supply
from exhibit.studio.workshop import Workshop


def open_supply(
    show: Show, series: str, box: Size | None, live: bool, data: DataFolder, workshop: Workshop
) -> Supply:
    return Collection(show, series, box, live, workshop)
