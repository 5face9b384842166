"""`exhibit explore`: a window that only draws, on an explorer in a process of its own."""

import os
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from exhibit.core import units
from exhibit.core.errors import ExhibitError, Mistake, suggestion
from exhibit.core.options import plain
from exhibit.core.units import Size
from exhibit.live.explorer_saving import Destination
from exhibit.live.messages import Ended
from exhibit.live.process import Child
from exhibit.show.document import read_document
from exhibit.show.loading import check_sources, load_show, make_show
from exhibit.show.model import Show
from exhibit.sources.folders import root_of
from exhibit.stage import controls
from exhibit.stage.compositor import Compositor
from exhibit.stage.explorer.messages import PATIENCE, Shown
from exhibit.stage.playlist import Shot
from exhibit.stage.slides import Screen
from exhibit.store.data import DataFolder

_FAILED_STARTS = 3
_PAUSE = 0.004  # seconds between looks at the pointer


def explore(
    source: Show | str | os.PathLike[str],
    *,
    series: str | None = None,
    align: str | dict[str, Any] | None = None,
    window: str | Size | None = None,
    duration: str | float | None = None,
) -> None:
    """Opens the explorer on a folder, glob, PDF or video, or on a series of a show.

    It runs until it is quit, or for `duration` from when the first picture shows.
    """
    try:
        size = units.screen_size(window) if window else None
        seconds = float("inf") if duration is None else units.seconds(duration)
    except ValueError as error:
        raise Mistake(str(error)) from None
    if isinstance(source, Show) or Path(source).suffix.lower() in (".yaml", ".yml"):
        if align:
            raise Mistake("a show says how its series are aligned. Leave out --align")
        show = source if isinstance(source, Show) else load_show(source)
        name = _chosen(show, series)
        file = show.file or Path(f"{name}.yaml")
        destination = Destination(file.absolute(), name)
    else:
        name = series or root_of(Path(source)).resolve().stem or "images"
        notation = read_document(align, "--align").plain() if isinstance(align, str) else align
        definition = {"images": str(source), "align": notation or "fit"}
        show = make_show({"series": {name: definition}})
        destination = Destination.for_images(name, definition)
    check_sources(show.model_copy(update={"series": {name: show.series[name]}}))
    _run(show, destination, size, seconds)


def _chosen(show: Show, series: str | None) -> str:
    explorable = [name for name, each in show.series.items() if not each.has_visitors]
    if series is None and len(explorable) > 1:
        raise Mistake(f"say which series with --series. {suggestion('', explorable)}")
    wanted = series or (explorable or list(show.series))[0]
    if not (name := next((each for each in show.series if plain(each) == plain(wanted)), None)):
        raise Mistake(f"there is no series '{wanted}'. {suggestion(wanted, explorable)}")
    if name not in explorable:
        raise Mistake(f"'{name}' holds visitors, who are kept only as sums and never explored")
    return name


def _run(show: Show, destination: Destination, size: Size | None, seconds: float) -> None:
    from exhibit.display.window import Window

    name, display = destination.series, show.display
    window = Window(f"exhibit: {name}", size, display.screen, unseen_will_do=True)
    window.show_pointer(True)
    compositor = Compositor(window.size, display.background, 0 if size else display.rotate)
    arguments = show, name, DataFolder.of(show.file), compositor.upright, destination
    explorer = Child("explorer", lambda: arguments, PATIENCE)
    list(explorer.poll(time.monotonic()))  # it starts while the title is set
    shot = Shot(Screen(compositor.upright, show.lettering).card(name, ""))
    end = float("inf")
    try:
        while (now := time.monotonic()) < end:
            for press in window.presses(drags=True):
                if press.key in controls.QUIT:
                    return
                explorer.send(replace(press, at=press.at and compositor.upright_point(*press.at)))
            for message in explorer.poll(now):
                if isinstance(message, Ended) and message.error:
                    raise message.error
                if isinstance(message, Shown):
                    shot = Shot(message.slide, now, message.fade, gentle=False)
                    end = min(end, now + seconds) if message.is_ready else end
            if explorer.starts > _FAILED_STARTS:
                raise ExhibitError("the explorer keeps stopping. The lines above say why")
            if compositor.show(shot, now) or window.needs_redraw:
                window.show(compositor.frame)
            time.sleep(_PAUSE)
    finally:
        explorer.stop()
        window.close()
