"""A curator's window on the explorer, which only draws."""

import os
import time
from dataclasses import replace
from typing import Any

from exhibit.core.errors import ExhibitError
from exhibit.core.units import Size
from exhibit.display.window import Window
from exhibit.live.explorer.choosing import chosen
from exhibit.live.explorer.setup import Setup
from exhibit.live.messages import Ended
from exhibit.live.player import size_and_seconds
from exhibit.live.process import Child
from exhibit.show.loading import check_sources
from exhibit.show.model import Show
from exhibit.stage import controls
from exhibit.stage.compositor import Compositor
from exhibit.stage.explorer.messages import Shown
from exhibit.stage.playlist import Shot
from exhibit.stage.slides import Screen
from exhibit.store.data import DataFolder

_FAILED_STARTS = 3
_PAUSE = 0.004  # seconds between looks at the pointer


class ExplorerWindow:
    def __init__(
        self,
        source: Show | str | os.PathLike[str],
        series: str | None,
        align: str | dict[str, Any] | None,
        window: str | Size | None,
        duration: str | float | None,
    ) -> None:
        size, self._seconds = size_and_seconds(window, duration)
        show, destination = chosen(source, series, align)
        name, display = destination.series, show.display
        check_sources(show.model_copy(update={"series": {name: show.series[name]}}))
        self._window = Window(f"exhibit: {name}", size, display.screen, unseen_will_do=True)
        self._window.show_pointer(True)
        turn = 0 if size else display.rotate
        self._compositor = Compositor(self._window.size, display.background, turn)
        upright = self._compositor.upright
        self._card = Screen(upright, show.lettering).card(name, "")
        self.setup = Setup(show, name, DataFolder.of(show.file), upright, destination)

    def run(self, explorer: Child) -> None:
        window, compositor = self._window, self._compositor
        shot, end = Shot(self._card), float("inf")
        try:
            while (now := time.perf_counter()) < end:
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
                window.show(compositor.frame, compositor.show(shot, now))
                time.sleep(_PAUSE)
        finally:
            window.close()
