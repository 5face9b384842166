"""A curator at the explorer: what is to be explored, and a window that only draws."""

import os
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from exhibit.core import units
from exhibit.core.errors import ExhibitError, Mistake, suggestion
from exhibit.core.options import plain
from exhibit.core.units import Size
from exhibit.display.window import Window
from exhibit.live.explorer_saving import Destination
from exhibit.live.messages import Ended
from exhibit.live.process import Child
from exhibit.show.document import read_document
from exhibit.show.loading import check_sources, load_show, make_show
from exhibit.show.model import Show
from exhibit.sources.folders import root_of
from exhibit.stage import controls
from exhibit.stage.compositor import Compositor
from exhibit.stage.explorer.messages import Shown
from exhibit.stage.playlist import Shot
from exhibit.stage.slides import Screen
from exhibit.store.data import DataFolder

_FAILED_STARTS = 3
_PAUSE = 0.004  # seconds between looks at the pointer


class Sitting:
    def __init__(
        self,
        source: Show | str | os.PathLike[str],
        series: str | None,
        align: str | dict[str, Any] | None,
        window: str | Size | None,
        duration: str | float | None,
    ) -> None:
        try:
            size = units.screen_size(window) if window else None
            self._seconds = float("inf") if duration is None else units.seconds(duration)
        except ValueError as error:
            raise Mistake(str(error)) from None
        show, destination = _subject(source, series, align)
        name, display = destination.series, show.display
        check_sources(show.model_copy(update={"series": {name: show.series[name]}}))
        self._window = Window(f"exhibit: {name}", size, display.screen, unseen_will_do=True)
        self._window.show_pointer(True)
        turn = 0 if size else display.rotate
        self._compositor = Compositor(self._window.size, display.background, turn)
        upright = self._compositor.upright
        self._card = Screen(upright, show.lettering).card(name, "")
        self.arguments = show, name, DataFolder.of(show.file), upright, destination

    def run(self, explorer: Child) -> None:
        window, compositor = self._window, self._compositor
        shot, end = Shot(self._card), float("inf")
        try:
            while (now := time.monotonic()) < end:
                for press in window.presses(drags=True):
                    if press.key in controls.QUIT:
                        return
                    upright = press.at and compositor.upright_point(*press.at)
                    explorer.send(replace(press, at=upright))
                for message in explorer.poll(now):
                    if isinstance(message, Ended) and message.error:
                        raise message.error
                    if isinstance(message, Shown):
                        shot = Shot(message.slide, now, message.fade, gentle=False)
                        end = min(end, now + self._seconds) if message.is_ready else end
                if explorer.starts > _FAILED_STARTS:
                    raise ExhibitError("the explorer keeps stopping. The lines above say why")
                if compositor.show(shot, now) or window.needs_redraw:
                    window.show(compositor.frame)
                time.sleep(_PAUSE)
        finally:
            window.close()


def _subject(
    source: Show | str | os.PathLike[str], series: str | None, align: str | dict[str, Any] | None
) -> tuple[Show, Destination]:
    if isinstance(source, Show) or Path(source).suffix.lower() in (".yaml", ".yml"):
        if align:
            raise Mistake("a show says how its series are aligned. Leave out --align")
        show = source if isinstance(source, Show) else load_show(source)
        name = _chosen(show, series)
        return show, Destination((show.file or Path(f"{name}.yaml")).absolute(), name)
    name = series or root_of(Path(source)).resolve().stem or "images"
    notation = read_document(align, "--align").plain() if isinstance(align, str) else align
    definition = {"images": str(source), "align": notation or "fit"}
    return make_show({"series": {name: definition}}), Destination.for_images(name, definition)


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
