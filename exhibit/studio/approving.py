"""Holds new files and visitors for an attendant, and carries out the verdicts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from exhibit.core.geometry import Array
from exhibit.core.pixels import as_rgb
from exhibit.sources.formats import ImageFile, read_headers
from exhibit.sources.survey import digest_of
from exhibit.store.approvals import Approvals
from exhibit.store.data import DataFolder

if TYPE_CHECKING:
    from exhibit.studio.collection import Collection
    from exhibit.studio.visitors import Guestbook

_REVIEW_SIDE = 1200


@dataclass(frozen=True)
class Held:
    series: str
    name: str
    """A file's path, or a visitor's code."""
    picture: Callable[[], Array]
    decide: Callable[[bool], object]
    """True approves. False keeps a file out, untouched, and erases a visitor."""


def hold_for_approval(collection: "Collection", data: DataFolder) -> None:
    approvals = Approvals(data, collection.name)
    if not approvals.has_begun:
        digests = []
        for file in collection.files():
            with suppress(OSError):
                digests.append(digest_of(Path(file)))
        approvals.begin(digests)
    collection.catalogue.hold_unless = lambda digest: approvals.verdict(digest) is True


def held_files(collection: "Collection", data: DataFolder) -> list[Held]:
    approvals, catalogue = Approvals(data, collection.name), collection.catalogue
    return [
        Held(
            collection.name,
            catalogue.source(file),
            partial(_glimpse, Path(file)),
            partial(approvals.decide, digest),
        )
        for file, digest in catalogue.held
        if approvals.verdict(digest) is None
    ]


def held_visitors(guestbook: "Guestbook", series: str) -> list[Held]:
    def decide(code: str, approved: bool) -> bool:
        return guestbook.approve(code, datetime.now()) if approved else guestbook.forget(code)

    return [
        Held(
            series,
            ticket.code,
            partial(guestbook.picture, ticket.code),
            partial(decide, ticket.code),
        )
        for ticket in guestbook.held(datetime.now())
    ]


def _glimpse(file: Path) -> Array:
    return as_rgb(ImageFile(file, read_headers(file)[0]).view(_REVIEW_SIDE).pixels)
