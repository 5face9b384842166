"""Renders a show to stills or prints."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from exhibit.core.errors import ExhibitError, Mistake
from exhibit.core.units import Size
from exhibit.output.destination import StillNames, format_of
from exhibit.output.stills import Still, check_print
from exhibit.output.unchanged import Rendered, unless_unchanged
from exhibit.show.loading import check_sources, load_show, make_print
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.studio.darkroom import Composite
from exhibit.studio.report import Report, Written
from exhibit.studio.studio import Studio
from exhibit.studio.workshop import Progress

SOFT_PRINTS = "prints larger than their sources"

Pathlike = str | os.PathLike[str]


class NothingToShow(ExhibitError):
    """No picture could be made. Its report says what became of each image."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report


def render(
    show: Show | Pathlike,
    output: Pathlike,
    works: Sequence[str] = (),
    *,
    size: str | Size | None = None,
    format: str | None = None,
    print: bool = False,
    dpi: float | None = None,
    border: str | None = None,
    profile: Pathlike | None = None,
    data: Pathlike | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Writes the pictures of the named works, or of all, into a folder. Each fits within `size`.

    With `print`, each is made as the `print` keys of the show say, unless it is said here.
    `cluster` is the address of a Dask scheduler, whose workers then read the images.
    """
    show = show if isinstance(show, Show) else load_show(show)
    folder, names, print = Path(output), StillNames(), bool(print or border or profile)
    if folder.is_file():
        raise Mistake(f"{folder} is a file. Give a folder for the pictures")
    profile = profile and Path(profile).expanduser().absolute()
    kind = format_of(format) if format else None if print else "png"
    asked = make_print(size=size, dpi=dpi, border=border, profile=profile, format=kind)
    settings = {
        name: show.print.overridden(work.print).overridden(asked) if print else asked
        for name, work in show.works.items()
        if name in (works or show.works)
    }
    for each in set(settings.values()):
        check_print(each, show.folder)

    def rendered(studio: Studio) -> Rendered:
        files: list[Path] = []

        def still(composite: Composite) -> Still:
            own = settings[composite.work]
            file = folder / f"{names.next(composite)}.{(format or own.format).lower().lstrip('.')}"
            made = Still(show, composite, file, own if print else None, own.dpi)
            files.extend(made.files())
            return made

        return Rendered.of(write_stills(map(still, studio.composites()), studio), names, files)

    report, kept = Report(), DataFolder.of(show.file, data)
    profiles = [show.path(each.profile) for each in settings.values() if each.profile]
    # The works of one size are made together, so that their images are read once.
    by_box: dict[Size | None, list[str]] = {}
    for name in works or show.works:
        by_box.setdefault(settings.get(name, asked).box(), []).append(name)
    for box, chosen in by_box.items():
        studio = Studio(show, box, works=chosen, data=kept, progress=progress, cluster=cluster)
        with studio:
            check_sources(studio.show)
            given = settings, format, print, report.pictures
            made = unless_unchanged(partial(rendered, studio), studio, folder, given, profiles)
        names = made.names
        _merge(report, made.report)
    note_empty_works(report, show, settings, {picture.work for picture in report.pictures})
    return report


def note_empty_works(report: Report, show: Show, works: Iterable[str], made: set[str]) -> None:
    """Raises if none was made."""
    empty = [
        f"{name}: {report.why_empty(show.series_of(name)[0])}" for name in works if name not in made
    ]
    if empty and not made:
        raise NothingToShow("\n".join(empty), report)
    if empty:
        report.notes["works with no picture"] = empty


def write_stills(stills: Iterable[Still], studio: Studio) -> Report:
    """Small stills are written side by side, and a large one by all the workers together."""
    pictures: list[Written] = []
    soft: list[str] = []

    def write(still: Still) -> tuple[Written, str | None]:
        return still.write(studio.workshop), still.softness()

    for is_small, run in groupby(stills, lambda still: still.is_small):
        for written, softness in (studio.workshop.run if is_small else map)(write, run):
            pictures.append(written)
            soft += [softness] if softness else []
    report = studio.report()
    report.pictures = pictures
    report.notes |= {SOFT_PRINTS: soft} if soft else {}
    return report


def _merge(report: Report, more: Report) -> None:
    rows = {(row.series, row.name): row for row in report.inputs}
    rows |= {
        (row.series, row.name): row
        for row in more.inputs
        if row.used or (row.series, row.name) not in rows
    }
    report.inputs = [*rows.values()] if report.inputs else more.inputs
    report.is_unchanged = more.is_unchanged and (report.is_unchanged or not report.pictures)
    report.pictures += more.pictures
    for heading, names in more.notes.items():
        report.notes[heading] = list(dict.fromkeys([*report.notes.get(heading, ()), *names]))
