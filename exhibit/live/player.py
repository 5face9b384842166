"""The supervisor: holds the data folder and the log, and keeps the wall alive."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from exhibit.core import system, units
from exhibit.core.errors import ExhibitError, Mistake, NoScreen
from exhibit.core.units import Size
from exhibit.live.messages import Opened, Revised
from exhibit.live.process import Child, log
from exhibit.live.reloading import check_playable, remember_places
from exhibit.show.loading import load_show
from exhibit.show.model import Show
from exhibit.store.data import DataFolder

_WALL_PATIENCE = 15  # seconds without a frame
_FAILED_STARTS = 3  # before the wall has ever opened
_LOG_BYTES = 1_000_000
_LOG_FILES = 4


def play(
    show: Show | str | os.PathLike[str],
    *,
    window: str | Size | None = None,
    duration: str | float | None = None,
    data: str | os.PathLike[str] | None = None,
    unseen_will_do: bool = True,
) -> None:
    """Plays a show until it is quit, or for `duration` from when the window opens.

    With no screen it raises `NoScreen`, unless `unseen_will_do` and SDL_VIDEODRIVER asks for that.
    """
    show = load_show(show)
    size, seconds = size_and_seconds(window, duration)
    folder = DataFolder.of(show.file, data)
    check_playable(show, folder)
    with folder.playing(), _logging_to(folder.log), system.exiting_when_asked():
        remember_places(show, folder)
        with suppress(ExhibitError):
            folder.write("status", {"showing": folder.read("status").get("showing")})
        latest = [show]  # a wall that restarts must have the last good show, not the first
        wall = Child("wall", lambda: (latest[0], folder, size, unseen_will_do), _WALL_PATIENCE)
        try:
            log.info("playing %s", show.file or show.title)
            _supervise(wall, seconds, latest)
        finally:
            wall.stop()
            log.info("stopped")


def size_and_seconds(
    window: str | Size | None, duration: str | float | None
) -> tuple[Size | None, float]:
    """Of `--window` and `--for`."""
    try:
        size = units.screen_size(window) if window else None
        return size, float("inf") if duration is None else units.seconds(duration)
    except ValueError as error:
        raise Mistake(str(error)) from None


def _supervise(wall: Child, seconds: float, latest: list[Show]) -> None:
    end: float | None = None
    while end is None or time.monotonic() < end:
        for message in wall.poll(time.monotonic()):
            if isinstance(message, Opened):
                end = end or time.monotonic() + seconds
            elif isinstance(message, Revised):
                latest[0] = message.show
            elif end and isinstance(message.error, NoScreen):
                log.warning("%s", message.error)  # it was there before, so wait for it
            elif message.error:
                raise message.error
            else:
                return
        if end is None and wall.starts > _FAILED_STARTS:
            raise ExhibitError("the wall cannot start. The lines above say why")
        time.sleep(0.03)


@contextmanager
def _logging_to(file: Path) -> Iterator[None]:
    to_file = RotatingFileHandler(file, "a", _LOG_BYTES, _LOG_FILES, "utf-8", True, "replace")
    to_file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    to_file.handleError = lambda record: None  # type: ignore[method-assign]  # as on a full disk
    to_terminal = logging.StreamHandler()
    to_terminal.setLevel(logging.WARNING)
    log.setLevel(logging.INFO)
    log.addHandler(to_file)
    log.addHandler(to_terminal)
    try:
        yield
    finally:
        log.removeHandler(to_file)
        log.removeHandler(to_terminal)
        with suppress(OSError):
            to_file.close()
