"""The watch loop: takes in files, updates the composites, and sends slides to the wall."""

import time
from contextlib import suppress
from dataclasses import asdict

from exhibit.core import system
from exhibit.core.errors import ExhibitError
from exhibit.core.units import Size
from exhibit.live.desk import Desk
from exhibit.live.feed import Feed
from exhibit.live.guard import ReportingGuard
from exhibit.live.messages import Look, Revised, WallNews
from exhibit.live.process import Link
from exhibit.live.publisher import Publisher
from exhibit.live.reloading import Reloader
from exhibit.live.saved_slides import SavedSlides
from exhibit.live.setbacks import Setbacks
from exhibit.live.status import STATUS_EVERY, Status
from exhibit.show.model import Show
from exhibit.stage.kiosk.attendant import Remove, Review
from exhibit.stage.playlist import Rehang
from exhibit.stage.slides import Screen
from exhibit.store.data import DataFolder
from exhibit.studio.studio import Studio
from exhibit.studio.visitors import WallData
from exhibit.studio.visitors.leftovers import erase_overdue, leftovers
from exhibit.studio.workshop import Guard

_IDLE = 0.05  # seconds
_STATUS_SOON = 0.25
_LEFTOVERS_EVERY = 5
_RELEASE_EVERY = 60  # seldom, as the next picture must then ask for its memory anew


def run(link: Link, show: Show, data: DataFolder, size: Size) -> None:
    system.lower_priority()  # the wall's frames come first
    reloader = Reloader(show, data)
    engine = Engine(link, show, data, size, ReportingGuard(link), reloader)
    released = time.monotonic()
    while True:
        link.stirred.clear()
        if revision := reloader.revision(time.monotonic()):
            link.send(Revised(revision))
            engine = Engine(link, revision, data, size, engine.guard, reloader, earlier=engine)
        if engine.turn() or link.stirred.wait(_IDLE):
            continue
        if time.monotonic() - released > _RELEASE_EVERY:
            released = time.monotonic()
            system.release_free_memory()


class Engine:
    def __init__(
        self,
        link: Link,
        show: Show,
        data: DataFolder,
        size: Size,
        guard: Guard,
        reloader: Reloader,
        earlier: "Engine | None" = None,
    ) -> None:
        """`size` is the window's. `earlier` played the show before it was revised."""
        self._link, self._data, self.guard, self._reloader = link, data, guard, reloader
        screen = Screen.of(show, size)
        self._studio = Studio(
            show, screen.size, data=WallData(data.path), live=True, progress=link.beat, guard=guard
        )
        self._saved = SavedSlides(data.slides, show, screen.size)
        self._publisher = Publisher(self._studio, screen, self._send)
        self._wall = WallNews()
        self._feeds: dict[str, Feed] = {}
        if earlier:
            self._carry_over(earlier)
        self._saved.discard_all_but(self._publisher.works)
        self._desk = Desk(self._studio, data)
        played = [name for entry in show.playlist for name in show.series_of(entry.work)]
        # Visitors come first, as a picture that is past its time must go at once.
        visited = [name for name, series in show.series.items() if series.has_visitors]
        names = dict.fromkeys([*visited, *played, *show.series])
        self._unopened = [name for name in names if name not in self._feeds]
        self._setbacks = Setbacks()
        self._leftovers, self._leftovers_due = leftovers(show, data), 0.0
        self._written: object = None
        self._status_checked = self._status_written = 0.0
        self._unpublished = True

    def _carry_over(self, earlier: "Engine") -> None:
        self._studio.carry_over(earlier._studio)
        self._saved.take_over(earlier._saved)
        self._publisher.carry_over(earlier._publisher)
        self._wall = earlier._wall
        for name, feed in earlier._feeds.items():
            if (
                name in self._studio.show.series
                and self._studio.collection(name) is feed.collection
            ):
                self._feeds[name] = feed
            else:
                feed.close()

    def turn(self) -> bool:
        """One pass over everything. False when there was nothing to do."""
        self._link.beat()
        for message in self._link.received():
            self._hear(message)
        self._erase_leftovers(time.monotonic())
        busy = False
        for feed in self._feeds.values():
            was_settled = feed.collection.is_settled
            if feed.advance(time.monotonic()) or was_settled != feed.collection.is_settled:
                busy = True
                self._publisher.publish(self._feeds, time.monotonic())
        if busy or self._unpublished or self._publisher.setbacks.problems:
            self._unpublished = self._publisher.publish(self._feeds, time.monotonic()) or busy
        self._write_status(time.monotonic())
        return self._open_next() or busy or self._unpublished

    def _hear(self, message: WallNews | Look | Remove | Review) -> None:
        if isinstance(message, WallNews):
            self._wall, self._publisher.showing = message, message.showing
            return
        if not isinstance(message, Look):
            self._link.send(self._desk.answer(message))
        for name, feed in self._feeds.items():
            if not isinstance(message, Look) or message.series == name:
                feed.look_now()

    def _erase_leftovers(self, now: float) -> None:
        if now >= self._leftovers_due:
            self._leftovers_due = now + _LEFTOVERS_EVERY
            for vault in self._leftovers:
                with suppress(ExhibitError):
                    erase_overdue(vault, time.time())

    def _open_next(self) -> bool:
        """Series open one by one, so that the first picture waits for no other."""
        newest, now = next(reversed(self._feeds.values()), None), time.monotonic()
        name = next((each for each in self._unopened if self._setbacks.may_try(each, now)), None)
        if name is None or (newest and newest.is_starting(now)):
            return False
        try:
            supply = self._studio.collection(name)
        except ExhibitError as error:
            self._setbacks.note(name, f"{name}: {error}", now)
        else:
            self._feeds[name] = Feed(supply, self._link.stirred, self._data.path)
            self._unopened.remove(name)
            self._setbacks.keep_only(self._unopened)
        return True

    def _send(self, news: Rehang) -> None:
        self._link.send(news)
        self._saved.save(news)

    def _write_status(self, now: float) -> None:
        if now - self._status_checked < _STATUS_SOON:
            return
        self._status_checked = now
        series = {name: feed.status() for name, feed in self._feeds.items()}
        found = asdict(Status(True, series, **vars(self._wall)))
        undrawn = self._publisher.setbacks.problems
        found["problems"] += filter(
            None, [self._reloader.problem, *self._setbacks.problems, *undrawn]
        )
        for each in found["series"].values():
            each["settled"] &= not (self._unpublished or undrawn)
        news = found | {"frames": None, "fade_rate": None}
        if news != self._written or now - self._status_written > STATUS_EVERY:
            self._written, self._status_written = news, now
            del found["playing"]
            with suppress(ExhibitError):  # a full disk does not stop the show
                self._data.write("status", found | {"time": time.time()})
