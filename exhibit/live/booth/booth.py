"""The booth's loop."""

import threading
import time
from dataclasses import replace
from pathlib import Path

from exhibit.core.errors import ExhibitError
from exhibit.core.units import Size, fitted
from exhibit.live.booth.photographer import Photographer, Taken
from exhibit.live.booth.stand import Stand
from exhibit.live.process import Link, log
from exhibit.show.kiosk import Every
from exhibit.show.model import Show
from exhibit.sources import camera as cameras
from exhibit.sources.camera import Camera, Frame
from exhibit.stage.kiosk.messages import (
    MORPH,
    Missed,
    Reflected,
    Sight,
    Take,
    Undo,
    Undone,
    View,
    Watch,
)
from exhibit.store.data import DataFolder

FAULTS = {
    cameras.NOT_CONNECTED: "no_camera",
    cameras.FROZEN: "frozen_camera",
    cameras.BLACK: "black_camera",
}
"""The line of wording for each."""

# Seconds between looks: with nobody there, with a visitor, and in the countdown.
_IDLE_LOOKS, _WATCHING_LOOKS, _CLOSE_LOOKS = 0.25, 0.15, 0.08
_VIEW_RATE = 30
_MORPH_RATE = 60  # any more would only keep the processor from the new average
_TALLEST_MOVING_VIEW = 640  # pixels; the wall enlarges it
_STUCK = 25  # seconds that a driver may block before only a new process will help
_ROOM_EVERY = 2


def run(link: Link, show: Show, series: str, data: DataFolder, size: Size) -> None:
    photographer: Photographer
    if show.series[series].has_visitors:
        from exhibit.live.booth.portraits import Portraits
        from exhibit.live.guard import ReportingGuard

        photographer = Portraits(show, series, data, ReportingGuard(link))
    else:
        folder = show.series[series].images[0]
        assert isinstance(folder, Path)
        photographer = Stand(show.path(folder))
    Booth(link, show, series, photographer, size).run()


class Booth:
    def __init__(
        self, link: Link, show: Show, series: str, photographer: Photographer, size: Size
    ) -> None:
        self._link, self._name, self._series = link, series, show.series[series]
        self._photographer, self._size = photographer, size
        self._moving_size = fitted(size[0] / size[1], (size[0], min(size[1], _TALLEST_MOVING_VIEW)))
        assert self._series.camera
        self._camera = Camera(self._series.camera.setup(show.folder))
        self._watch = Watch(False)
        self._sight, self._sent = Sight(), Sight()
        self._looked = time.monotonic()
        self._has_room, self._room_checked = True, 0.0
        self._morph: tuple[Taken, float] | None = None

    def run(self) -> None:
        threading.Thread(target=self._keep_looking, daemon=True).start()
        shown: Frame | None = None
        while (now := time.monotonic()) - min(self._camera.last_stir, self._looked) < _STUCK:
            self._link.stirred.clear()
            for order in self._link.received():
                self._obey(order)
            self._report(now)
            frame = self._camera.frame
            if self._link.backlog > 2:
                pass  # the wall is behind, and a late view is worse than a dropped one
            elif self._morph:
                self._send_morph(now)
            elif self._watch.on and frame and frame is not shown:
                shown = frame
                self._link.send(View(self._photographer.view(frame, self._moving_size)))
            self._link.beat()
            if self._morph:
                self._link.stirred.wait(now + 1 / _MORPH_RATE - time.monotonic())
            else:
                self._link.stirred.wait(0.008 if self._watch.on else 0.05)
        log.warning("%s: the camera has stopped answering", self._name)

    def _keep_looking(self) -> None:
        frame: Frame | None = None
        due = time.monotonic() + 2  # a camera takes a moment to find its exposure
        while True:
            self._looked = started = time.monotonic()
            if not (newer := self._camera.after(frame, 1)):
                self._sight = Sight()
                continue
            frame = newer
            self._sight = self._photographer.observe(frame)
            if (
                isinstance(trigger := self._series.trigger, Every)
                and started >= due
                and self._has_room
            ):
                due = max(due + trigger.every, started + trigger.every / 2)
                if taken := self._photographer.take(Take(None, {})):
                    self._keep(taken)
            time.sleep(max(0, started + self._between_looks() - time.monotonic()))

    def _between_looks(self) -> float:
        if self._watch.closely:
            return _CLOSE_LOOKS
        return _WATCHING_LOOKS if self._watch.on else _IDLE_LOOKS

    def _obey(self, order: Watch | Take | Undo) -> None:
        if isinstance(order, Watch):
            self._watch = order
            self._camera.interval = 1 / _VIEW_RATE if order.on else _IDLE_LOOKS / 2
        elif isinstance(order, Undo):
            self._link.send(Undone(self._photographer.undo(order.code)))
        elif taken := self._photographer.take(order):
            self._link.send(View(taken.view(0, self._moving_size), is_taken=True))
            self._morph = (taken, time.monotonic()) if self._keep(taken) else None
        else:
            self._link.send(Missed())

    def _keep(self, taken: Taken) -> bool:
        try:
            joined = taken.keep()
        except (ExhibitError, OSError) as error:
            log.warning("%s: %s", self._name, error)
            self._link.send(Missed())
            return False
        self._link.send(replace(joined, held=joined.held or self._series.approve))
        if reflect := taken.reflect:
            # It waits, so that the face's move into the average has the processor.
            later = threading.Timer(
                MORPH, lambda: self._link.send(Reflected(joined.code, reflect(self._size)))
            )
            later.daemon = True
            later.start()
        return True

    def _send_morph(self, now: float) -> None:
        assert self._morph
        taken, start = self._morph
        part = min((now - start) / MORPH, 1)
        size = self._size if part == 1 else self._moving_size
        self._link.send(View(taken.view(part * part * (3 - 2 * part), size), is_taken=True))
        self._morph = None if part == 1 else self._morph

    def _report(self, now: float) -> None:
        if now - self._room_checked > _ROOM_EVERY:
            self._has_room, self._room_checked = self._photographer.has_room(), now
        fault = self._camera.fault
        line = FAULTS[fault] if fault else None if self._has_room else "disk_full"
        sight = Sight(fault=line) if line else self._sight
        if sight != self._sent:
            self._sent = sight
            self._link.send(sight)
