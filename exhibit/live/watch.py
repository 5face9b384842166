"""Says when to look at a series' folders again, and when a file has been written whole.

Events are only hints: network shares send none and a flood loses some, so a timed look stands
behind them.
"""

import errno
import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from exhibit.live.process import log
from exhibit.sources.folders import Stamp

RESCAN = 2.0  # seconds
QUIET = 0.3  # seconds unchanged after which a file counts as whole
QUIET_WHILE_OPEN = 2.0  # the same, for a file seen being written and not yet seen closed
_LOOKING_SHARE = 0.05  # of the time, at most, goes on timed looks at a large folder
_EVENTS = [  # none that our own reading causes
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileClosedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]
_REPORTS_CLOSING = Observer.__name__ == "InotifyObserver"  # type: ignore[attr-defined]


class Watch(events.FileSystemEventHandler):
    def __init__(self, stirred: threading.Event, ignored: Path) -> None:
        self._stirred, self._ignored = stirred, f"{ignored}{os.sep}"
        self._observer = Observer()
        self._observer.start()
        self._watches: dict[Path, tuple[int, ObservedWatch | None]] = {}
        """The inode of each folder, and None for one that the system will not watch."""
        self._closed: dict[str, bool] = {}
        self._first_seen: dict[str, tuple[Stamp, float]] = {}
        self._pending: dict[str, tuple[Stamp, float]] = {}
        self._hinted = False
        self._now = self._not_before = self.due = 0.0
        self._has_looked = False

    def follow(self, folders: Iterable[Path]) -> None:
        """Watches each folder that is there, afresh if it has been replaced."""
        # A watch ends when its folder is deleted, and a new folder may get the same inode.
        alive = {None, *(each.watch for each in self._observer.emitters if each.is_alive())}
        for folder in folders:
            known, watch = self._watches.get(folder, (None, None))
            with suppress(OSError):  # away
                if (inode := folder.stat().st_ino) != known or watch not in alive:
                    self._watches.pop(folder, None)
                    if watch:
                        self._observer.unschedule(watch)
                    self._watches[folder] = inode, self._schedule(folder)

    def _schedule(self, folder: Path) -> ObservedWatch | None:
        within = f"{str(folder).rstrip(os.sep)}{os.sep}"  # or inotify would watch a link itself
        try:
            return self._observer.schedule(self, within, recursive=True, event_filter=_EVENTS)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EMFILE):
                raise
            log.warning("%s: new files will be noticed late: %s", folder, error.strerror)
            return None

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        file = os.fsdecode(event.dest_path or event.src_path)
        if file.startswith(self._ignored):
            return
        if isinstance(event, events.EventsLostEvent):
            self._closed = {}
        elif event.event_type in ("closed", "moved"):
            self._closed[file] = True
        elif event.event_type == "modified" and _REPORTS_CLOSING:
            self._closed[file] = False
        self._hinted = True
        self._stirred.set()

    def is_due(self, now: float) -> bool:
        return now >= self.due or (self._hinted and now >= self._not_before)

    def begin_look(self, now: float) -> None:
        self._now, self._hinted = now, False
        self._first_seen, self._pending = self._pending, {}

    def is_whole(self, file: str, stamp: Stamp) -> bool:
        """A half-written file that slips through is set aside, and joins when it next changes."""
        closed = self._closed.get(file)
        seen, since = self._first_seen.get(file, (None, 0))
        since = since if seen == stamp else self._now
        quiet = self._now - since >= (QUIET_WHILE_OPEN if closed is False else QUIET)
        if closed or quiet or not self._has_looked:
            return True
        self._pending[file] = stamp, since
        return False

    def end_look(self, now: float) -> None:
        took = now - self._now
        self._has_looked = True
        self._not_before = now + max(0.05, 2 * took)
        self.due = now + (
            max(0.1, 2 * took) if self._pending else max(RESCAN, took / _LOOKING_SHARE)
        )
        if not self._hinted:
            closed = self._closed
            self._closed = {file: closed[file] for file in self._pending if file in closed}

    def close(self) -> None:
        self._observer.stop()
