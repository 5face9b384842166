"""The explorer's process: presses come in, and slides go out."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from exhibit.combine.explorer.outlook import Trail
from exhibit.combine.explorer.sheet import ContactSheet
from exhibit.core.errors import ExhibitError, Vanished
from exhibit.core.geometry import Array
from exhibit.live.explorer.setup import Setup
from exhibit.live.guard import ReportingGuard
from exhibit.live.messages import Ended
from exhibit.live.process import Link, log
from exhibit.stage import controls
from exhibit.stage.explorer.exploration import Exploration
from exhibit.stage.explorer.layout import Layout
from exhibit.stage.explorer.messages import Reset, Shown
from exhibit.stage.explorer.screens import Screens
from exhibit.stage.slides import Screen
from exhibit.studio.originals import Originals, last_sheet
from exhibit.studio.studio import Studio

_REST = 0.12  # seconds of stillness, after which the picture is made from the originals
_SHARPENING, _CHANGING = 0.3, 0.8  # seconds of fade
_NEWS_EVERY = 0.25  # seconds between cards, while loading
_LOOK_EVERY = 30  # seconds between looks at the folders, while nobody is exploring


def run(link: Link, setup: Setup) -> None:
    Explorer(link, setup).run()


class Explorer:
    def __init__(self, link: Link, setup: Setup) -> None:
        show, series, destination = setup.show, setup.series, setup.destination
        self._link, self._show, self._series, self._destination = link, show, series, destination
        self._screen = Screen(setup.size, show.lettering)
        self._least = 1 if destination else show.series[series].min_group
        self._title = series if destination or not show.title else show.title
        self._studio = Studio(
            show.model_copy(update={"works": {}}),
            data=setup.data,
            progress=self._note,
            guard=ReportingGuard(link),
        )
        self._progress = self._told = ""
        self._slow = ThreadPoolExecutor(2, "explorer")
        self._opening: Future[Originals] | None = None
        self._refining: tuple[Hashable, Future[Array], threading.Event] | None = None
        self._originals: Originals | None = None
        self._sheet_name = ""
        self._screens: Screens | None = None
        self._touched = self._looked = -float(_LOOK_EVERY)
        self._fade: float | None = None
        """Of the next slide, if one is due."""

    def run(self) -> None:
        # Visitors wait for the folders, which may no longer hold what they last did.
        if self._destination and (last := last_sheet(self._show, self._series)):
            self._take(*last)
            self._send(time.monotonic())
        self._look()
        while self.step(time.monotonic()):
            self._link.stirred.wait(0.005 if self._fade is not None else _REST / 2)

    def step(self, now: float) -> bool:
        """False if it cannot go on."""
        self._link.stirred.clear()
        for message in self._link.received():
            self._obey(message, now)
        try:
            self._finish_looking(now)
        except ExhibitError as error:
            if not self._destination:
                self._withdraw(str(error))
            elif (
                self._screens and self._screens.exploration.steps
            ):  # so that they can still be saved
                self._screens.notice, self._fade = str(error), 0
            else:
                self._link.send(Ended(error))
                return False
        self._finish_refining()
        self._send(now)
        self._refine(now)
        return True

    def _obey(self, message: Any, now: float) -> None:
        if not (screens := self._screens):
            return
        if isinstance(message, Reset):
            screens.exploration = Exploration(screens.exploration.trail)
            self._fade = _CHANGING
            return
        self._touched, self._fade = now, 0
        if screens.press(message) and self._destination:
            screens.notice = self._destination.save(screens.exploration.steps)
        if screens.exploration.gesture and message.key == controls.TOUCH:
            self._give_up()  # at once, to free the processor for the hand

    def _look(self) -> None:
        box = Layout(self._screen, 1, bool(self._destination)).stage.height
        self._opening = self._start(
            partial(Originals, self._studio, self._series, (self._screen.size[0], box))
        )

    def _finish_looking(self, now: float) -> None:
        if self._opening and self._opening.done():
            opening, self._opening, self._looked = self._opening, None, now
            originals = opening.result()
            if len(originals.sheet) < self._least:
                raise ExhibitError(f"it has fewer images than its min_group of {self._least}")
            if originals.name != self._sheet_name:
                self._take(originals.name, originals.sheet)
            self._originals = originals
        elif not self._opening and now - self._looked > _LOOK_EVERY:
            is_in_use = self._destination or (self._screens and self._screens.exploration.steps)
            if not (is_in_use and self._originals):
                self._look()

    def _take(self, name: str, sheet: ContactSheet) -> None:
        """Whatever has been done so far is done again on the new sheet."""
        trail = Trail(sheet, self._least)
        exploration = self._screens.exploration if self._screens else Exploration(trail)
        exploration.trail, self._sheet_name = trail, name
        self._give_up()
        self._refining = None
        self._screens = Screens(
            exploration, self._screen, self._show.speech, self._title, bool(self._destination)
        )
        self._fade = _SHARPENING

    def _withdraw(self, reason: str) -> None:
        if reason != self._progress:
            log.warning("%s cannot be explored: %s", self._series, reason)
        self._screens, self._sheet_name, self._progress = None, "", reason

    def _refine(self, now: float) -> None:
        if not self._screens or not (originals := self._originals):
            return
        wanted = self._screens.previews.wanted
        if self._refining and self._refining[0] != next(iter(wanted), None):
            self._give_up()
        elif not self._refining and wanted and now - self._touched > _REST:
            key, job = next(iter(wanted.items()))
            unwanted = threading.Event()

            def check_wanted() -> None:
                if unwanted.is_set():
                    raise CancelledError

            develop = partial(originals.developed, check_wanted=check_wanted)
            self._refining = key, self._start(partial(job, develop)), unwanted

    def _give_up(self) -> None:
        if self._refining:
            self._refining[2].set()

    def _finish_refining(self) -> None:
        if not self._screens or not self._refining or not self._refining[1].done():
            return
        (key, future, _), self._refining = self._refining, None
        try:
            self._screens.previews.keep(key, future.result())
            self._fade = _SHARPENING if self._fade is None else self._fade
        except CancelledError:
            pass
        except Vanished:  # a file has changed, so drafts must do until the next look
            self._originals = None
            if not self._opening:
                self._look()

    def _send(self, now: float) -> None:
        self._link.beat()
        if self._link.backlog > 1:
            return  # the window is behind, and will want only the latest
        if self._screens and self._fade is not None:
            self._link.send(Shown(self._screens.slide(), self._fade))
            self._fade = None
        elif (
            not self._screens and self._told != self._progress and now - self._touched > _NEWS_EVERY
        ):
            self._told, self._touched = self._progress, now
            self._link.send(Shown(self._screen.card(self._title, self._told), is_ready=False))

    def _start(self, task: Callable[[], Any]) -> Future[Any]:
        future = self._slow.submit(task)
        future.add_done_callback(lambda _: self._link.stirred.set())
        return future

    def _note(self, what: str, done: int, total: int) -> None:
        self._progress = f"{what}: {done:,} of {total:,}"
