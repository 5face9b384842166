"""The attendant's keys, all with Ctrl: remove a visitor, and review what waits for approval."""

from dataclasses import dataclass

from exhibit.core.geometry import Array
from exhibit.stage.controls import Press
from exhibit.stage.kiosk.panel import CODE, HEADING, Layout, Line
from exhibit.stage.playlist import Shot
from exhibit.stage.slides import Slide

_UNATTENDED = 30  # seconds after which the screen goes back to the show
_RESULT = 2.5
_LONGEST_CODE = 12


@dataclass(frozen=True)
class Remove:
    code: str | None
    """None is the latest visitor."""


@dataclass(frozen=True)
class Review:
    """Asks for the next held item, after a verdict on the one shown."""

    shown: tuple[str, str] | None = None
    approved: bool = False


@dataclass(frozen=True, eq=False)
class Reply:
    words: str
    held: tuple[str, str] | None = None
    """The series and name of the item to review."""
    picture: Array | None = None


class Attendant:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._typed: str | None = None
        self._held: tuple[str, str] | None = None
        self._shot: Shot | None = None
        self._until = 0.0
        self.outbox: list[Remove | Review] = []

    def shot(self, now: float) -> Shot | None:
        if now > self._until:
            self._shot = self._typed = self._held = None
        return self._shot

    def press(self, press: Press, now: float) -> bool:
        """True if the press was meant for the attendant's screen."""
        if press.control and press.key in ("z", "a"):
            self.outbox.append(Remove(None) if press.key == "z" else Review())
        elif press.control and press.key == "r":
            self._type("", now)
        elif self._typed is None and not self._held:
            return False
        elif press.key == "escape":
            self._until = 0
        elif self._held and press.key in ("y", "n"):
            self.outbox.append(Review(self._held, press.key == "y"))
            self._held = None
        elif self._typed and press.key in ("return", "enter"):
            self.outbox.append(Remove(self._typed))
            self._typed = None
        elif self._typed is not None:
            more = press.text.upper() if press.text.isalnum() else ""
            self._type(self._typed[:-1] if press.key == "backspace" else self._typed + more, now)
        return True

    def hear(self, reply: Reply, now: float) -> None:
        self._typed, self._held = None, reply.held
        keys = "Y to approve, N to refuse, Esc to leave" if reply.held else ""
        lines = (Line((reply.words,), HEADING * 0.7, 0.92),)
        self._show(lines, keys, reply.picture, now, _UNATTENDED if reply.held else _RESULT)

    def _type(self, typed: str, now: float) -> None:
        self._typed, self._held = typed[:_LONGEST_CODE], None
        lines = Line(("The visitor's code",), HEADING, 0.92), Line((f"{self._typed}_",), CODE, 0.92)
        self._show(lines, "Enter to remove, Esc to leave", None, now, _UNATTENDED)

    def _show(
        self, lines: tuple[Line, ...], keys: str, picture: Array | None, now: float, seconds: float
    ) -> None:
        pictures = () if picture is None else (self._layout.placed(picture),)
        panel = self._layout.panel(None, lines, (Line((keys,)),))
        self._shot, self._until = Shot(Slide((*pictures, *panel.tiles)), now, 0.15), now + seconds
