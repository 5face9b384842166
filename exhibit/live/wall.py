"""The wall: draws sixty frames a second, and leaves all else to other processes.

Its clock is `perf_counter`, since on Windows `monotonic` ticks only about once a frame.
"""

import time
from collections import deque
from dataclasses import replace
from datetime import datetime
from functools import partial

from exhibit.core.errors import ExhibitError
from exhibit.core.units import Size
from exhibit.display.window import Window
from exhibit.live.explorer import PATIENCE as EXPLORER_PATIENCE
from exhibit.live.explorer.setup import Setup
from exhibit.live.messages import Ended, Look, Opened, Revised, WallNews
from exhibit.live.process import Child, Link, log
from exhibit.live.saved_slides import SavedSlides
from exhibit.show.model import Show
from exhibit.stage.compositor import Compositor
from exhibit.stage.director import Director
from exhibit.stage.explorer.messages import Shown
from exhibit.stage.kiosk.attendant import Reply
from exhibit.stage.kiosk.messages import Joined, Sight, Undone
from exhibit.stage.playlist import Rehang
from exhibit.stage.slides import Screen
from exhibit.store.data import DataFolder

FRAME = 1 / 60
_ENGINE_PATIENCE = 120  # seconds: longer than decoding the largest image allowed
_BOOTH_PATIENCE = 30


def run(link: Link, show: Show, data: DataFolder, size: Size | None, unseen_will_do: bool) -> None:
    try:
        window = Window(show.title or "exhibit", size, show.display.screen, unseen_will_do)
        link.send(Opened())
        while (wall := Wall(link, show, data, window, in_window=size is not None)).play():
            show = wall.show
        link.send(Ended())
    except ExhibitError as error:
        link.send(Ended(error))


def _booth_basis(show: Show, name: str) -> str:
    """All of a show that a booth depends on."""
    series = show.series[name]
    return repr((series, series.face_space and show.series[series.face_space.series], show.display))


class Wall:
    def __init__(self, link: Link, show: Show, data: DataFolder, window: Window, in_window: bool):
        self._link, self._show, self._data = link, show, data
        self._window, self._size, self._in_window = window, window.size, in_window
        screen = Screen.of(show, self._size)
        self._compositor = Compositor(self._size, show.display.background, show.display.rotate)
        self._director = Director(show, screen, in_window)
        self._engine = Child("engine", self._engine_arguments, _ENGINE_PATIENCE)
        self._booths = {name: self._booth(name) for name in show.cameras}
        self._explorers = self._start_explorers()
        self._restore(SavedSlides(data.slides, show, screen.size))
        self._revision: Show | None = None
        self._frames = 0
        self._fade_times: deque[float] = deque(maxlen=600)
        self._told: tuple[object, float] = None, 0
        self._faults: dict[str, str] = {}

    @property
    def show(self) -> Show:
        return self._revision or self._show

    def _engine_arguments(self) -> tuple[object, ...]:
        return self.show, self._data, self._size

    def _booth(self, name: str) -> Child:
        return Child("booth", partial(self._booth_arguments, name), _BOOTH_PATIENCE)

    def _start_explorers(self) -> dict[str, Child]:
        def arguments(series: str) -> tuple[object, ...]:
            return (Setup(self._show, series, self._data, self._compositor.upright),)

        return {
            series: Child("explorer.loop", partial(arguments, series), EXPLORER_PATIENCE)
            for series in self._director.explorers
        }

    def _revise(self, show: Show, now: float) -> None:
        earlier, display, self._show, self._revision = self._show, show.display, show, None
        if (display.background, display.rotate) != (
            earlier.display.background,
            earlier.display.rotate,
        ):
            frame = self._compositor.frame
            self._compositor = Compositor(self._size, display.background, display.rotate)
            self._compositor.frame[:] = frame
        before, self._director = (
            self._director,
            Director(show, Screen.of(show, self._size), self._in_window),
        )
        self._director.carry_over(before, now)
        booths, self._booths = self._booths, {}
        for name in show.cameras:
            if name in booths and _booth_basis(show, name) == _booth_basis(earlier, name):
                self._booths[name] = booths.pop(name)
            else:
                self._booths[name] = self._booth(name)
        for child in (*booths.values(), *self._explorers.values()):
            child.stop()
        self._explorers = self._start_explorers()

    def _booth_arguments(self, name: str) -> tuple[object, ...]:
        """A booth that starts again has seen nobody, and been asked for nothing."""
        self._director.hear(name, Sight(fault=self._director.faults.get(name)), time.perf_counter())
        kiosk = self._director.kiosks.get(name)
        return self._show, name, self._data, kiosk.layout.picture if kiosk else self._size

    def _restore(self, saved: SavedSlides) -> None:
        """Hangs the slides of the last run, and goes on from the one that was showing."""
        for work in self._show.works:
            for news in saved.load(work):
                self._director.rehang(news)
        if showing := self._data.read("status").get("showing"):
            self._director.playlist.go_to(showing[0], showing[1], time.perf_counter())

    def play(self) -> bool:
        """True if the screen changed size, and the wall must be built again."""
        due = last = time.perf_counter()
        try:
            while self._window.size == self._size:
                now = time.perf_counter()
                for press in self._window.presses(drags=bool(self._explorers)):
                    upright = press.at and self._compositor.upright_point(*press.at)
                    if not self._director.press(replace(press, at=upright), now):
                        return False
                self._listen(now)
                if self._revision and not self._director.is_in_use:  # a visit is never cut short
                    self._revise(self._revision, now)
                shot = self._director.at(now, datetime.now())
                self._ask()
                changed = self._compositor.show(shot, now, self._director.notice())
                self._window.show(self._compositor.frame, changed)
                if shot.start < now < shot.start + shot.fade:
                    self._fade_times.append(now - last)
                self._frames += 1
                self._tell(now)
                last, due = now, max(due + FRAME, now - FRAME)
                time.sleep(max(0, due - time.perf_counter()))
            return True
        finally:
            for child in (self._engine, *self._booths.values(), *self._explorers.values()):
                child.stop()

    def _listen(self, now: float) -> None:
        director = self._director
        for message in self._engine.poll(now):
            if isinstance(message, Rehang):
                director.rehang(message)
            elif isinstance(message, Revised):
                self._revision = message.show
                self._link.send(message)
            elif isinstance(message, Reply):
                director.attendant.hear(message, now)
        for name, explorer in self._explorers.items():
            for message in explorer.poll(now):
                if isinstance(message, Shown):
                    director.hear_explorer(name, message, now)
        for name, booth in self._booths.items():
            if not director.is_open:
                booth.stop()  # out of hours, the camera is off
                director.hear(name, Sight(), now)
                continue
            for message in booth.poll(now):
                director.hear(name, message, now)
                if isinstance(message, Joined | Undone):
                    self._engine.send(Look(name))

    def _ask(self) -> None:
        self._engine.send_all(self._director.attendant.outbox)
        for name, kiosk in self._director.kiosks.items():
            self._booths[name].send_all(kiosk.visit.outbox)
        for name, explorer in self._director.explorers.items():
            self._explorers[name].send_all(explorer.outbox)

    def _tell(self, now: float) -> None:
        director = self._director
        state = (
            director.playlist.showing,
            director.visit_step,
            director.is_open,
            dict(director.faults),
        )
        if state == self._told[0] and now - self._told[1] < 1:
            return
        self._told, times = (state, now), self._fade_times
        faults = {
            name: self._show.speech.in_english(line) for name, line in director.faults.items()
        }
        for name, fault in faults.items() - self._faults.items():
            log.warning("%s: %s", name, fault)
        for name in self._faults.keys() - faults.keys():
            log.info("%s: the camera is taking pictures again", name)
        self._faults = faults
        rate = round(len(times) / sum(times), 1) if sum(times) else None
        problems = [f"{name}: {fault}" for name, fault in faults.items()]
        self._engine.send(
            WallNews(state[0], self._frames, rate, state[1], director.is_open, problems)
        )
        self._link.beat()
        self._window.needs_redraw = True  # some desktops lose a still frame
