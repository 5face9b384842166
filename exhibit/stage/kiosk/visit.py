"""The steps of a visit. It is told the time, what the camera sees and what is pressed."""

from enum import Enum, auto

from exhibit.show.kiosk import Question
from exhibit.show.series import Series
from exhibit.stage import controls
from exhibit.stage.controls import Press
from exhibit.stage.kiosk.messages import (
    MORPH,
    Joined,
    Missed,
    News,
    Reflected,
    Sight,
    Take,
    Undo,
    Watch,
)
from exhibit.stage.kiosk.reflections import PAUSE, Turn, turns

# In seconds.
STEP_UP = 0.6  # in view, before the playlist gives way
READING = 0.5  # that the notice is up before a press counts as consent
HOLD_STILL = 3.0  # with `trigger: auto`, before the countdown
COUNTDOWN = 3.0
DISSOLVE_AT = MORPH + 0.5
DISSOLVE = 2.6
THANKS = 15.0
THANKS_AT_LEAST = 5.0
MESSAGE = 3.0
LOITERING = 45.0  # without a press, after which the playlist returns
ANSWERING = 25.0
HIGHLIGHT = 1.8  # on each answer, for a kiosk with a single button
LONG_PRESS = 1.5
NO_REPLY = 10.0  # from the camera, which has then died
ABSENCE = 2.0


class Step(Enum):
    IDLE = auto()
    INVITE = auto()
    ASK = auto()
    COUNTDOWN = auto()
    MELT = auto()
    THANKS = auto()
    UNDOING = auto()
    MESSAGE = auto()


_JOINING = (Step.MELT, Step.THANKS)


class Visit:
    def __init__(self, series: Series) -> None:
        self.takes_faces, self.is_automatic = series.has_visitors, series.trigger == "auto"
        self._questions = list(series.ask.items())
        self.step, self.since = Step.IDLE, 0.0
        self.sight = Sight()
        self.ticket: Joined | None = None
        self.message = ""
        self.outbox: list[Watch | Take | Undo] = []
        self._answers: dict[str, str] = {}
        self._asked = 0
        self._chosen: int | None = None
        self._consenting: int | None = None
        self._served: int | None = None
        """The track that has joined. It cannot join again."""
        self._passed_over: int | None = None
        """The track that is not invited again unless it presses."""
        self._track_since = self._seen = self._unready = self._pressed = 0.0
        self._held_down: float | None = None
        self._turns: list[Turn] = []
        """The visitor's reflections, which last only while that visitor stands there."""

    def carry_over(self, earlier: "Visit") -> None:
        """Whoever has just joined still cannot join again."""
        self.sight, self.ticket = earlier.sight, earlier.ticket
        self._served, self._passed_over = earlier._served, earlier._passed_over

    @property
    def question(self) -> Question:
        return self._questions[self._asked][1]

    def highlighted(self, now: float) -> int:
        """An answer's position, or one past the last for "skip", where the round begins."""
        count = len(self.question.answers) + 1
        moving = int((now - self.since) / HIGHLIGHT) - 1
        return (moving if self._chosen is None else self._chosen) % count

    def turn(self, now: float) -> Turn | None:
        """The latest of the visitor's reflections to have begun."""
        return next((each for each in reversed(self._turns) if each.start <= now), None)

    def hear(self, news: News, now: float) -> None:
        if isinstance(news, Sight):
            if news.track != self.sight.track:
                self._track_since, self._turns = now, []
            self.sight = news
        elif isinstance(news, Joined):
            self.ticket, self._served = news, self._consenting
        elif isinstance(news, Reflected):
            is_theirs = self.ticket and self.ticket.code == news.code
            if is_theirs and self.sight.track == self._served and self.step in _JOINING:
                thanked = self.since + (DISSOLVE_AT + DISSOLVE if self.step is Step.MELT else 0)
                self._turns = turns(news.reflections, max(now, thanked + PAUSE))
        elif isinstance(news, Missed):
            self._say("again", now)
        elif self.step is Step.UNDOING:
            if news.succeeded:
                self.ticket = self._served = None
            self._say("undone" if news.succeeded else "not_undone", now)

    def press(self, press: Press, now: float, button: str | None = None) -> None:
        """`button` names what a touch fell on."""
        if press.released:
            self._held_down = None
            return
        self._pressed = now
        is_back = self.ticket and self.sight.track is not None and self.sight.track == self._served
        if self.step is Step.IDLE and not self.sight.fault and press.key not in controls.CANCEL:
            if is_back and self.takes_faces:
                self._go(Step.THANKS, now)
            elif self.takes_faces:
                self._go(Step.INVITE, now)
            else:
                self._consent(now)
        elif self.step is Step.THANKS:
            if button == "undo" or press.key in controls.UNDO:
                self._undo(now)
            else:
                self._held_down = now
        elif press.key in controls.CANCEL and self.step in (Step.INVITE, Step.ASK, Step.COUNTDOWN):
            self._rest(now)
        elif now - self.since < READING:
            return  # a bouncing button, or an eager hand
        elif self.step is Step.INVITE and not (self.takes_faces and self.sight.guidance):
            self._consent(now)
        elif self.step is Step.ASK:
            self._choose(press, button, now)

    def tick(self, now: float) -> None:
        sight, age = self.sight, now - self.since
        if sight.track is not None:
            self._seen = now
        if sight.guidance or not sight.is_still or self.step is not Step.INVITE:
            self._unready = now
        has_left = self.takes_faces and sight.track != self._consenting

        if self.step is Step.IDLE:
            is_new = sight.track not in (None, self._served, self._passed_over)
            if is_new and not sight.fault and now - self._track_since >= STEP_UP:
                self._go(Step.INVITE, now)
        elif self.step in (Step.INVITE, Step.ASK, Step.COUNTDOWN) and sight.fault:
            self._rest(now)
        elif self.step is Step.INVITE:
            if (
                now - max(self._seen, self.since + ABSENCE) > ABSENCE
                or now - max(self.since, self._pressed) > LOITERING
            ):
                self._rest(now)
            elif self.is_automatic and now - max(self._unready, self._track_since) >= HOLD_STILL:
                self._consent(now)
        elif self.step in (Step.ASK, Step.COUNTDOWN) and has_left:
            self._go(Step.INVITE, now)  # consent is not handed on to whoever stands there now
        elif self.step is Step.ASK and age > ANSWERING:
            self._answer(None, now)
        elif self.step is Step.COUNTDOWN and age >= COUNTDOWN:
            self.ticket = None
            self._consenting = self._consenting if self.takes_faces else sight.track
            self.outbox.append(Take(self._consenting, self._answers))
            self._go(Step.MELT, now)
        elif self.step is Step.MELT and self.ticket and age >= DISSOLVE_AT + DISSOLVE:
            self._go(Step.THANKS, now)
        elif self.step in (Step.MELT, Step.UNDOING) and age > NO_REPLY:
            self._say("again" if self.step is Step.MELT else "not_undone", now)
        elif self.step is Step.THANKS:
            if self._held_down is not None and now - self._held_down >= LONG_PRESS:
                self._undo(now)
            elif self._turns and now < self._turns[-1].start + THANKS_AT_LEAST:
                pass
            elif age > (THANKS if sight.track == self._served else THANKS_AT_LEAST):
                self._go(Step.IDLE, now)
        elif self.step is Step.MESSAGE and age > MESSAGE:
            if self.message == "again":
                self._go(Step.INVITE, now)
            else:
                self._rest(now)

    def _consent(self, now: float) -> None:
        self._consenting, self._answers, self._asked, self._chosen = self.sight.track, {}, 0, None
        self._go(Step.ASK if self._questions else Step.COUNTDOWN, now)

    def _choose(self, press: Press, button: str | None, now: float) -> None:
        digit = button if press.key == controls.TOUCH else press.key.strip("[]")
        if press.key in ("left", "up", "right", "down"):
            self._chosen = self.highlighted(now) + (1 if press.key in controls.NEXT else -1)
        elif digit and digit.isdecimal():
            self._answer(int(digit) - 1, now)
        elif press.key != controls.TOUCH:
            self._answer(self.highlighted(now), now)

    def _answer(self, position: int | None, now: float) -> None:
        field, question = self._questions[self._asked]
        if position is not None and 0 <= position < len(question.answers):
            self._answers[field] = question.value(question.answers[position])
        self._chosen = None
        if self._asked + 1 < len(self._questions):
            self._asked += 1
            self._go(Step.ASK, now)
        else:
            self._go(Step.COUNTDOWN, now)

    def _undo(self, now: float) -> None:
        assert self.ticket
        self.outbox.append(Undo(self.ticket.code))
        self._go(Step.UNDOING, now)

    def _say(self, message: str, now: float) -> None:
        self.message = message
        self._go(Step.MESSAGE, now)

    def _rest(self, now: float) -> None:
        self._passed_over = self.sight.track
        self._go(Step.IDLE, now)

    def _go(self, step: Step, now: float) -> None:
        self.step, self.since, self._held_down = step, now, None
        self._turns = self._turns if step is Step.THANKS else []
        live = step in (Step.INVITE, Step.ASK, Step.COUNTDOWN)
        self.outbox.append(Watch(live, closely=step is Step.COUNTDOWN))
