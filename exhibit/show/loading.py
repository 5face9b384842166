"""From a file to a checked show. Every mistake is named with its file and line."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from exhibit.combine.groupings import GROUPINGS, Grouping
from exhibit.core.errors import Mistake, suggestion
from exhibit.core.fields import BUILT_IN_FIELDS
from exhibit.core.options import BadKey, plain
from exhibit.core.table import read_table, read_text, safe_name
from exhibit.measure.scene import SCENE_BANDS
from exhibit.show.document import MAX_SHOW_BYTES, Node, read_document
from exhibit.show.model import Entry, Sample, Series, Show, Work
from exhibit.show.printing import Print
from exhibit.sources.folders import root_of
from exhibit.sources.name_pattern import NamePattern
from exhibit.sources.samples import SAMPLE_FIELDS

Location = tuple[str | int, ...]
Problems = Iterable[tuple[Location, str]]

_EXPECTED = {
    "model_type": "keys with values, as in {key: value}",
    "dict_type": "keys with values, as in {key: value}",
    "tuple_type": "a list, as in [a, b]",
    "string_type": 'text. Put "quotes" around text that holds braces or a colon',
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "float_parsing": "a number, as in 0.5",
    "float_type": "a number, as in 0.5",
    "bool_parsing": "yes or no",
}


def load_show(file: str | os.PathLike[str]) -> Show:
    path = Path(file)
    if path.is_dir():
        raise Mistake(f"{path} is a folder. Give a show file, such as show.yaml")
    if not path.exists():
        raise Mistake(missing(path))
    document = read_document(read_text(path, MAX_SHOW_BYTES), str(path))
    return make_show(document.plain(), path, document)


def make_show(given: Any, file: Path | None = None, document: Node | None = None) -> Show:
    """A show from plain values, with the works and playlist that it leaves unsaid filled in."""
    bare = Show.model_construct(series={})
    bare._file, bare._document = file, document
    try:
        show = Show.model_validate(given)
    except ValidationError as error:
        problems = error.errors(include_url=False)
        misspelt = {each["loc"][:-1] for each in problems if each["type"] == "extra_forbidden"}
        raise _mistakes(
            bare,
            (
                (each["loc"], _explained(each))
                for each in problems
                if each["type"] != "missing" or each["loc"][:-1] not in misspelt
            ),
        ) from None
    show._file, show._document, show._written = file, document, given
    show = _completed(show)
    if unknown := list(_unknown_names(show)):
        raise _mistakes(show, unknown)
    return show


def make_print(**given: Any) -> Print:
    """From a command's options, which are None if they were not given."""
    try:
        return Print.model_validate(given)
    except ValidationError as error:
        raise Mistake("\n".join(map(_explained, error.errors(include_url=False)))) from None


def check_sources(show: Show, may_be_absent: Collection[str] = ()) -> None:
    """Raises for paths that do not exist and fields that no image can have."""
    problems = [*_missing_paths(show, may_be_absent)] or [*_unknown_fields(show)]
    if problems:
        raise _mistakes(show, problems)


def missing(path: Path) -> str:
    """Says that a path does not exist, and offers the nearest name that does."""
    absent = path
    while not os.path.exists(absent.parent) and absent.parent != absent:
        absent = absent.parent
    try:
        advice = suggestion(absent.name, (entry.name for entry in absent.parent.iterdir()))
    except OSError:
        advice = ""
    return f"'{path}' does not exist." + (f" {advice}" if advice.startswith("Did") else "")


def _mistakes(show: Show, problems: Problems) -> Mistake:
    return Mistake("\n".join(dict.fromkeys(show.located(*problem) for problem in problems)))


def _explained(error: Mapping[str, Any]) -> str:
    kind, given = error["type"], error["input"]
    key = next((step for step in reversed(error["loc"]) if isinstance(step, str)), "the show")
    if isinstance(given, BadKey):
        return given.advice
    if kind == "missing":
        return (
            f"'{key}' {'is missing' if isinstance(error['loc'][-1], str) else 'needs more values'}"
        )
    if kind == "value_error":
        return f"{key}: {error['ctx']['error']}"
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", error["ctx"]["expected"])
        return f"{key}: unknown choice '{given}'. {suggestion(str(given), choices)}"
    if kind == "too_short" and not given:
        return f"'{key}' is empty"
    written = f" (got '{given}')" if isinstance(given, str) else ""
    if kind in _EXPECTED:
        return f"{key}{written}: expected {_EXPECTED[kind]}"
    return f"{key}{written}: {error['msg'].removeprefix('Input ')}"


def _named(written: str, names: Collection[str]) -> str:
    """The name as it was defined, whatever its letter case here."""
    alike = (name for name in names if plain(name) == plain(written))
    return written if written in names else next(alike, written)


def _completed(show: Show) -> Show:
    only = next(iter(show.series)) if len(show.series) == 1 else None
    works = {
        name: work.model_copy(
            update={
                "series": None if work.panels else _named(work.series or only or name, show.series),
                "panels": tuple(_named(panel, show.works) for panel in work.panels),
                "by": _grouping(work),
                "caption": work.caption.within(show.languages),
            },
        )
        for name, work in (show.works or dict.fromkeys(show.series, Work())).items()
    }
    series = {
        # A copy stand or a timed camera saves into a folder named after its series.
        name: each
        if each.images or each.has_visitors
        else each.model_copy(update={"images": (Path(safe_name(name)),)})
        for name, each in show.series.items()
    }
    playlist = tuple(
        _explored(entry, show, works)
        if entry.explore
        else entry.model_copy(update={"work": _named(entry.work, works)})
        for entry in show.playlist or (Entry(work=name) for name in works)
    )
    flowing = {name for name, work in works.items() if work.method.flows and not work.layout}
    playlist = tuple(
        each.model_copy(update={"hold": each.hold or 0}) if each.work in flowing else each
        for each in playlist
    )
    return show.model_copy(
        update={
            "series": series,
            "works": works,
            "playlist": playlist,
            "title": show.title.within(show.languages),
        }
    )


def _grouping(work: Work) -> Grouping | None:
    if not work.is_map:
        return work.by
    from exhibit.combine.groupings.places import Places

    return Places.model_validate({"map": work.layout})


def _explored(entry: Entry, show: Show, works: dict[str, Work]) -> Entry:
    """The series' mean, added if need be, stands in while the explorer loads and in a film."""
    series = _named(str(entry.explore), show.series)
    means = (
        name
        for name, work in works.items()
        if work.series == series and not (work.by or work.model_fields_set & {"where", "method"})
    )
    name = next(means, f"{series}-explored")
    if series in show.series:
        works.setdefault(name, Work(series=series))
    return entry.model_copy(update={"work": name, "explore": series})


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


def paths_named(show: Show) -> Iterator[tuple[Location, Path]]:
    """Each file or folder that must exist, and where in the show it is named."""
    if show.display.font:
        yield ("display", "font"), show.path(show.display.font)
    for name, series in show.series.items():
        if series.metadata:
            yield ("series", name, "metadata"), show.path(series.metadata)
        for position, place in enumerate(series.images):
            if isinstance(place, Path) and (
                position or not series.camera
            ):  # a camera makes its own
                yield ("series", name, "images", position), root_of(show.path(place))


def _missing_paths(show: Show, may_be_absent: Collection[str]) -> Problems:
    for location, path in paths_named(show):
        if not os.path.exists(path) and str(path) not in may_be_absent:
            yield location, missing(path)


def _fields_of(show: Show, series: Series) -> list[str]:
    names = [*BUILT_IN_FIELDS, *SCENE_BANDS, *series.align.measures, *series.ask]
    if series.metadata:
        names += read_table(show.path(series.metadata)).columns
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
                    keywords = [each.keyword for each in GROUPINGS] if location[0] == "by" else []
                    yield (
                        ("works", name, *location),
                        f"'{series_name}' has no field '{field}'. "
                        + suggestion(field, [*known, *keywords]),
                    )
