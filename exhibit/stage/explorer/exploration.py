"""What one person has done in the explorer, and what their next touch will do."""

from typing import Any, Literal

import cv2
import numpy as np

from exhibit.combine.explorer.outlook import Outlook, Trail
from exhibit.combine.explorer.steps import (
    MOST_STEPS,
    Breadth,
    Drag,
    Line,
    Paint,
    Pin,
    Sharpen,
    Split,
    Step,
    Stroke,
)
from exhibit.core import units

Tool = Literal["sharpen", "colour", "line", "pin"]
Steps = tuple[Step, ...]
Point = tuple[float, float]
Action = tuple[str, Any]
"""What a button does, and with what value."""

PALETTE = (
    *("#f4f1ea", "#a9adb0", "#55585c", "#141414", "#5a3a24", "#c9a977"),
    *("#b3261e", "#f08a2c", "#f2cf4a", "#7fa043", "#2f5a36", "#2a9d9a"),
    *("#a8cbe8", "#3b7dd0", "#1b2f66", "#6b4a96", "#d9779f", "#f0b9a0"),
)
RADII = (0.025, 0.045, 0.09)
LINE_RADIUS = 0.02

_WIDENING = 1.6
_MOST_PINS = 8
_GRASP = 0.04  # of the canvas: how near a touch must fall to take hold of a pin
_TREMOR = 0.006  # of the canvas: a hand's wandering that is not worth keeping
_MOST_POINTS = 100
_MOST_UNDONE = 200


class Exploration:
    def __init__(self, trail: Trail) -> None:
        self.trail = trail
        self.tool: Tool = "sharpen"
        self.colour, self.radius = PALETTE[7], RADII[1]
        self.shows_blur = False
        self.gesture: Step | None = None
        """What the hand is in the middle of."""
        self.trace: list[Point] = []
        """Where the hand has been on the screen's picture, since it came down."""
        self._done: list[Steps] = [()]
        self._undone: list[Steps] = []
        self._pin: int | None = None

    @property
    def steps(self) -> Steps:
        return self._with(self.gesture) if self.gesture else self._done[-1]

    @property
    def outlook(self) -> Outlook:
        return self.trail.at(self.steps)

    @property
    def last(self) -> Step | None:
        return self.steps[-1] if self.steps else None

    @property
    def split(self) -> Split | None:
        """The split whose modes are on show."""
        return self.last if isinstance(self.last, Split) and not self.last.mode else None

    @property
    def is_full(self) -> bool:
        return len(self._done[-1]) >= MOST_STEPS

    def can(self, action: Action) -> bool:
        name, value = action
        if name == "breadth":
            if self.split or self.is_full:
                return False
            if self.gesture:  # there is no time to find out
                return True
            widened = self.trail.at(self._widened(value)).weighting
            return len(widened.members) != len(self.outlook.weighting.members)
        return {
            "undo": len(self._done) > 1,
            "redo": bool(self._undone),
            "restart": bool(self.steps),
            "split": not self.is_full,
            "blur": not self.split,
        }.get(name, True)

    def do(self, action: Action) -> None:
        self.lift()
        name, value = action
        steps = self.steps
        match name if self.can(action) else None:
            case "tool":
                self.tool = value
                self._go(steps[:-1] if self.split else steps)
            case "colour":
                self.colour = value
            case "radius":
                self.radius = value
            case "split" if not self.split:
                self._go((*steps, Split()))
            case "count" | "likeness" | "mode" if steps and name in type(steps[-1]).model_fields:
                self._go((*steps[:-1], steps[-1].but(**{name: value})))
            case "breadth":
                self._go(self._widened(value))
            case "blur":
                self.shows_blur = not self.shows_blur
            case "undo":
                self._undone.append(self._done.pop())
            case "redo":
                self._done.append(self._undone.pop())
            case "restart":
                self._go(())

    def touch(self, point: Point) -> None:
        self.lift()
        if self.split or self.is_full:
            return
        self.trace = [point]
        if self.tool != "pin":
            self.gesture = self._stroke()
            return
        outlook = self.outlook
        gaps = [
            np.hypot(*(np.subtract(at, point) * outlook.sheet.extent)) for at in outlook.dragged
        ]
        if gaps and min(gaps) < _GRASP:
            self._pin = int(np.argmin(gaps)) + 1
        elif len(gaps) < _MOST_PINS:
            self._go((*self.steps, Pin(at=_rounded(outlook.lying_at(point)))))
            self._pin = None if self.is_full else len(gaps) + 1

    def move(self, point: Point) -> None:
        if not self.trace:
            return
        self.trace.append(point)
        if isinstance(self.gesture, Stroke):
            self.gesture = self._stroke()
        elif self._pin and (self.gesture or np.hypot(*np.subtract(point, self.trace[0])) > _TREMOR):
            self.gesture = Drag(pin=self._pin, to=_rounded(point))

    def lift(self) -> None:
        steps = self.steps
        self.gesture, self.trace, self._pin = None, [], None
        self._go(steps)

    def _stroke(self) -> Stroke:
        lying = self.trail.at(self._done[-1]).lying_at(self.trace).astype(np.float32)
        tremor = _TREMOR
        while len(corners := cv2.approxPolyDP(lying, tremor, False)[:, 0]) > _MOST_POINTS:
            tremor *= 2
        path = tuple(map(_rounded, corners))
        if self.tool == "colour":
            return Paint(path=path, radius=self.radius, colour=units.colour(self.colour))
        if self.tool == "line":
            return Line(path=path, radius=LINE_RADIUS)
        return Sharpen(path=path, radius=self.radius)

    def _with(self, step: Step) -> Steps:
        steps = self._done[-1]
        last = steps[-1] if steps else None
        again = isinstance(step, Drag) and isinstance(last, Drag) and step.pin == last.pin
        return (*(steps[:-1] if again else steps), step)

    def _widened(self, direction: int) -> Steps:
        """Successive presses are one step, so that they can cancel out."""
        steps, times = self.steps, _WIDENING**direction
        if isinstance(last := self.last, Breadth):
            steps, times = steps[:-1], times * last.times
        times = float(f"{np.clip(times, 0.01, 100):.3g}")
        return steps if abs(times - 1) < 0.05 else (*steps, Breadth(times=times))

    def _go(self, steps: Steps) -> None:
        if steps != self._done[-1]:
            self._done, self._undone = [*self._done[-_MOST_UNDONE:], steps], []


def _rounded(point: Any) -> Point:
    """As it will be saved, so that the saved view is the one that was seen."""
    x, y = (round(min(max(float(each), 0), 1), 3) for each in point)
    return x, y
