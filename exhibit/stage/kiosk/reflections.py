"""When each of a visitor's reflections has the picture's place."""

from collections.abc import Sequence
from dataclasses import dataclass

from exhibit.stage.kiosk.messages import Reflection

# In seconds.
PAUSE = 3.0  # on the average that they have just joined
_STEP = 0.6  # from one reconstruction to the next
_FADE = 1.4
_HOLD = 2.6


@dataclass(frozen=True)
class Turn:
    reflection: Reflection | None
    """None for the average, which comes back at the end."""
    start: float
    fade: float


def turns(reflections: Sequence[Reflection], start: float) -> list[Turn]:
    """The steps of a reconstruction run on into each other, and all else is held."""
    kinds, found = [None, *(each.kind for each in reflections), None], []
    for before, reflection, after in zip(kinds, reflections, kinds[2:], strict=False):
        found.append(Turn(reflection, start, _STEP if before == reflection.kind else _FADE))
        start += found[-1].fade + (0 if after == reflection.kind else _HOLD)
    return [*found, Turn(None, start, _FADE)] if found else []
