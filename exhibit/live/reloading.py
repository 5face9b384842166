"""Notices that the show file has been saved, and reads it again."""

from contextlib import suppress

from exhibit.core.errors import ExhibitError
from exhibit.live.process import log
from exhibit.show.loading import check_sources, load_show, paths_named
from exhibit.show.model import Show
from exhibit.sources.folders import Stamp
from exhibit.store.data import DataFolder

_SETTLING = 0.1  # seconds unchanged, as an editor may save in several writes
_RETRY = 5  # seconds; a missing folder may be made without the file being saved again


def check_playable(show: Show, data: DataFolder) -> None:
    """Raises for a show that cannot play, or that the stored visitors cannot follow."""
    # A folder that an earlier run reached is away, not misspelt, and is waited for.
    check_sources(show, data.read("places"))
    show.lettering.set("a", 10, 10)
    for name, series in show.series.items():
        if series.has_visitors:
            from exhibit.studio.visitors import Guestbook

            Guestbook(show, name, data)


def remember_places(show: Show, data: DataFolder) -> None:
    with suppress(ExhibitError):
        data.write("places", {str(path): True for _, path in paths_named(show)})


class Reloader:
    def __init__(self, show: Show, data: DataFolder) -> None:
        self._show, self._data = show, data
        self._seen: Stamp | None = None
        self._due: float | None = None
        self.problem: str | None = None
        """Why the file as last saved is not the show that is playing."""

    def revision(self, now: float) -> Show | None:
        """The show, if the file now holds a different one that can play."""
        if not (file := self._show.file):
            return None
        try:
            stamp = Stamp.of(file.stat())
        except OSError:
            return None
        if stamp != self._seen:
            self._seen, self._due = stamp, now + _SETTLING
        if self._due is None or now < self._due:
            return None
        try:
            show = load_show(file)
            if is_new := repr(show) != repr(self._show):
                check_playable(show, self._data)
        except ExhibitError as error:
            problem = f"the last good show is still playing, because of:\n{error}"
            if problem != self.problem:
                log.warning("%s", problem)
            self.problem, self._due = problem, now + _RETRY
            return None
        if is_new or self.problem:
            log.warning("%s is reloaded", file)
        self._show, self.problem, self._due = show, None, None
        if not is_new:
            return None
        remember_places(show, self._data)
        return show
