"""The wall: draws the playlist sixty times a second, and leaves all else to other processes."""

import time
from collections import deque

from exhibit.core.errors import ExhibitError
from exhibit.core.units import Size
from exhibit.stage.compositor import Compositor
from exhibit.display.window import Window
from exhibit.live.crashes import Handling, Suspects
from exhibit.live.engine import WallNews
from exhibit.live.keepsakes import Keepsakes
from exhibit.live.player import Ended, Opened
from exhibit.live.process import Beat, Child, Link
from exhibit.show.model import Show
from exhibit.stage import controls
from exhibit.stage.controls import Press
from exhibit.stage.playlist import Playlist, Rehang
from exhibit.stage.slides import Screen
from exhibit.store.data import DataFolder

FRAME = 1 / 60
_ENGINE_PATIENCE = 120  # seconds: longer than decoding the largest image allowed


def run(link: Link, show: Show, data: DataFolder, size: Size | None, unseen_will_do: bool) -> None:
    try:
        window = Window(show.title or "exhibit", size, show.display.screen, unseen_will_do)
        link.send(Opened())
        while Wall(link, show, data, window).play():
            pass
        link.send(Ended())
    except ExhibitError as error:
        link.send(Ended(error))


class Wall:
    def __init__(self, link: Link, show: Show, data: DataFolder, window: Window) -> None:
        self._link, self._window, self._size = link, window, window.size
        self._compositor = Compositor(self._size, show.display.background, show.display.rotate)
        screen = Screen(self._compositor.upright, show.lettering)
        self._suspects = Suspects()
        self._engine = Child(
            "engine", lambda: (show, data, screen, self._suspects.after_crash()), _ENGINE_PATIENCE
        )
        self._playlist = Playlist(show.playlist, show.display, screen.card(show.title, ""))
        self._keepsakes = Keepsakes(data.slides, show, screen.size)
        self._resume = data.read("status").get("showing")
        self._frames = 0
        self._fade_times: deque[float] = deque(maxlen=600)
        self._told: tuple[object, float] = None, 0

    def play(self) -> bool:
        """True if the screen changed size and the wall must be built again."""
        list(self._engine.poll(time.monotonic()))
        self._restore()
        due = last = time.monotonic()
        try:
            while self._window.size == self._size:
                now = time.monotonic()
                if not all(self._obey(press, now) for press in self._window.presses()):
                    return False
                self._listen(now)
                shot = self._playlist.at(now)
                if self._compositor.show(shot, now) or self._window.needs_redraw:
                    self._window.show(self._compositor.frame)
                if shot.start < now < shot.start + shot.fade:
                    self._fade_times.append(now - last)
                self._frames += 1
                self._tell(now)
                last, due = now, max(due + FRAME, now - FRAME)
                time.sleep(max(0, due - time.monotonic()))
            return True
        finally:
            self._engine.stop()

    def _restore(self) -> None:
        """Hangs the slides of the last run, and goes on from the one that was showing."""
        for work in self._playlist.works:
            for news in self._keepsakes.load(work):
                self._playlist.rehang(news)
        if self._resume:
            work, group = self._resume
            self._playlist.go_to(work, group, time.monotonic())

    def _obey(self, press: Press, now: float) -> bool:
        if press.key in controls.NEXT + controls.PREVIOUS:
            self._playlist.skip(1 if press.key in controls.NEXT else -1, now)
        elif press.key in controls.PAUSE:
            self._playlist.pause(now)
        return press.key not in controls.QUIT

    def _listen(self, now: float) -> None:
        for message in self._engine.poll(now):
            if isinstance(message, Rehang):
                self._playlist.rehang(message)
            elif isinstance(message, Handling):
                self._suspects.note(message)

    def _tell(self, now: float) -> None:
        showing = self._playlist.showing
        if showing != self._told[0] or now - self._told[1] > 1:
            self._told = showing, now
            times = self._fade_times
            rate = round(len(times) / sum(times), 1) if sum(times) else None
            self._engine.send(WallNews(showing, self._frames, rate))
            self._link.send(Beat())
            self._window.needs_redraw = True  # some desktops lose a still frame
