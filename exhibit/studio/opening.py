"""Chooses what supplies a series' groups."""

from exhibit.core.units import Size
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.studio.approving import hold_for_approval
from exhibit.studio.collection import Collection
from exhibit.studio.supply import Supply
from exhibit.studio.workshop import Workshop


def open_supply(
    show: Show, series: str, box: Size | None, live: bool, data: DataFolder, workshop: Workshop
) -> Supply:
    if show.series[series].has_visitors:
        from exhibit.studio.visitors.crowd import Crowd

        return Crowd(show, series, box, live, data, workshop.progress)
    collection = Collection(show, series, box, live, workshop)
    if show.series[series].approve:
        hold_for_approval(collection, data)
    return collection
