"""From a file to a checked show. Every mistake is named with its file and line."""

import os
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from exhibit.combine.groupings import GROUPINGS
from exhibit.core.errors import Mistake, suggestion
from exhibit.core.fields import BUILT_IN_FIELDS
from exhibit.core.files import missing
from exhibit.core.names import folded, safe_name
from exhibit.core.table import read_columns
from exhibit.measure.scene import SCENE_BANDS
from exhibit.show.defaults import completed
from exhibit.show.document import Node, load_document, located
from exhibit.show.mistakes import Location, Problems, problems_in, raise_any
from exhibit.show.model import Show, Work
from exhibit.show.printing import Print
from exhibit.show.series import Sample, Series
from exhibit.sources.folders import root_of
from exhibit.sources.name_pattern import NamePattern
from exhibit.sources.samples import SAMPLE_FIELDS


def load_show(file: Show | str | os.PathLike[str]) -> Show:
    """A show that is already loaded is returned as it is."""
    if isinstance(file, Show):
        return file
    path = Path(file)
    document = load_document(path)
    return make_show(document.plain(), path, document)


def make_show(given: Any, file: Path | None = None, document: Node | None = None) -> Show:
    """A show from plain values, with the works and playlist that it leaves unsaid filled in."""
    try:
        show = Show.model_validate(given)
    except ValidationError as error:
        raise_any(partial(located, file, document), problems_in(error))
    show._file, show._document, show._written = file, document, given
    show = completed(show)
    raise_any(show.located, _unknown_names(show))
    raise_any(show.located, _cameras_without_folders(show))
    return show


def make_print(**given: Any) -> Print:
    """From a command's options, which are None if they were not given."""
    try:
        return Print.model_validate(given)
    except ValidationError as error:
        raise Mistake("\n".join(words for _, words in problems_in(error))) from None


def check_sources(show: Show, may_be_absent: Collection[str] = ()) -> None:
    """Raises for paths that do not exist and fields that no image can have."""
    raise_any(show.located, _missing_paths(show, may_be_absent))
    raise_any(show.located, _unknown_fields(show))


def _unknown_names(show: Show) -> Problems:
    curated = [name for name, each in show.series.items() if each.has_shapes]
    for name, series in show.series.items():
        if series.face_space and (space := series.face_space.series) not in curated:
            problem = f"'{space}' is no series of `images` with `align: face` and its usual warp"
            yield ("series", name, "face_space"), f"{problem}. {suggestion(space, curated)}"
    for name, work in show.works.items():
        for position, panel in enumerate(work.panels):
            where = ("works", name, "panels", position)
            if panel not in show.works:
                yield where, f"there is no work '{panel}'. {suggestion(panel, show.works)}"
            elif show.works[panel].panels:
                yield where, f"'{panel}' has panels of its own, so it cannot be one"
        if not work.panels and work.series not in show.series:
            advice = suggestion(str(work.series), show.series)
            what = "needs a series" if work.series == name else f"names no series '{work.series}'"
            yield ("works", name, "series"), f"the work '{name}' {what}. {advice}"
    for position, entry in enumerate(show.playlist):
        if entry.explore and entry.explore not in show.series:
            advice = suggestion(entry.explore, show.series)
            yield ("playlist", position), f"there is no series '{entry.explore}'. {advice}"
        elif entry.explore and show.series[entry.explore].has_visitors:
            yield (
                ("playlist", position),
                f"'{entry.explore}' holds visitors, who are never explored",
            )
        elif entry.work not in show.works:
            advice = suggestion(entry.work, show.works)
            yield ("playlist", position), f"there is no work '{entry.work}'. {advice}"


def _cameras_without_folders(show: Show) -> Problems:
    """What a camera takes is kept in a folder named after its series."""
    owners: dict[str, str] = {}
    for name in show.cameras:
        if not (folder := folded(safe_name(name))):
            yield ("series", name), f"'{name}' has a camera, so its name needs a letter or a digit"
        elif (owner := owners.setdefault(folder, name)) != name:
            yield ("series", name), f"'{name}' and '{owner}' would share a folder. Rename one"


def paths_named(show: Show) -> Iterator[tuple[Location, Path]]:
    """Each file or folder that must exist, and where in the show it is named."""
    if show.display.font:
        yield ("display", "font"), show.path(show.display.font)
    for name, series in show.series.items():
        if series.metadata:
            yield ("series", name, "metadata"), show.path(series.metadata)
        for position, place in enumerate(series.images):
            is_made = series.camera and not position  # a camera makes the folder that it saves to
            if isinstance(place, Path) and not is_made:
                yield ("series", name, "images", position), root_of(show.path(place))


def _missing_paths(show: Show, may_be_absent: Collection[str]) -> Problems:
    for location, path in paths_named(show):
        if not os.path.exists(path) and str(path) not in may_be_absent:
            yield location, missing(path)


def _fields_of(show: Show, series: Series) -> list[str]:
    names = [*BUILT_IN_FIELDS, *SCENE_BANDS, *series.align.measures, *series.ask]
    if series.metadata:
        names += read_columns(show.path(series.metadata))
    if series.fields:
        names += NamePattern(series.fields.from_name).names
    for place in series.images:
        names += SAMPLE_FIELDS[place.sample] if isinstance(place, Sample) else ()
    return names


def fields_read(work: Work) -> Iterator[tuple[Location, str]]:
    """Each field that a work reads, and where in the work it is named."""
    yield from ((("where", *path), path[-1]) for path in work.where.fields())
    where = ("layout",) if work.is_map else ("by", "name")
    yield from ((where, name) for name in (work.by.fields() if work.by else ()))
    yield from ((("method",), name) for name in work.method.fields())


def _unknown_fields(show: Show) -> Problems:
    for series_name, series in show.series.items():
        if series.metadata and not os.path.exists(show.path(series.metadata)):
            continue  # on a share that is away; its columns are unknown
        known = _fields_of(show, series)
        for name, work in show.works.items():
            for location, field in fields_read(work) if work.series == series_name else ():
                if field not in known:
                    keywords = GROUPINGS.keywords if location[0] == "by" else ()
                    yield (
                        ("works", name, *location),
                        f"'{series_name}' has no field '{field}'. "
                        + suggestion(field, [*known, *keywords]),
                    )
