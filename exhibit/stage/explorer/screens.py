"""Draws an exploration, and says what a touch on it means."""

from collections.abc import Hashable, Sequence
from typing import Any, get_args

import cv2
import numpy as np

from exhibit.combine.explorer.blending import Blend
from exhibit.combine.explorer.outlook import Outlook
from exhibit.combine.explorer.sheet import Resemblance
from exhibit.combine.explorer.steps import Line, Paint, Sharpen, Split, Stroke
from exhibit.core import units
from exhibit.core.geometry import Array, Region
from exhibit.core.pixels import size_of
from exhibit.finish.lettering import Justify
from exhibit.show.wording import Wording
from exhibit.stage import controls
from exhibit.stage.box import Box
from exhibit.stage.controls import Press
from exhibit.stage.explorer import marks
from exhibit.stage.explorer.exploration import PALETTE, RADII, Action, Exploration, Tool
from exhibit.stage.explorer.layout import Layout
from exhibit.stage.explorer.previews import Previews
from exhibit.stage.slides import Screen, Slide, Tile

SAVE: Action = "save", None

# Type sizes, and the top and height of each row, in the panel's unit.
_TITLE, _BODY, _LABEL, _SMALL = 0.048, 0.027, 0.025, 0.02
_TITLE_ROW, _COUNT_ROW = (0, 0.066), (0.066, 0.044)
_TOOL_ROW, _HINT_ROW = (0.135, 0.11), (0.26, 0.08)
_CHOICE_ROW, _RADIUS_ROW = (0.35, 0.29), (0.652, 0.062)
_VIEW_ROW, _HISTORY_ROW = (0.748, 0.075), (0.835, 0.075)

_MOST_FOR_GIST = 2000  # images: it is measured when first asked for, while the hand waits
_COUNTS = (2, 3, 4, 6, 9)
_IN_A_PREVIEW = 24  # members
_AROUND = 1.5  # a preview shows so many times the stroke
_CLOSEST_VIEW = 0.28  # of the picture's width
_LINE_MARK = 0.004
_KEYS: dict[str, Action] = {
    **{str(n): ("tool", tool) for n, tool in enumerate(get_args(Tool), 1)},
    "5": ("split", None),
    "z": ("undo", None),
    "backspace": ("undo", None),
    "y": ("redo", None),
    "b": ("blur", None),
    "r": ("restart", None),
    "-": ("breadth", -1),
    "=": ("breadth", 1),
    "+": ("breadth", 1),
    "s": SAVE,
}


class Screens:
    def __init__(
        self,
        exploration: Exploration,
        screen: Screen,
        speech: Wording,
        title: str,
        for_curator: bool,
    ) -> None:
        """Only a curator sees single images, and may save."""
        self.exploration, self._lettering, self._speech = exploration, screen.lettering, speech
        self._title, self._for_curator = title, for_curator
        self.layout = Layout(screen, exploration.trail.sheet.aspect, for_curator)
        self.previews = Previews(screen.lettering.background)
        self.buttons: dict[Action, Box] = {}
        self.notice = ""
        """Stands in for the hint, until the next touch."""
        self._tiles: list[Tile] = []
        self._is_drawn = False

    def press(self, press: Press) -> bool:
        """True if it asks to save."""
        exploration, action = self.exploration, None
        if press.at is None:
            action = _KEYS.get(press.key) if self._for_curator else None
        elif press.released:
            exploration.lift()
        elif press.key == controls.DRAG:
            exploration.move(self.layout.on_picture(*press.at))
        else:
            if not self._is_drawn:  # a quick hand is ahead of the screen
                self.slide()
            under = (each for each, box in self.buttons.items() if box.holds(*press.at))
            if not (action := next(under, None)) and self.layout.picture.holds(*press.at):
                exploration.touch(self.layout.on_picture(*press.at))
        if action:
            exploration.do(action)
        if action or press.key == controls.TOUCH:
            self.notice = ""
        self._is_drawn = False
        return action == SAVE

    def slide(self) -> Slide:
        self._tiles, self.buttons, self.previews.wanted, self._is_drawn = [], {}, {}, True
        outlook = self.exploration.outlook
        if self._for_curator:
            self._strips(outlook)
        if self.exploration.split:
            self._modes(outlook)
        else:
            self._picture(outlook)
        self._heading(outlook)
        self._choices(outlook)
        self._actions()
        outlook.sheet.lighten()
        return Slide(tuple(self._tiles))

    def _picture(self, outlook: Outlook) -> None:
        exploration, box = self.exploration, self.layout.picture
        pixels = self.previews.large(exploration.steps, outlook, box.size)
        if exploration.shows_blur:
            pixels = self.previews.blur_map(exploration.steps, outlook, pixels)
        if isinstance(stroke := exploration.gesture, Line):
            pixels = marks.stroked(pixels, exploration.trace, _LINE_MARK, (1, 1, 1))
        elif isinstance(stroke, Stroke):
            colour = stroke.colour if isinstance(stroke, Paint) else None
            pixels = marks.stroked(pixels, exploration.trace, stroke.radius, colour)
        if exploration.tool == "pin" and outlook.pins:
            pixels = marks.pinned(pixels, outlook.dragged)
        self._put(box, pixels)

    def _modes(self, outlook: Outlook) -> None:
        caption = self.layout.length(0.045)
        boxes = self.layout.grid(len(outlook.modes), outlook.sheet.aspect, caption)
        for number, (mode, box) in enumerate(zip(outlook.modes, boxes, strict=True), 1):
            key = self.exploration.steps, number
            pixels = self.previews.small(key, mode.blend, mode.quick_blend, Region.whole(box.size))
            self._put(box, pixels, ("mode", number))
            below = Box(box.x, box.y + box.height, box.width, caption)
            self._say(below, self._line("count", count=len(mode.pool)), _LABEL, 0.72, "center")

    def _heading(self, outlook: Outlook) -> None:
        exploration, row = self.exploration, self.layout.row
        self._say(row(*_TITLE_ROW), self._title.replace("\n", " \N{MIDDLE DOT} "), _TITLE, 0.92)
        count, effective = len(outlook.pool), round(outlook.weighting.effective)
        line = "count" if effective == count else "effective"
        self._say(row(*_COUNT_ROW), self._line(line, count=count, effective=effective), _BODY, 0.6)
        tools = [*(("tool", tool) for tool in get_args(Tool)), ("split", None)]
        held = "split" if exploration.split else exploration.tool
        for action, box in self._across(tools, row(*_TOOL_ROW)):
            name = action[1] or "split"
            self._button(box, action, self._line(name, "\n"), emblem=name, lit=name == held)
        hint = f"{held}_hint"
        if exploration.is_full:
            hint = "full"
        elif exploration.shows_blur and not exploration.split:
            hint = "blur_hint"
        elif held == "sharpen" and outlook.offers and not exploration.gesture:
            hint = "offers_hint"
        self._say(row(*_HINT_ROW), self.notice or self._line(hint, "\n"), _BODY, 0.72)

    def _choices(self, outlook: Outlook) -> None:
        exploration, layout = self.exploration, self.layout
        area = layout.row(*_CHOICE_ROW)
        if split := exploration.split:
            self._split_choices(split, area)
            return
        if exploration.tool == "sharpen":
            self._offers(outlook, list(area.cells(3, 2, layout.gap)))
        elif exploration.tool == "colour":
            for code, box in zip(PALETTE, area.cells(6, 3, layout.gap), strict=True):
                face = marks.swatch(self._lettering, box.size, units.colour(code))
                chosen = code == exploration.colour
                self._put(box, self._framed(face, chosen), ("colour", code))
        else:
            return
        for action, box in self._across([("radius", r) for r in RADII], layout.row(*_RADIUS_ROW)):
            dot = str(0.48 * (action[1] / RADII[-1]) ** 0.8)
            self._button(box, action, "", emblem=dot, lit=action[1] == exploration.radius)

    def _split_choices(self, split: Split, area: Box) -> None:
        counts, likenesses, _ = area.cells(1, 3, self.layout.gap)
        for action, box in self._across([("count", count) for count in _COUNTS], counts):
            self._button(box, action, str(action[1]), lit=action[1] == split.count)
        is_small = len(self.exploration.trail.sheet.thumbnails) <= _MOST_FOR_GIST
        kinds = [("likeness", each) for each in get_args(Resemblance) if is_small or each != "gist"]
        for action, box in self._across(kinds, likenesses):
            label = self._line(f"by_{action[1]}", "\n")
            self._button(box, action, label, lit=action[1] == split.likeness)

    def _offers(self, outlook: Outlook, boxes: Sequence[Box]) -> None:
        exploration, stroke = self.exploration, self.exploration.last
        offers = () if exploration.gesture else outlook.offers
        for box in boxes[len(offers) :]:
            self._put(box, marks.swatch(self._lettering, box.size, self._lettering.ink(0.05)))
        for number, (offer, box) in enumerate(zip(offers, boxes, strict=False), 1):
            assert isinstance(stroke, Sharpen)
            key = exploration.steps[:-1], stroke.but(mode=1), number
            members = offer.heaviest(max(_IN_A_PREVIEW, outlook.least))
            blend = Blend(outlook.sheet, members, outlook.pins)
            pixels = self.previews.small(key, blend, blend, _close_up(outlook, stroke, box))
            chosen = number == min(stroke.mode, len(offers))
            self._put(box, self._framed(pixels, chosen), ("mode", number))

    def _actions(self) -> None:
        view = {("breadth", -1): "fewer", ("breadth", 1): "more", ("blur", None): "blur"}
        names = ["undo", "redo", "restart", *["save"] * self._for_curator]
        history = {(name, None): name for name in names}
        for row, labels in ((_VIEW_ROW, view), (_HISTORY_ROW, history)):
            for action, box in self._across(list(labels), self.layout.row(*row)):
                lit = (
                    action[0] == "blur"
                    and self.exploration.shows_blur
                    and not self.exploration.split
                )
                self._button(box, action, self._line(labels[action], "\n"), lit=lit)

    def _strips(self, outlook: Outlook) -> None:
        steps, layout = self.exploration.steps, self.layout
        entered = [n for n, step in enumerate(steps, 1) if isinstance(step, Split) and step.mode]
        pool: Hashable = steps[: max(entered, default=0)]
        fitting = self.previews.by_fit(pool, outlook)
        fitting = outlook.pool[:0] if fitting is None else fitting
        best = outlook.weighting.members if outlook.is_steered else fitting
        heading = layout.length(0.035)
        for name, members, strip in zip(
            ("best", "outliers"), (best, fitting[::-1]), layout.strips, strict=True
        ):
            label = self._speech.line(f"explore_{name}")[0]
            self._say(strip._replace(height=heading), label, _SMALL, 0.55, "center")
            size = units.fitted(outlook.sheet.aspect, (strip.width, 2 * strip.width))
            pitch = size[1] + layout.gap
            for place, member in enumerate(
                members[: (strip.height - heading + layout.gap) // pitch]
            ):
                thumbnail = cv2.cvtColor(outlook.sheet.thumbnails[member], cv2.COLOR_RGBA2RGB)
                box = Box(strip.x, strip.y + heading + place * pitch, strip.width, size[1])
                self._put(box, cv2.resize(thumbnail, size))

    def _line(self, key: str, between: str = " \N{MIDDLE DOT} ", **values: object) -> str:
        return between.join(self._speech.line(f"explore_{key}", **values)[:2])

    def _across(self, actions: Sequence[Any], row: Box) -> list[tuple[Action, Box]]:
        return list(zip(actions, row.cells(len(actions), 1, self.layout.gap), strict=True))

    def _framed(self, pixels: Array, chosen: bool) -> Array:
        return marks.framed(pixels, self._lettering) if chosen else pixels

    def _button(
        self, box: Box, action: Action, label: str, emblem: str = "", lit: bool = False
    ) -> None:
        size, able = self.layout.length(_LABEL), self.exploration.can(action)
        face = marks.button(self._lettering, box.size, label, emblem, size, lit, able)
        self._put(box, face, action)

    def _say(
        self, box: Box, text: str, size: float, strength: float, justify: Justify = "left"
    ) -> None:
        height = self.layout.length(size)
        pixels = marks.words(self._lettering, text, height, box.size, strength, justify)
        self._put(box if justify == "center" else Box(box.x, box.y, *size_of(pixels)), pixels)

    def _put(self, box: Box, pixels: Array, action: Action | None = None) -> None:
        self._tiles.append(Tile(*box.centring(size_of(pixels))[:2], pixels))
        if action:
            self.buttons[action] = box


def _close_up(outlook: Outlook, stroke: Stroke, box: Box) -> Region:
    """The surroundings of a stroke, on a canvas so large that they fill the box."""
    path, aspect = np.array(stroke.path), outlook.sheet.aspect
    spans = _AROUND * (np.ptp(path, axis=0) + 2 * stroke.radius / outlook.sheet.extent)
    spans = spans.clip((_CLOSEST_VIEW, 0), 1)
    height = min(box.width / aspect / spans[0], box.height / spans[1])
    height = max(height, box.width / aspect, box.height)
    canvas = np.ceil([height * aspect, height]).astype(int)
    corner = (path.min(axis=0) + path.max(axis=0)) / 2 * canvas - np.divide(box.size, 2)
    x, y = corner.clip(0, canvas - box.size).astype(int).tolist()
    return Region((int(canvas[0]), int(canvas[1])), x, y, *box.size)
