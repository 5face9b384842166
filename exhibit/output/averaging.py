"""Layers some images into one picture, with no show file."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.finish.layouts.grid import Grid
from exhibit.output.destination import check_free, format_of
from exhibit.output.rendering import NothingToShow, Pathlike, write_stills
from exhibit.output.stills import Still, check_print
from exhibit.show.document import read_document
from exhibit.show.loading import check_sources, make_print, make_show
from exhibit.sources.formats import is_composite
from exhibit.studio.darkroom import Composite
from exhibit.studio.report import Report
from exhibit.studio.studio import Studio
from exhibit.studio.workshop import Progress

Notation = str | dict[str, Any]
"""An operator as a show file gives it: `"face"`, or `{"face": {"warp": "eyes"}}`."""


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
    dpi: float | None = None,
    border: str | None = None,
    profile: Pathlike | None = None,
    step: int | str = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Average:
    """Layers folders, globs or files into one picture, and writes it if `output` is given.

    A size on paper, a `dpi`, a `border` or a `profile` makes it a print. `cluster` is the address
    of a Dask scheduler, whose workers then read the images.
    """
    places = [
        Path(each) for each in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
    ]
    file = Path(output) if output else None
    if file and is_composite(file):  # as a shell's *.png names it the second time
        places = [place for place in places if place.absolute() != file.absolute()] or places
    format = format_of(file.suffix) if file else None
    settings = make_print(size=size, dpi=dpi, border=border, profile=profile, format=format)
    is_print = bool(dpi or border or profile or _is_on_paper(size))
    finishes = [_read(each) for each in ([finish] if isinstance(finish, str | dict) else finish)]
    series = {"images": places, "align": _read(align), "step": str(step)}
    work = {
        "method": _read(method),
        "finish": [
            one for each in finishes for one in (each if isinstance(each, list) else [each])
        ],
    }
    check_print(settings, Path.cwd())
    if box := settings.box():
        series["aspect"] = f"{box[0]}:{box[1]}"
    show = make_show({"series": {"images": series}, "works": {"average": work}})
    check_sources(show)
    if file:
        check_free(file, show)
    with Studio(show, box, progress=progress, cluster=cluster) as studio:
        composites = list(studio.composites())
        if len(composites) > 1:
            composites = studio.laid_out("average", Grid())
        chosen = settings if is_print else None
        stills = [Still(show, each, file, chosen, settings.dpi) for each in composites if file]
        report = write_stills(stills, studio)
    if not composites:
        raise NothingToShow(report.why_empty("images"), report)
    return Average(composites[0], report)


def _is_on_paper(size: str | Size | None) -> bool:
    return isinstance(size, str) and not re.fullmatch(r"[\d\W]*(p?x[\d\W]*)*", size.lower())


def _read(notation: Notation) -> Any:
    if not isinstance(notation, str):
        return notation
    text = f"[{notation}]" if "," in notation and not set(notation) & set("{[") else notation
    return read_document(text, notation).plain()
