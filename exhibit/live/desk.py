"""Does what the attendant asks, by key or by command."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from exhibit.core.errors import ExhibitError, Mistake, suggestion
from exhibit.core.names import folded
from exhibit.show.loading import load_show
from exhibit.show.model import Show
from exhibit.stage.kiosk.attendant import Remove, Reply, Review
from exhibit.store.data import DataFolder
from exhibit.studio.approving import Held, held_files, held_visitors
from exhibit.studio.collection import Collection
from exhibit.studio.studio import Studio
from exhibit.studio.visitors import Guestbook


class Desk:
    def __init__(self, studio: Studio, data: DataFolder) -> None:
        self._studio, self._data = studio, data

    @cached_property
    def _guestbooks(self) -> dict[str, Guestbook]:
        show = self._studio.show
        visited = [name for name, series in show.series.items() if series.has_visitors]
        return {name: Guestbook(show, name, self._data) for name in visited}

    def held(self) -> list[Held]:
        waiting = []
        for name in (name for name, series in self._studio.show.series.items() if series.approve):
            if name in self._guestbooks:
                waiting += held_visitors(self._guestbooks[name], name)
            elif isinstance(collection := self._studio.collection(name), Collection):
                waiting += held_files(collection, self._data)
        return waiting

    def answer(self, request: Remove | Review) -> Reply:
        try:
            return (
                self._remove(request.code) if isinstance(request, Remove) else self._review(request)
            )
        except (ExhibitError, OSError) as error:
            return Reply(str(error))

    def _remove(self, code: str | None) -> Reply:
        if any(book.forget(code) for book in self._guestbooks.values()):
            return Reply("The visitor is removed" if code else "The latest visitor is removed")
        return Reply("No visitor's picture is kept" + (" under that code" if code else ""))

    def _review(self, request: Review) -> Reply:
        for each in self.held():
            if (each.series, each.name) == request.shown:
                each.decide(request.approved)
        if not (waiting := self.held()):
            return Reply("Nothing is waiting for approval")
        first = waiting[0]
        words = f"{first.series}: {first.name}\n{len(waiting):,} waiting"
        try:
            return Reply(words, (first.series, first.name), first.picture())
        except ExhibitError as error:
            return Reply(f"{words}\n{error}", (first.series, first.name))


def approve(
    show: Show | str | os.PathLike[str],
    names: Sequence[str] | None = (),
    *,
    refuse: bool = False,
    data: str | os.PathLike[str] | None = None,
) -> list[str]:
    """Approves these files and visitors' codes, or with None all. Returns what still waits."""
    show = load_show(show)
    folder = DataFolder.of(show.file, data)
    with Studio(show, data=folder) as studio:
        for name in (name for name, series in show.series.items() if series.approve):
            if isinstance(collection := studio.collection(name), Collection):
                collection.look()
                collection.catalogue.survey()
        desk = Desk(studio, folder)
        waiting = desk.held()
        chosen = waiting if names is None else [_named(name, waiting) for name in names]
        for each in chosen:
            each.decide(not refuse)
        return [each.name for each in desk.held()]


def _named(name: str, waiting: Sequence[Held]) -> Held:
    found = [
        each for each in waiting if folded(name) in map(folded, (each.name, Path(each.name).name))
    ]
    if len(found) != 1:
        advice = suggestion(name, (each.name for each in found or waiting))
        raise Mistake(f"'{name}' does not name one item that is waiting. {advice}")
    return found[0]
