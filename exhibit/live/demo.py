"""The bundled show."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from exhibit.core.errors import ExhibitError, NoScreen
from exhibit.core.units import Size
from exhibit.live.player import play
from exhibit.output.rendering import render
from exhibit.show.document import load_document
from exhibit.show.loading import make_show
from exhibit.show.model import Show
from exhibit.sources.samples import draw_sample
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
    if output is None:
        data, is_timed = cache_folder() / "demo.data", duration is not None
        with suppress(NoScreen), _skies_arriving() as show:
            play(show, window=window, duration=duration, data=data, unseen_will_do=is_timed)
            return None
    folder = Path(output or _FALLBACK_FOLDER).absolute()
    return folder, render(DEMO_SHOW, folder, size=_STILL_SIZE, progress=progress)


@contextmanager
def _skies_arriving() -> Iterator[Show]:
    """A sample set appears only when it is whole, so the opening one is a watched folder instead.

    On a first run its picture builds up on the wall while the skies are being drawn.
    """
    folder = cache_folder() / "demo-skies"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ExhibitError(f"cannot make {folder}: {error.strerror}. Set EXHIBIT_CACHE") from None
    written = load_document(DEMO_SHOW).plain()
    written["series"]["skies"]["images"] = str(folder)
    with ThreadPoolExecutor(1) as drawing:
        if not (folder / "metadata.csv").exists():  # which is written last
            drawing.submit(draw_sample, "skies", folder)
        yield make_show(written)
