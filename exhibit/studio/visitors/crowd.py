"""Supplies the studio with a series' visitors, and folds them when their time is up."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from exhibit.combine.group import Group
from exhibit.combine.moments import Totals
from exhibit.core.errors import ExhibitError, Vanished
from exhibit.core.units import Size, fitted
from exhibit.show.model import Show
from exhibit.sources.folders import IsWhole
from exhibit.store.data import DataFolder
from exhibit.studio.report import Input
from exhibit.studio.supply import Standing
from exhibit.studio.visitors.arranging import Shown, arranged, count_of
from exhibit.studio.visitors.batches import MARKS
from exhibit.studio.visitors.expiry import UNKNOWN
from exhibit.studio.visitors.exports import exportable, note_export
from exhibit.studio.visitors.folding import fold_due, watch_clock, without_expired
from exhibit.studio.visitors.guestbook import Guestbook
from exhibit.studio.visitors.present import Present
from exhibit.studio.visitors.recipe import recipe
from exhibit.studio.visitors.running import Running
from exhibit.studio.visitors.sums import VisitorSums
from exhibit.studio.visitors.wall import WallData
from exhibit.studio.workshop import Progress

TOO_FEW = "too few visitors to show"
_PATIENCE = 0.01  # seconds that a step of the wall waits for a fold
_RETRY = 10  # seconds after a fold has failed
_MANY_KEPT = 200  # to draw so many takes long enough that progress must be told
_ATTEMPTS = 10


class Crowd:
    is_out_of_reach = False

    def __init__(
        self,
        show: Show,
        name: str,
        box: Size | None,
        live: bool,
        data: DataFolder,
        progress: Progress = lambda what, done, total: None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.name, self.is_settled = name, False
        self._book = book = Guestbook(show, name, data)
        self._is_wall = live and isinstance(data, WallData)
        self._size = fitted(book.reference.aspect, box) if box else book.canvas.size
        self._progress, self._clock, self._offset = progress, clock, 0.0
        self._present, self._running = Present(book), Running(book)
        # A plain mean is quicker to keep at the size of the screen.
        is_smaller = self._is_wall and self._size[1] < book.canvas.size[1]
        self._plain = Running(book, self._size) if is_smaller else self._running
        self._shown: dict[str, dict[str, Shown]] = {}
        self._stepped: object = None
        self._lock = threading.RLock()
        self._folding: threading.Thread | None = None
        self._failure: tuple[float, str] | None = None
        self._has_room = True
        watch_clock(book, self._now(), UNKNOWN)
        with book.vault.reading() as register:
            is_frozen = register.note("frozen")
        if not is_frozen:
            self._fold()  # even with nobody due, to sweep up after a crash
        self.look()

    def _now(self) -> float:
        return self._clock() + self._offset

    def pass_time(self, now: datetime) -> None:
        """Sets the clock, which runs on from there."""
        self._offset = now.timestamp() - self._clock()
        self.look()

    def look(self, is_whole: IsWhole | None = None) -> None:
        with self._lock:
            self._refresh()
            self._has_room = self._book.has_room()
            watch_clock(self._book, self._now())

    def step(self, limit: int | None = None) -> bool:
        self.is_settled = False
        if self._folding:
            self._folding.join(_PATIENCE if self._versions() == self._stepped else 0)
        folding = bool(self._folding and self._folding.is_alive())
        with self._lock:
            self._refresh()
            if not folding and (folding := self._needs_folding()):
                self._fold()
            before, self._stepped = self._stepped, self._versions()
            if self._is_wall and before != self._stepped:
                self._prepare()
        self.is_settled = before == self._stepped and not folding
        return not self.is_settled

    def _needs_folding(self) -> bool:
        if self._present.frozen or (self._failure and time.monotonic() < self._failure[0]):
            return False
        now = self._now()
        with self._book.vault.reading() as register:
            due = register.due(self._book.series.keep, now, 1)
            return bool(due or without_expired(register, self._present.stored, now))

    def _fold(self) -> None:
        """On the wall it runs beside the rest, so that no newcomer waits for it."""
        if not self._is_wall:
            return fold_due(self._book, self._now())

        def fold() -> None:
            self._failure = time.monotonic() + _RETRY, "visitors could not be folded"
            try:
                fold_due(self._book, self._now())
                self._failure = None
            except ExhibitError as error:
                self._failure = time.monotonic() + _RETRY, str(error)

        self._folding = threading.Thread(target=fold, name="folding", daemon=True)
        return self._folding.start()

    def _refresh(self) -> None:
        present, book = self._present, self._book
        kept = present.visitors
        present.refresh()
        if present.visitors is not kept:  # someone may have left
            self._running.forget_pictures()
            self._plain.forget_pictures()
        ledger, shown = present.at(self._now()), {}
        for work, text in book.recipes.items():
            groups = ledger[text].groups if text in ledger else {}
            parts = {
                label: group.parts
                if self._is_wall
                else next(exportable(present.exported, text, label, group, present.stored), ())
                for label, group in groups.items()
            }
            shown[work] = arranged(groups, parts, book.show.works[work].by, book.series.min_group)
        self._shown = shown

    def _versions(self) -> object:
        versions = [
            (name, _version(each)) for work in self._shown.values() for name, each in work.items()
        ]
        return versions, self._present.count, self._present.held, self.problems()

    def _prepare(self) -> None:
        if len(self._present.visitors) > _MANY_KEPT:
            for work, groups in self._shown.items():
                for shown in groups.values():
                    with suppress(Vanished):
                        self._totals(work, shown, partial(self._progress, f"Layering {self.name}"))

    def groups(self, work: str) -> list[Standing] | None:
        return [
            Standing(
                name,
                count_of(shown),
                True,
                _version(shown),
                self._size,
                partial(self._group, work, name, shown),
                detail=self._book.canvas.size[1],
            )
            for name, shown in self._shown[work].items()
        ]

    def _group(self, work: str, name: str, shown: Shown) -> Group:
        """If what it is made of has just been folded or forgotten, it is taken as it now stands."""
        text = self._book.recipes[work]
        with self._lock:
            for _ in range(_ATTEMPTS):
                try:
                    totals = self._totals(work, shown)
                    if not self._is_wall:
                        note_export(self._book.vault, ((text, *each) for each in shown.items()))
                    return Group(totals, self._book.reference.shape)
                except Vanished:
                    self._refresh()
                    if name not in self._shown[work]:
                        break
                    shown = self._shown[work][name]
        raise Vanished(f"the visitors of '{work}' changed while it was being drawn")

    def _totals(
        self, work: str, shown: Shown, progress: Callable[[int, int], None] = lambda *_: None
    ) -> Totals:
        text, totals = self._book.recipes[work], Totals()
        slides = self._is_wall and recipe(text).slides
        moments = self._book.show.works[work].moments
        running = self._plain if moments == {"value"} else self._running
        for moment in sorted(moments):
            addends = [
                running.sums_of((text, label), parts, moment, slides, progress)
                for label, parts in shown.items()
            ]
            summed = VisitorSums.sum(addends, count_of(shown)) if addends[1:] else addends[0]
            totals[moment] = summed.as_sums()
        return totals

    def census(self) -> tuple[int, dict[str, str]]:
        return self._present.count, {}

    def problems(self) -> list[str]:
        folding = self._folding and self._folding.is_alive()
        found = [self._failure[1]] if self._failure and not folding else []
        if not self._has_room and not self._present.frozen:
            found.append("the disk is too full for more visitors to join")
        return found

    def notes(self) -> dict[str, list[str]]:
        present, least = self._present, self._book.series.min_group
        empty = ", ".join(f"'{work}'" for work, groups in self._shown.items() if not groups)
        found = {
            TOO_FEW: [f"no group of {least} (min_group) yet for {empty}"] if empty else [],
            "awaiting approval": [f"{present.held:,}"] if present.held else [],
            "erased without being counted": [f"{n:,}: {why}" for why, n in present.lost.items()],
        }
        return {heading: lines for heading, lines in found.items() if lines}

    def watched(self) -> list[Path]:
        return []

    def inputs(self) -> Iterator[Input]:
        """None: a report names no visitor."""
        yield from ()

    def files(self) -> list[str]:
        return []


def _version(shown: Shown) -> int:
    return sum(part.digest for parts in shown.values() for part in parts) % MARKS
