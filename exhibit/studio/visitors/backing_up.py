"""Copies one series into a backup: whole batches only, and no group that would give a face away."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import cv2
import numpy as np

from exhibit.combine.groupings.clusters import Clusters
from exhibit.combine.moments import MOMENTS
from exhibit.core.draw import Layer
from exhibit.core.errors import ExhibitError, Vanished
from exhibit.core.units import fitted
from exhibit.measure.likeness import THUMBNAIL_SIDE, describe
from exhibit.store.visitors.archive import Archive
from exhibit.studio.visitors.batches import Batches, Part, joined
from exhibit.studio.visitors.clustering import Centres
from exhibit.studio.visitors.exports import Exported, exportable, note_export
from exhibit.studio.visitors.folding import stored_ledger
from exhibit.studio.visitors.guestbook import Guestbook
from exhibit.studio.visitors.ledger import Division, Ledger
from exhibit.studio.visitors.overlap import Overlap, Stretch
from exhibit.studio.visitors.recipe import EVERYONE, recipe
from exhibit.studio.visitors.summing import Summing
from exhibit.studio.visitors.visitor import Visitor

Chosen = dict[tuple[str, str], tuple[Part, ...]]
"""The batches that are copied, by recipe and label."""


@dataclass(frozen=True)
class Copied:
    count: int
    """Visitors in the backup."""
    waiting: int
    """Those who are not, as their batch is not whole."""
    left_out: list[str]
    """Groups that overlap others so nearly that the difference could show a visitor."""


def copy_series(book: Guestbook, archive: Archive, now: float) -> Copied:
    """Call it while `folding`. Raises `Vanished` if a visitor is forgotten meanwhile."""
    with book.vault.reading() as register:
        book.canvas, count = book.canvas_in(register), register.count()
        stored, overlap = stored_ledger(register), Overlap.read(register.note("overlap"))
        kept, exported = register.kept(), register.note("exported", {})
        now = register.note("frozen", now)
    ledger = stored.copied()
    for each in kept:
        if not each.ticket.held:
            overlap[frozenset(ledger.admit(Visitor(each, book), book.series.min_group))] += 1
    ledger.expire(now, date.fromtimestamp(now).isoformat())
    chosen, refused = _choose(ledger, stored, overlap, exported, book.series.min_group)
    if (EVERYONE, "") in refused:
        raise ExhibitError(
            f"'{book.name}' cannot be copied until another batch of {book.series.min_group} is "
            "whole: beside an earlier export, the copy would show a visitor who has been forgotten"
        )

    copy, summing = _copy_of(ledger, chosen), Summing(book, remembered=1)
    parts = {part.digest: part for part in copy.parts()}
    for part in parts.values():
        for moment in MOMENTS:
            archive.write(_name(part), moment, summing.sums_of(part, moment).packed())
    for text, division in copy.items():
        division.centres = _centres(book, text, division, summing)
    held = {visitor.key: visitor.kept for part in parts.values() for visitor in part.kept}
    with book.vault.reading() as register:
        if not all(register.with_code(each.ticket.code) for each in held.values()):
            raise Vanished("a visitor was forgotten during the backup")
    note_export(book.vault, ((*group, batches) for group, batches in chosen.items()))

    copy.replace_parts(lambda part: replace(part, folded=(_name(part),), kept=()))
    copied = sum(part.count for part in chosen.get((EVERYONE, ""), ()))
    entry: dict[str, Any] = {"count": copied, "time": now, "canvas": book.canvas.stored()}
    entry |= {"ledger": copy.stored(), "overlap": overlap.settled(copy).stored(), "kept": [*held]}
    archive.series[book.name] = entry
    left_out = [
        f"{work}: {label}" if label else work
        for work, text in book.recipes.items()
        for other, label in refused
        if other == text
    ]
    return Copied(copied, count - copied, left_out)


def _choose(
    ledger: Ledger, stored: Ledger, overlap: Overlap, exported: Exported, least: int
) -> tuple[Chosen, list[tuple[str, str]]]:
    """Everyone comes first, and windows last. A group may stand a batch back, to be taken."""
    chosen: Chosen = {}
    taken: list[Stretch] = []
    refused = []
    for text in sorted(ledger, key=lambda t: (recipe(t).slides, recipe(t).today, t != EVERYONE)):
        for label, group in ledger[text].groups.items():
            for batches in exportable(exported, text, label, group, stored):
                stretch = text, label, batches[0].start, batches[-1].end
                if joined(batches).count >= least and overlap.hides([*taken, stretch], least):
                    chosen[text, label] = batches
                    taken.append(stretch)
                    break
            else:
                refused += [(text, label)] if group.closed else []
    return chosen, refused


def _copy_of(ledger: Ledger, chosen: Chosen) -> Ledger:
    """Each group as one part, since the parts of two groups might differ by a single visitor."""
    copy = Ledger({text: Division(day=division.day) for text, division in ledger.items()})
    for (text, label), batches in chosen.items():
        part, rank = joined(batches), ledger[text].groups[label].rank
        copy[text].groups[label] = Batches(rank, part.end, part.trail, (part,))
    return copy


def _centres(book: Guestbook, text: str, division: Division, summing: Summing) -> Centres | None:
    """Taken afresh from the groups' means: the true centres also know the open batches."""
    by, centres = recipe(text).by, None
    size = fitted(book.reference.aspect, (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    for label, group in division.groups.items() if isinstance(by, Clusters) else ():
        assert isinstance(by, Clusters)
        mean = summing.sums_of(group.closed[0], "value").mean().pixels
        point = describe(Layer(cv2.resize(mean, size, interpolation=cv2.INTER_AREA)), by.likeness)
        centres = centres or Centres.blank(by.count, len(point))
        centres.points[int(label) - 1] = point.astype(np.float64)
        centres.sizes[int(label) - 1] = group.arrived
    return centres


def _name(part: Part) -> str:
    return f"{part.digest:016x}"
