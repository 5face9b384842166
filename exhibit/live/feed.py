"""Keeps one series of a playing show in step with its folders."""

import threading
import time
from datetime import datetime
from pathlib import Path

from exhibit.core.errors import ExhibitError, Vanished
from exhibit.live.process import log
from exhibit.live.status import SeriesStatus
from exhibit.live.watch import Watch
from exhibit.studio.supply import Supply

_STEP = 0.2  # seconds that a step should take: the longest that a newcomer waits its turn
_HEAD_START = 2  # seconds
_CLOCK_EVERY = 30  # seconds between moves of a window such as `within: 1h`


class Feed:
    def __init__(self, collection: Supply, stirred: threading.Event, data: Path) -> None:
        self.collection = collection
        self._watch = Watch(stirred, data)
        self._limit, self._opened = 4, time.monotonic()
        self._busy = True
        self._problem: str | None = None
        self._clock_due = 0.0
        self._status = SeriesStatus()
        self._status_is_stale = True

    def is_starting(self, now: float) -> bool:
        """Whether it is newly opened, and still at work."""
        return self._busy and now - self._opened < _HEAD_START

    def close(self) -> None:
        self._watch.close()

    def look_now(self) -> None:
        self._watch.due = 0

    def advance(self, now: float) -> bool:
        """One step, if there is anything to do. A failure leaves the pictures as they are."""
        try:
            if self._watch.is_due(now):
                self._look(now)
            if not self._busy:
                return False
            started = time.monotonic()
            self._busy = self.collection.step(self._limit)
            ratio = _STEP / max(time.monotonic() - started, 1e-3)
            self._limit = min(max(2, round(self._limit * min(ratio, 1.5))), 64)
            self._status_is_stale |= self._busy or self._problem is not None
            self._problem = None
        except ExhibitError as error:
            self._busy, self._status_is_stale = False, True
            self._problem = None if isinstance(error, Vanished) else str(error)
        return self._busy

    def _look(self, now: float) -> None:
        supply = self.collection
        self._watch.follow(supply.watched())
        self._watch.begin_look(now)
        problems = supply.problems()
        try:
            supply.look(self._watch.is_whole)
        finally:
            self._watch.end_look(time.monotonic())
        self._busy = True
        self._status_is_stale |= problems != supply.problems()
        if now >= self._clock_due:
            self._clock_due = now + _CLOCK_EVERY
            self.collection.pass_time(datetime.now())

    def status(self) -> SeriesStatus:
        """Also logs each reason and problem, once."""
        if self._status_is_stale or self._status.settled != self.collection.is_settled:
            before, self._status = self._status, SeriesStatus.of(self.collection, self._problem)
            self._status_is_stale, name = False, self.collection.name
            for source, reason in self._status.reasons.items() - before.reasons.items():
                log.info("%s: %s is set aside: %s", name, source, reason)
            for problem in set(self._status.problems) - set(before.problems):
                log.warning("%s: %s", name, problem)
        return self._status
