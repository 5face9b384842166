"""The wall's side of an explorer that visitors use."""

from dataclasses import dataclass, field

from exhibit.stage import controls
from exhibit.stage.controls import Press
from exhibit.stage.explorer.messages import Reset, Shown
from exhibit.stage.playlist import Shot
from exhibit.stage.slides import Slide

LEFT_ALONE = 45
"""Seconds without a touch, after which it starts again and the playlist goes on."""


@dataclass
class PublicExplorer:
    shot: Shot = field(default_factory=lambda: Shot(Slide()))
    outbox: list[Press | Reset] = field(default_factory=list)
    touched: float | None = None
    """When, if someone is using it."""

    def hear(self, news: Shown, now: float) -> None:
        self.shot = Shot(news.slide, now, news.fade, gentle=False)
        if not news.is_ready:
            self.leave()

    def press(self, press: Press, now: float) -> None:
        if self.touched is not None or press.key == controls.TOUCH:
            self.touched = now
            self.outbox.append(press)

    def tick(self, now: float) -> None:
        if self.touched is not None and now - self.touched > LEFT_ALONE:
            self.leave()

    def leave(self) -> None:
        if self.touched is not None:
            self.touched = None
            self.outbox.append(Reset())
