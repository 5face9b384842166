"""What passes between a window and the explorer, besides presses."""

from dataclasses import dataclass

from exhibit.stage.slides import Slide


@dataclass(frozen=True)
class Shown:
    slide: Slide
    fade: float = 0
    is_ready: bool = True
    """False for a card that says why there is nothing to explore yet."""


@dataclass(frozen=True)
class Reset:
    """Whoever was exploring has gone."""
