"""The bundled show."""

import os
from pathlib import Path

from exhibit.core.errors import NoScreen
from exhibit.core.units import Size
from exhibit.live.player import play
from exhibit.output.rendering import render
from exhibit.show.loading import load_show
from exhibit.store.cache import cache_folder
from exhibit.studio.report import Report
from exhibit.studio.workshop import Progress

DEMO_SHOW = Path(__file__).with_name("demo.yaml")
_FALLBACK_FOLDER = "demo-pictures"
_STILL_SIZE = (1600, 1200)


def demo(
    output: str | os.PathLike[str] | None = None,
    *,
    window: str | Size | None = None,
    duration: str | float | None = None,
    progress: Progress | None = None,
) -> tuple[Path, Report] | None:
    """Plays the demo. Given `output`, or with no screen, renders it and returns where."""
    show = load_show(DEMO_SHOW)
    if output is None:
        try:
            data, timed = cache_folder() / "demo.data", duration is not None
            play(show, window=window, duration=duration, data=data, unseen_will_do=timed)
            return None
        except NoScreen:
            output = _FALLBACK_FOLDER
    return Path(output).absolute(), render(show, output, size=_STILL_SIZE, progress=progress)
