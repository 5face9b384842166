"""`exhibit explore`: a window, on an explorer in a process of its own."""

import os
import time
from functools import cache
from typing import TYPE_CHECKING, Any

from exhibit.live.process import Child

if TYPE_CHECKING:
    from exhibit.live.explorer.window import ExplorerWindow
    from exhibit.show.model import Show

PATIENCE = 60
"""Seconds of silence after which an explorer has hung."""


def explore(
    source: "Show | str | os.PathLike[str]",
    *,
    series: str | None = None,
    align: str | dict[str, Any] | None = None,
    window: str | tuple[int, int] | None = None,
    duration: str | float | None = None,
) -> None:
    """Opens the explorer on a folder, glob, PDF or video, or on a series of a show.

    It runs until it is quit, or for `duration` from when the first picture shows.
    """

    @cache
    def opened() -> "ExplorerWindow":
        from exhibit.live.explorer.window import ExplorerWindow

        return ExplorerWindow(source, series, align, window, duration)

    # A child is asked for its arguments once it has started, so both processes import at once.
    explorer = Child("explorer.loop", lambda: (opened().setup,), PATIENCE)
    try:
        list(explorer.poll(time.perf_counter()))
        opened().run(explorer)
    finally:
        explorer.stop()
