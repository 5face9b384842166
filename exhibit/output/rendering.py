"""Renders a show, or one average, to stills."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exhibit.core import units
from exhibit.core.errors import ExhibitError, Mistake
from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.output.stills import (
    StillNames,
    check_not_a_source,
    format_of,
    is_composite,
    write_still,
)
from exhibit.show.document import read_document
from exhibit.show.loading import check_sources, load_show, make_show
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.studio.report import Report, Written
from exhibit.studio.studio import Composite, Studio
from exhibit.studio.workshop import Progress

Pathlike = str | os.PathLike[str]
Notation = str | dict[str, Any]
"""An operator as a show file gives it: `"face"`, or `{"face": {"warp": "eyes"}}`."""


class NothingToShow(ExhibitError):
    """No picture could be made. Its report says what became of each image."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report


@dataclass(frozen=True)
class Average:
    composite: Composite
    report: Report

    @property
    def count(self) -> int:
        return self.composite.count

    @property
    def pixels(self) -> Array:
        """`float32` sRGB from 0 to 1, shaped (height, width, 3)."""
        return self.composite.draw().colour


def average(
    inputs: Pathlike | Sequence[Pathlike],
    output: Pathlike | None = None,
    *,
    align: Notation = "fit",
    method: Notation = "mean",
    finish: Notation | Sequence[Notation] = (),
    size: str | Size | None = None,
    dpi: float = 300,
    step: int | str = 1,
    progress: Progress | None = None,
) -> Average:
    """Layers folders, globs or files into one picture, and writes it if `output` is given."""
    places = [
        Path(each) for each in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
    ]
    box, file = _box(size, dpi), Path(output) if output else None
    if file:
        format_of(file.suffix)
        if is_composite(file):  # as a shell's *.png names it the second time
            places = [place for place in places if place.absolute() != file.absolute()]
    finishes = [_read(each) for each in ([finish] if isinstance(finish, str | dict) else finish)]
    series = {"images": places, "align": _read(align), "step": str(step)}
    work = {
        "method": _read(method),
        "finish": [
            one for each in finishes for one in (each if isinstance(each, list) else [each])
        ],
    }
    series["aspect"] = box and f"{box[0]}:{box[1]}"
    show = make_show({"series": {"images": series}, "works": {"average": work}})
    check_sources(show)
    with Studio(show, box, progress=progress) as studio:
        if file:
            check_not_a_source(file, _sources(studio))
        composites, report = list(studio.composites()), studio.report()
    if not composites:
        raise NothingToShow(report.why_empty("images"), report)
    if file:
        write_still(composites[0], file, dpi=dpi)
        report.pictures.append(_written(composites[0], file))
    return Average(composites[0], report)


def render(
    show: Show | Pathlike,
    output: Pathlike,
    works: Sequence[str] = (),
    *,
    size: str | Size | None = None,
    format: str = "png",
    data: Pathlike | None = None,
    progress: Progress | None = None,
) -> Report:
    """Writes the pictures of the named works, or of all, into a folder. Each fits within `size`."""
    show = show if isinstance(show, Show) else load_show(show)
    format_of(format)
    folder, names = Path(output), StillNames()
    if folder.is_file():
        raise Mistake(f"{folder} is a file. Give a folder for the pictures")
    with Studio(
        show, _box(size, 300), works=works, data=DataFolder.of(show.file, data), progress=progress
    ) as studio:
        check_sources(studio.show)
        sources = _sources(studio)

        def write(job: tuple[Composite, Path]) -> Written:
            check_not_a_source(job[1], sources)
            write_still(*job, background=studio.show.display.background)
            return _written(*job)

        extension = format.lower().lstrip(".")
        jobs = ((each, folder / f"{names.next(each)}.{extension}") for each in studio.composites())
        pictures = list(studio.workshop.run(write, jobs))
        report = studio.report()
    report.pictures = pictures
    made = {picture.work for picture in pictures}
    if empty := [
        f"{name}: {report.why_empty(str(work.series))}"
        for name, work in studio.show.works.items()
        if name not in made
    ]:
        if not made:
            raise NothingToShow("\n".join(empty), report)
        report.notes["works with no picture"] = empty
    return report


def _sources(studio: Studio) -> list[str]:
    names = dict.fromkeys(str(work.series) for work in studio.show.works.values())
    return [file for name in names for file in studio.collection(name).files()]


def _box(size: str | Size | None, dpi: float) -> Size | None:
    if not 1 <= dpi <= 10_000:
        raise Mistake(f"dpi: expected from 1 to 10,000, not {dpi:g}")
    try:
        return units.size(size, dpi) if size else None
    except ValueError as error:
        raise Mistake(f"size: {error}") from None


def _read(notation: Notation) -> Any:
    if not isinstance(notation, str):
        return notation
    text = f"[{notation}]" if "," in notation and not set(notation) & set("{[") else notation
    return read_document(text, notation).plain()


def _written(composite: Composite, file: Path) -> Written:
    group, label = composite.group or None, composite.label or None
    return Written(composite.work, group, label, file.name, composite.count)
