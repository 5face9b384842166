"""What people press."""

from dataclasses import dataclass

CLOSE = "close"
"""The window's own close button."""
TOUCH = "touch"
DRAG = "drag"
"""A touch has moved, or the mouse with a button down."""

NEXT = ("right", "down", "page down", "n")
PREVIOUS = ("left", "up", "page up", "p")
PAUSE = ("space",)
QUIT = ("escape", "q", CLOSE)
UNDO = ("backspace", "delete", "u", "button 2")
CANCEL = ("escape", "backspace", "delete")


@dataclass(frozen=True)
class Press:
    key: str
    """As SDL names it, or `touch`, or `button 1` for an arcade button."""
    control: bool = False
    at: tuple[int, int] | None = None
    """Where a touch fell, moved or lifted, on the screen as the visitor sees it."""
    released: bool = False
    text: str = ""
    """The character typed."""
