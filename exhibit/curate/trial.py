"""Tries one series and its works on small pictures, and remarks on what a curator should know."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from exhibit.combine.groupings.clusters import Clusters
from exhibit.combine.groupings.field import ByField
from exhibit.combine.where import equals
from exhibit.core.errors import suggestion
from exhibit.core.units import fitted
from exhibit.output.stills import SHARP_AT_ARMS_LENGTH, Still
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.studio.catalogue.item import Member
from exhibit.studio.collection import Collection
from exhibit.studio.darkroom import Composite
from exhibit.studio.studio import Studio
from exhibit.studio.workshop import Progress

_BOX = (256, 256)
_SMALL_GROUP = 5  # fewer images than this are a double exposure, and the sitters can be told apart
_LISTED = 4


@dataclass(frozen=True)
class Remark:
    kind: Literal["mistakes", "warnings", "notes"]
    text: str


def tried(show: Show, name: str, data: DataFolder, progress: Progress | None) -> Iterator[Remark]:
    """The show holds only works of that series."""
    series = show.series[name]
    if series.has_visitors:
        yield from _of_visitors(show, name, data)
        return
    first = series.images[0]
    if series.camera and isinstance(first, Path) and not os.path.exists(show.path(first)):
        yield Remark("notes", f"{name}: the camera has taken no picture yet")
        return
    if not show.works:
        return
    # Asking for approvals would begin their record, which is the first playing's to do.
    unheld = show.series | {name: series.model_copy(update={"approve": False})}
    with Studio(show.model_copy(update={"series": unheld}), _BOX, progress=progress) as studio:
        composites, collection = list(studio.composites()), studio.collection(name)
        assert isinstance(collection, Collection)
        members = collection.layering.members
        yield from _of_series(show, collection)
        for work in show.works if members else ():
            yield from _of_groups(show, work, collection)
        yield from _of_prints(show, composites)


def _of_visitors(show: Show, name: str, data: DataFolder) -> Iterator[Remark]:
    from exhibit.store.visitors.vault import Vault, folder_of
    from exhibit.studio.visitors.canvas import Canvas
    from exhibit.studio.visitors.recipe import recipes_of

    canvas, folder, tense = Canvas.of(show, name), folder_of(data, name), "once a visitor joins"
    recipes_of(show, name)
    if folder.exists():
        with Vault(data, name).reading() as register:
            if not register.is_empty():
                canvas.following(register.note("canvas"), show, name, folder)
                tense = "now that visitors have joined"
    fixed = ", ".join(f"{key}: {value}" for key, value in canvas.settings.items())
    yield Remark(
        "notes",
        f"{name}: {tense}, these cannot be changed: the series' name, {fixed}. A work with a new "
        "`where` or `by` cannot take in visitors whose own pictures are already erased",
    )


def _of_series(show: Show, collection: Collection) -> Iterator[Remark]:
    name, (count, aside) = collection.name, collection.census()
    yield Remark("notes", f"{name}: {count:,} in use, {len(aside):,} set aside")
    if len(aside) > count:
        ((reason, times),) = Counter(aside.values()).most_common(1)
        message = f"most images of '{name}' are set aside ({times:,}: {reason}). Is `align` right?"
        kind: Literal["mistakes", "warnings"] = "warnings" if count else "mistakes"
        yield Remark(kind, show.located(("series", name, "align"), message))
    for heading, names in collection.notes().items():
        key = (
            "overrides" if "overrides" in heading else "metadata" if "row" in heading else "images"
        )
        if "`where`" not in heading:  # said of each work, at its own line
            message = f"{heading}: {_listed(names)}"
            yield Remark("warnings", show.located(("series", name, key), message))


def _of_groups(show: Show, name: str, collection: Collection) -> Iterator[Remark]:
    work, layering = show.works[name], collection.layering
    groups = layering.groups.get(name, {})
    selected = work.where.select(layering.members, layering.now)

    def at(key: str, message: str) -> str:
        return show.located(("works", name, key), f"'{name}' {message}")

    unmet = "".join(f" {each}" for each in _unmet(show, name, layering.members))
    if not selected:
        waits = work.where.is_timed and not unmet
        advice = unmet or " No image meets every condition" + (" yet." if waits else ". Drop one.")
        yield Remark("warnings" if waits else "mistakes", at("where", f"selects nothing.{advice}"))
        return
    if unmet:
        yield Remark("warnings", at("where", f"asks for what is not there.{unmet}"))
    if not groups and work.by:
        advice = "No selected image has that field"
        if work.by.min_count > 1:
            advice = f"No group reaches {work.by.min_count} images. Lower `min_count`"
        yield Remark("mistakes", at("by", f"makes no picture. {advice}"))
    elif not groups:
        yield Remark("mistakes", at("method", "makes no picture: no image has a positive weight"))
    small = [f"{group} ({len(held)})" for group, held in groups.items() if len(held) < _SMALL_GROUP]
    is_view = show.series[collection.name].align.keyword == "features"
    chosen = work.by and (work.by.min_count > 1 or work.by.sample)
    if small and isinstance(work.by, ByField | Clusters) and not chosen and not is_view:
        advice = f"`min_count: {_SMALL_GROUP}` leaves them out"
        yield Remark("warnings", at("by", f"has groups of very few: {_listed(small)}. {advice}"))


def _unmet(show: Show, work: str, members: Sequence[Member]) -> Iterator[str]:
    if show.series[str(show.works[work].series)].camera:
        return
    for field, wanted in show.works[work].where.values():
        values = {member.fields[field] for member in members if field in member.fields}
        if not any(equals(field, value, wanted) for value in values):
            known = sorted({(value.band or value).text for value in values})
            yield f"No image has {field}: {wanted}. {suggestion(str(wanted), known)}"


def _of_prints(show: Show, composites: Sequence[Composite]) -> Iterator[Remark]:
    """One warning for each `print` key, about the picture that it enlarges most."""
    worst: dict[tuple[str, ...], tuple[float, str]] = {}
    for composite in composites:
        own = show.works[composite.work].print
        settings = show.print.overridden(own)
        try:
            box = settings.box()
        except ValueError:
            continue  # already told
        if not box or not composite.detail:
            continue
        if Still(show, composite, Path(composite.work), settings).softness():
            density = settings.dpi * composite.detail / fitted(composite.picture.aspect, box)[1]
            message = (
                f"at {settings.size}, '{composite.work}' has {density:.0f} source pixels an inch, "
                f"and will look soft from close by. It is sharp up to {sharp_size(composite)}"
            )
            at = ("works", composite.work, "print") if own and own.size else ("print",)
            worst[at] = min(worst.get(at, (density, message)), (density, message))
    for place, (_, message) in worst.items():
        yield Remark("warnings", show.located(place, message))


def sharp_size(composite: Composite) -> str | None:
    """The largest print that looks sharp at arm's length."""
    if not composite.detail:
        return None
    height = 2.54 * composite.detail / SHARP_AT_ARMS_LENGTH
    places = 0 if height >= 10 else 1
    return f"{height * composite.picture.aspect:.{places}f}x{height:.{places}f}cm"


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more
