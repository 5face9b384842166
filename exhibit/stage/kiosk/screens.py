"""The screen at each step of a visit."""

import math
from collections.abc import Sequence

from exhibit.show.kiosk import FOREVER
from exhibit.show.series import Series
from exhibit.show.wording import Wording, duration
from exhibit.stage.kiosk import visit as timing
from exhibit.stage.kiosk.messages import View
from exhibit.stage.kiosk.panel import (
    CODE,
    HEADING,
    NUMERAL,
    SMALL,
    Block,
    Button,
    Layout,
    Line,
    Panel,
)
from exhibit.stage.kiosk.reflections import Turn
from exhibit.stage.kiosk.visit import Step, Visit
from exhibit.stage.playlist import Hanging, Shot
from exhibit.stage.slides import Slide, Tile

_STEP_FADE = 0.5  # seconds
_WORD_FADE = 0.25
_STEADY = 0.4  # for which new guidance must hold, so that the words do not flicker
_LANGUAGE_TURN = 5  # for each further language, beneath the first

Blocks = tuple[Line | None, tuple[Block, ...], tuple[Block, ...]]
_NOTHING: Blocks = (None, (), ())


class Screens:
    def __init__(self, visit: Visit, series: Series, layout: Layout, wording: Wording) -> None:
        self._visit, self._layout, self._wording = visit, layout, wording
        self._forever = "_forever" if series.keep == FOREVER else ""
        self._keep = "" if self._forever else duration(series.keep)
        self._min_group = series.min_group
        self._view: Tile | None = None
        self._shown: tuple[Turn | None, Tile | None] = None, None
        self._average: tuple[Tile, Tile] | None = None
        self._count = 0
        self._guidance: str | None = None
        self._guidance_matched = self._now = 0.0
        self._shot, self._scene = Shot(Slide()), (Step.IDLE, 0.0, False)
        self.panel: Panel = layout.panel(*_NOTHING)

    def see(self, view: View) -> None:
        if view.is_taken == (self._visit.step is Step.MELT) and self._visit.step is not Step.IDLE:
            self._view = self._layout.placed(view.pixels)

    def set_average(self, hanging: Hanging | None) -> None:
        self._average, self._count = None, 0
        if hanging and hanging.has_picture:
            pixels = hanging.slides[0].tiles[0].pixels
            self._average = self._layout.placed(pixels), self._layout.inset_of(pixels)
            self._count = hanging.count

    def forget_view(self) -> None:
        self._view, self._shot = None, Shot(Slide())
        self._shown = None, None

    def shot(self, now: float) -> Shot:
        visit, self._now = self._visit, now
        if visit.sight.guidance == self._guidance or now == visit.since:
            self._guidance_matched = now
        if not 0 < now - self._guidance_matched <= _STEADY:
            self._guidance = visit.sight.guidance
        age = now - visit.since
        dissolving = visit.step is Step.MELT and age >= timing.DISSOLVE_AT and bool(visit.ticket)
        blocks = self._blocks()
        panel, before = self._layout.panel(*blocks), self._shot
        average, inset = self._average or (None, None)
        is_live = (
            visit.step in (Step.INVITE, Step.ASK, Step.COUNTDOWN, Step.MELT) and not dissolving
        )
        turn, last_turn = visit.turn(now), self._shown[0]
        reflection = turn.reflection if turn else None
        if turn is not last_turn:
            self._shown = turn, self._layout.placed(reflection.pixels) if reflection else None
        pictures = [
            self._view if is_live else self._shown[1] or average,
            inset if blocks[0] else None,
        ]
        tiles = (*filter(None, pictures), *panel.tiles)

        scene = visit.step, visit.since, dissolving
        start, fade = before.start, before.fade
        if scene != self._scene:
            start, fade = now, timing.DISSOLVE if dissolving else _STEP_FADE
            if visit.step is Step.MELT and not dissolving:
                fade = 0  # like a shutter
        elif turn is not last_turn:
            start, fade = now, turn.fade if turn else _STEP_FADE
        elif panel is not self.panel:
            start, fade = now, _WORD_FADE
        self._scene, self.panel = scene, panel
        if tiles != before.slide.tiles or start != before.start:
            slide = Slide(tiles, reflection.form if reflection else None)
            self._shot = Shot(slide, start, fade, gentle=dissolving or turn is not None)
        return self._shot

    def _blocks(self) -> Blocks:
        visit = self._visit
        kind = "" if visit.takes_faces else "_page"
        if visit.step is Step.INVITE:
            return self._invitation(kind)
        if visit.step is Step.ASK:
            question, lit = visit.question, visit.highlighted(self._now)
            labels = [self._wording.versions(answer.versions) for answer in question.answers]
            labels.append(self._wording.line("skip"))
            buttons = tuple(
                Button(str(n + 1), self._turn(each), n == lit) for n, each in enumerate(labels)
            )
            asked = self._turn(self._wording.versions(question.question.versions))
            return None, (Line(asked, HEADING, 0.92),), (buttons,)
        if visit.step is Step.COUNTDOWN:
            left = max(1, math.ceil(timing.COUNTDOWN - (self._now - visit.since)))
            advice = (self._guidance or "hold_still") if visit.takes_faces else "hands_away"
            return None, (Line((str(left),), NUMERAL, 0.92), self._heading(advice, 0.6)), ()
        if visit.step is Step.THANKS:
            return self._thanks(kind)
        if visit.step is Step.MESSAGE:
            return None, (self._heading(visit.message),), ()
        return _NOTHING

    def _invitation(self, kind: str) -> Blocks:
        guidance = self._guidance if self._visit.takes_faces else None
        notice = Line(self._say(f"notice{kind or self._forever}"))
        if self._visit.is_automatic:
            action: Block = Line(self._say("automatic"), HEADING * 0.65, 0.92)
        else:
            action = (Button("join", self._say("join"), lit=not guidance),)
        head = Line(self._say("so_far", count=self._count)) if self._count else None
        return head, (self._heading(guidance or f"invite{kind}"),), (notice, action)

    def _thanks(self, kind: str) -> Blocks:
        ticket = self._visit.ticket
        assert ticket
        heading = self._heading(
            "held" if ticket.held else f"thanks{kind}", number=ticket.number or ""
        )
        undo = (Button("undo", self._say("undo")),), Line(self._say("undo_hint"), SMALL, 0.55)
        if kind:
            return None, (heading,), undo
        code = (
            Line(self._say(f"code{self._forever}")),
            Line((" ".join(ticket.code),), CODE * 0.8, 0.92),
        )
        gathering = Line(self._say("gathering", min_group=self._min_group))
        is_early = (ticket.number or 0) < self._min_group
        if (turn := self._visit.turn(self._now)) and (shown := turn.reflection):
            told = (
                self._heading(shown.kind),
                Line(self._say(f"{shown.kind}_note", count=shown.components)),
            )
            return None, told, (*code, *undo)
        return None, (heading, gathering) if is_early else (heading,), (*code, *undo)

    def _heading(self, key: str, strength: float = 0.92, **values: object) -> Line:
        return Line(self._say(key, **values), HEADING, strength)

    def _say(self, key: str, **values: object) -> tuple[str, ...]:
        return self._turn(self._wording.line(key, keep=self._keep, **values))

    def _turn(self, versions: Sequence[str]) -> tuple[str, ...]:
        first, *others = versions or [""]
        return (
            (first, others[int(self._now / _LANGUAGE_TURN) % len(others)]) if others else (first,)
        )
