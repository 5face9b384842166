"""Fills in what a show file leaves unsaid: its works, its playlist and each work's series."""

from collections.abc import Callable, Collection
from pathlib import Path

from exhibit.combine.groupings import Grouping
from exhibit.core.names import safe_name
from exhibit.core.options import plain
from exhibit.show.model import Entry, Show, Work


def completed(show: Show) -> Show:
    series_named, work_named = _speller(show.series), _speller(show.works or show.series)
    only = next(iter(show.series)) if len(show.series) == 1 else None
    works = {
        name: work.model_copy(
            update={
                "series": None if work.panels else series_named(work.series or only or name),
                "panels": tuple(map(work_named, work.panels)),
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
        _explored(entry, series_named(entry.explore), show, works)
        if entry.explore
        else entry.model_copy(update={"work": work_named(entry.work)})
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


def _explored(entry: Entry, series: str, show: Show, works: dict[str, Work]) -> Entry:
    """The series' mean, added if need be, stands in while the explorer loads and in a film."""
    means = (
        name
        for name, work in works.items()
        if work.series == series and not (work.by or work.model_fields_set & {"where", "method"})
    )
    name = next(means, f"{series}-explored")
    if series in show.series:
        works.setdefault(name, Work(series=series))
    return entry.model_copy(update={"work": name, "explore": series})


def _speller(names: Collection[str]) -> Callable[[str], str]:
    """Gives a name as it was defined, whatever its letter case where it is used."""
    defined = {plain(name): name for name in reversed(list(names))}
    return lambda written: written if written in names else defined.get(plain(written), written)
