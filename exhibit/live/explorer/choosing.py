"""Which series a curator has asked to explore, and where its views are to be saved."""

import os
from pathlib import Path
from typing import Any

from exhibit.core.errors import Mistake, suggestion
from exhibit.core.options import plain
from exhibit.live.explorer.saving import Destination
from exhibit.show.document import read_document
from exhibit.show.loading import load_show, make_show
from exhibit.show.model import Show
from exhibit.sources.folders import root_of


def chosen(
    source: Show | str | os.PathLike[str], series: str | None, align: str | dict[str, Any] | None
) -> tuple[Show, Destination]:
    if isinstance(source, Show) or Path(source).suffix.lower() in (".yaml", ".yml"):
        if align:
            raise Mistake("a show says how its series are aligned. Leave out --align")
        show = load_show(source)
        name = _series_named(show, series)
        return show, Destination((show.file or Path(f"{name}.yaml")).absolute(), name)
    name = series or root_of(Path(source)).resolve().stem or "images"
    notation = read_document(align, "--align").plain() if isinstance(align, str) else align
    definition = {"images": str(source), "align": notation or "fit"}
    return make_show({"series": {name: definition}}), Destination.for_images(name, definition)


def _series_named(show: Show, series: str | None) -> str:
    explorable = [name for name, each in show.series.items() if not each.has_visitors]
    if series is None and len(explorable) > 1:
        raise Mistake(f"say which series with --series. {suggestion('', explorable)}")
    wanted = series or (explorable or list(show.series))[0]
    if not (name := next((each for each in show.series if plain(each) == plain(wanted)), None)):
        raise Mistake(f"there is no series '{wanted}'. {suggestion(wanted, explorable)}")
    if name not in explorable:
        raise Mistake(f"'{name}' holds visitors, who are kept only as sums and never explored")
    return name
