"""Develops the pictures that have changed into slides, the one on the wall first."""

from collections.abc import Callable, Container

from exhibit.stage.playlist import Hanging, Rehang
from exhibit.stage.slides import Screen
from exhibit.studio.studio import Studio, Subject

_BUILD_UP = 0.8  # seconds between views of a picture that is still loading


class Publisher:
    def __init__(self, studio: Studio, screen: Screen, send: Callable[[Rehang], None]) -> None:
        self._studio, self._screen, self._send = studio, screen, send
        self._works = list(dict.fromkeys(entry.work for entry in studio.show.playlist))
        self._sent: dict[str, dict[str, tuple[object, bool]]] = {work: {} for work in self._works}
        self._orders: dict[str, tuple[list[str], bool]] = {}
        self._built_up = 0.0
        self.showing: tuple[str, str] | None = None

    def publish(self, series: Container[str], now: float) -> bool:
        """Sends a few slides of these series. False when no finished one was left to send."""
        due: list[Subject] = []
        for work in self._works:
            if self._studio.show.works[work].series not in series:
                continue
            if (subjects := self._studio.subjects(work)) is not None:
                due += self._due(work, subjects, now)
        due.sort(key=lambda subject: (subject.work, subject.group) != self.showing)
        due = due[: self._studio.workshop.workers]
        for subject, hanging in zip(due, self._studio.workshop.run(self._hang, due), strict=True):
            self._send(Rehang(subject.work, {subject.group: hanging}))
            self._sent[subject.work][subject.group] = subject.version, subject.is_complete
            self._built_up = self._built_up if subject.is_complete else now
        return any(subject.is_complete for subject in due)

    def _due(self, work: str, subjects: list[Subject], now: float) -> list[Subject]:
        sent, due = self._sent[work], []
        for subject in subjects:
            if subject.count and sent.get(subject.group) != (subject.version, subject.is_complete):
                watched = (work, subject.group) == self.showing or subject.group not in sent
                if subject.is_complete or (watched and now - self._built_up > _BUILD_UP):
                    due.append(subject)
        if not due and all(subject.is_complete for subject in subjects):
            self._set_order(work, [subject.group for subject in subjects])
        return due

    def _set_order(self, work: str, order: list[str]) -> None:
        show = self._studio.show
        # With a folder out of reach, a group that is missing is not known to be gone.
        sure = not self._studio.collection(str(show.works[work].series)).is_out_of_reach
        if self._orders.get(work) == (order, sure):
            return
        self._orders[work] = order, sure
        self._sent[work] = {group: self._sent[work][group] for group in order}
        if order:
            self._send(Rehang(work, order=order if sure else None))
        else:
            card = self._screen.card(show.title, "Waiting for the first picture")
            self._send(Rehang(work, {"": Hanging((card,), 0, sure)}, [""] if sure else None))

    def _hang(self, subject: Subject) -> Hanging:
        slides = (
            self._screen.picture_slide(each.picture, each.caption) for each in subject.develop()
        )
        return Hanging(tuple(slides), subject.count, subject.is_complete)
