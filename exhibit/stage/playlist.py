"""Which slide is on the wall, and how it got there."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from exhibit.show.model import Display, Entry
from exhibit.stage.slides import Slide

DISSOLVE = 1.2  # seconds for a changed picture to take the place of its former self
KEY_FADE = 0.6  # seconds; whoever presses a key is waiting


@dataclass(frozen=True)
class Shot:
    """A slide fading in over whatever was on the wall when the fade began."""

    slide: Slide
    start: float = 0
    fade: float = 0
    gentle: bool = True
    """Eases in as well as out. A dissolve that may be interrupted starts at once instead."""
    steady: bool = False
    """Keeps one pace, so that pictures which are not held run on without a stop."""

    def mix(self, now: float) -> float:
        part = min(max((now - self.start) / self.fade, 0), 1) if self.fade else 1
        if self.steady:
            return part
        return part * part * (3 - 2 * part) if self.gentle else part * (2 - part)


@dataclass(frozen=True)
class Hanging:
    """The slides of one group."""

    slides: tuple[Slide, ...]
    count: int = 0
    is_complete: bool = True
    has_picture: bool = True
    """False for a card of words."""


@dataclass(frozen=True)
class Rehang:
    """News of one work."""

    work: str
    changed: dict[str, Hanging] = field(default_factory=dict)
    order: list[str] | None = None
    """All its groups, once they are certain. Any other is taken down."""


Position = tuple[int, str, int]
"""An entry of the playlist, a group of its work, and a picture of that group."""


class Playlist:
    def __init__(self, entries: Sequence[Entry], display: Display, opening: Slide) -> None:
        self._entries, self._display = entries, display
        self.works: dict[str, dict[str, Hanging]] = {entry.work: {} for entry in entries}
        self.explorers: dict[str, Slide] = {}
        """By series, what each explorer that is ready shows in place of its entry's work."""
        self.position: Position | None = None
        self.paused = False
        self._opening, self._shot = opening, Shot(opening)
        self._due = 0.0

    def rehang(self, news: Rehang) -> None:
        """A picture that is still building up never replaces a fuller one."""
        groups = self.works.setdefault(news.work, {})
        for name, hanging in news.changed.items():
            if hanging.has_picture and "" in groups and not groups[""].has_picture:
                del groups[""]  # the waiting card
            if not hanging.has_picture and not hanging.is_complete and groups:
                continue
            if hanging.is_complete or name not in groups or hanging.count > groups[name].count:
                groups[name] = hanging
        if news.order is not None:
            self.works[news.work] = {name: groups[name] for name in news.order if name in groups}

    @property
    def showing(self) -> tuple[str, str] | None:
        """The work and group."""
        return self.position and (self._entries[self.position[0]].work, self.position[1])

    @property
    def explored(self) -> str | None:
        """The series whose explorer is showing."""
        series = self.position and self._entries[self.position[0]].explore
        return series if series in self.explorers else None

    def at(self, now: float) -> Shot:
        slide = self._slide(self.position)
        if not slide:
            self._move(1, now, DISSOLVE)
            if not self._slide(self.position) and self._shot.slide is not self._opening:
                self._shot = Shot(self._opening, now, DISSOLVE)  # nothing taken down may linger
        elif now >= self._due and not self.paused:
            self._move(1, now)
        elif slide is not self._shot.slide:
            remaining = self._shot.start + self._shot.fade - now
            self._shot = Shot(slide, now, max(DISSOLVE, remaining), gentle=False)
        return self._shot

    def skip(self, step: int, now: float) -> None:
        self._move(step, now, KEY_FADE)

    def pause(self, now: float) -> None:
        """Pauses, or goes on with a whole hold."""
        self.paused = not self.paused
        if self.position:
            self._due = now + self._timing(self.position)[1]

    def resume(self, now: float) -> None:
        """Takes the screen back, with a whole hold."""
        self._shot = Shot(self._slide(self.position) or self._shot.slide, now, DISSOLVE)
        if self.position:
            self._due = now + DISSOLVE + self._timing(self.position)[1]

    def go_to(self, work: str, group: str, now: float) -> None:
        for position in self._positions():
            if (self._entries[position[0]].work, position[1]) == (work, group):
                self._show(position, now, KEY_FADE)
                return

    def _move(self, step: int, now: float, fade: float | None = None) -> None:
        if not (positions := self._positions()):
            return
        if self.position in positions:
            index = positions.index(self.position) + step
        else:  # it was taken down: go on from its entry
            entry = self.position[0] if self.position else 0
            index = sum(position[0] < entry for position in positions)
        self._show(positions[index % len(positions)], now, fade)

    def _show(self, position: Position, now: float, fade: float | None) -> None:
        usual_fade, hold = self._timing(position)
        fade = usual_fade if fade is None else min(fade, usual_fade or fade)
        slide = self._slide(position)
        assert slide
        if slide is not self._shot.slide:
            self._shot = Shot(slide, now, fade, steady=not hold)
        self.position, self._due = position, now + fade + hold

    def _timing(self, position: Position) -> tuple[float, float]:
        entry, display = self._entries[position[0]], self._display
        fade = display.fade if entry.fade is None else entry.fade
        return fade, display.hold if entry.hold is None else entry.hold

    def _positions(self) -> list[Position]:
        return [
            (index, name, number)
            for index, entry in enumerate(self._entries)
            for name, hanging in self._hangings(entry).items()
            for number in range(len(hanging.slides))
        ]

    def _hangings(self, entry: Entry) -> dict[str, Hanging]:
        if entry.explore in self.explorers:
            return {"": Hanging((self.explorers[entry.explore],))}
        return self.works[entry.work]

    def _slide(self, position: Position | None) -> Slide | None:
        hanging = position and self._hangings(self._entries[position[0]]).get(position[1])
        return (
            hanging.slides[position[2]]
            if position and hanging and position[2] < len(hanging.slides)
            else None
        )
