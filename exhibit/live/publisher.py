"""Develops the pictures that have changed into slides, the one being looked at first."""

import time
from collections.abc import Callable, Container

from exhibit.core.errors import ExhibitError
from exhibit.live.setbacks import Setbacks
from exhibit.stage.director import principal_work
from exhibit.stage.playlist import Hanging, Rehang
from exhibit.stage.shapes import ring_of_places
from exhibit.stage.slides import Screen
from exhibit.studio.studio import Studio, Subject

_BUILD_UP = 0.8  # seconds between views of a picture that is still loading
_LOADING_SHARE = 4  # and loading gets at least so many times what the last view took
_RING = 0.56  # of the screen's shorter side


class Publisher:
    def __init__(self, studio: Studio, screen: Screen, send: Callable[[Rehang], None]) -> None:
        self._studio, self._show, self._screen, self._send = studio, studio.show, screen, send
        self._joined = [
            work for name in self._show.cameras if (work := principal_work(self._show, name))
        ]
        self.works = list(
            dict.fromkeys([*(entry.work for entry in self._show.playlist), *self._joined])
        )
        self._sent: dict[str, dict[str, tuple[object, bool]]] = {work: {} for work in self.works}
        self._orders: dict[str, object] = {}
        self._next_view = 0.0
        self.setbacks = Setbacks()
        self.showing: tuple[str, str] | None = None

    def carry_over(self, earlier: "Publisher") -> None:
        """A work that the revision left alone need not be developed again."""
        self.showing = earlier.showing
        if (self._screen, self._show.title) != (earlier._screen, earlier._show.title):
            return
        for work in self._sent.keys() & earlier._sent.keys():
            parts = (work, *self._show.parts_of(work))
            if all(
                repr(self._show.works[each]) == repr(earlier._show.works.get(each))
                for each in parts
            ):
                self._sent[work] = earlier._sent[work]

    def publish(self, opened: Container[str], now: float) -> bool:
        """Sends a few slides of the opened series. False when no finished one was left to send."""
        due: list[Subject] = []
        for work in self.works:
            if all(name in opened for name in self._show.series_of(work)):
                due += self._due(work, now)
        self.setbacks.keep_only({(each.work, each.group) for each in due})
        due = [each for each in due if self.setbacks.may_try((each.work, each.group), now)]
        urgent = [each for each in due if each.work in self._joined]
        urgent = urgent or [each for each in due if (each.work, each.group) == self.showing]
        due = (urgent or due)[: self._studio.workshop.workers]
        started = time.monotonic()
        for subject, hanging in zip(due, self._studio.workshop.run(self._hang, due), strict=True):
            if isinstance(hanging, ExhibitError):
                self.setbacks.note((subject.work, subject.group), f"{subject.work}: {hanging}", now)
                continue
            self._send(Rehang(subject.work, {subject.group: hanging}))
            self._sent[subject.work][subject.group] = subject.version, subject.is_complete
            if not subject.is_complete:
                spent = time.monotonic() - started
                self._next_view = now + spent + max(_BUILD_UP - spent, _LOADING_SHARE * spent)
        return any(subject.is_complete for subject in due)

    def _due(self, work: str, now: float) -> list[Subject]:
        if (subjects := self._studio.subjects(work)) is None:
            return []
        sent, due = self._sent[work], []
        for subject in subjects:
            if subject.count and sent.get(subject.group) != (subject.version, subject.is_complete):
                watched = (work, subject.group) == self.showing or subject.group not in sent
                if subject.is_complete or (watched and now > self._next_view):
                    due.append(subject)
        if not due and all(subject.is_complete for subject in subjects):
            self._set_order(work, [subject.group for subject in subjects])
        return due

    def _set_order(self, work: str, order: list[str]) -> None:
        supplies = [self._studio.collection(name) for name in self._show.series_of(work)]
        # With a folder out of reach, a group that is missing is not known to be gone.
        sure = not any(supply.is_out_of_reach for supply in supplies)
        count = 0 if order else supplies[0].census()[0]
        if self._orders.get(work) == (order, sure, count):
            return
        self._orders[work] = order, sure, count
        self._sent[work] = {group: self._sent[work].get(group, (None, False)) for group in order}
        if order or not (card := self._stand_in(work, supplies[0].name, count, sure)):
            self._send(Rehang(work, order=order if sure else None))
        else:
            self._send(Rehang(work, {"": card}, [""] if sure else None))

    def _stand_in(self, work: str, name: str, count: int, sure: bool) -> Hanging | None:
        """One card for a series with nothing to show, and none for each of its other works."""
        series, speech = self._show.series[name], self._show.speech
        played = [
            each.work for each in self._show.playlist if name in self._show.series_of(each.work)
        ]
        has_pictures = any(self._studio.subjects(other) for other in played)
        if work not in self._joined and (
            has_pictures or work != played[0] or set(played) & set(self._joined)
        ):
            return None
        if not series.has_visitors:
            card = self._screen.card(self._show.title, "\n".join(speech.line("waiting")))
            return Hanging((card,), 0, sure, has_picture=False)
        count = count if count < series.min_group else 0
        words = "\n".join(speech.line("gathering", min_group=series.min_group, count=count))
        side = self._screen.length(_RING)
        ring = ring_of_places(self._screen.lettering, side, count, series.min_group)
        return Hanging((self._screen.emblem_slide(ring, words),), count)

    def _hang(self, subject: Subject) -> Hanging | ExhibitError:
        try:
            pictures = subject.develop()
            slides = (self._screen.picture_slide(each.picture, each.caption) for each in pictures)
            return Hanging(tuple(slides), subject.count, subject.is_complete)
        except ExhibitError as error:
            return error
