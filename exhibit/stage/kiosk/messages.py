"""What a visit and its camera say to each other."""

from dataclasses import dataclass

from exhibit.core.geometry import Array
from exhibit.stage.morph import Form

MORPH = 1.3  # seconds in which a face moves from where it was seen to the common shape


@dataclass(frozen=True)
class Sight:
    track: int | None = None
    """Stays the same while one person, or one page, stays in view. Nobody is recognised."""
    guidance: str | None = "step_up"
    """The line of wording that says what to change, or None when a picture can be taken."""
    is_still: bool = False
    fault: str | None = None
    """The line of wording that says why nobody can join."""


@dataclass(frozen=True, eq=False)
class View:
    """The live view, or a frame of the picture just taken."""

    pixels: Array
    is_taken: bool = False


@dataclass(frozen=True)
class Joined:
    code: str
    number: int | None = None
    held: bool = False


@dataclass(frozen=True, eq=False)
class Reflection:
    """A visitor's own face in the space of a curated series."""

    kind: str
    """The line of wording that says what it is."""
    components: int
    pixels: Array
    form: Form | None


@dataclass(frozen=True)
class Reflected:
    code: str
    reflections: tuple[Reflection, ...]


@dataclass(frozen=True)
class Missed:
    """No frame was good enough, or it could not be stored."""


@dataclass(frozen=True)
class Undone:
    succeeded: bool


News = Sight | Joined | Reflected | Missed | Undone
"""What the camera tells a visit."""


@dataclass(frozen=True)
class Watch:
    """Asks for the live view, and with `closely` for as many looks as can be taken."""

    on: bool
    closely: bool = False


@dataclass(frozen=True)
class Take:
    track: int | None
    answers: dict[str, str]


@dataclass(frozen=True)
class Undo:
    code: str
