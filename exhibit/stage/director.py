"""Decides who has the screen: the attendant, a visitor, the playlist, or out of hours nobody."""

from dataclasses import dataclass
from datetime import datetime

from exhibit.show.kiosk import Every
from exhibit.show.model import Show
from exhibit.stage import controls
from exhibit.stage.controls import Press
from exhibit.stage.explorer.messages import Shown
from exhibit.stage.explorer.public import PublicExplorer
from exhibit.stage.kiosk.attendant import Attendant
from exhibit.stage.kiosk.messages import News, Sight, View
from exhibit.stage.kiosk.panel import Layout
from exhibit.stage.kiosk.screens import Screens
from exhibit.stage.kiosk.visit import Step, Visit
from exhibit.stage.playlist import Playlist, Rehang, Shot
from exhibit.stage.slides import Screen, Slide, Tile

_CLOSING_FADE = 3  # seconds
_PORTRAIT = 4 / 5


def principal_work(show: Show, series: str) -> str | None:
    """The work that a newcomer to this series is seen to join: the plainest."""
    works = {name: work for name, work in show.works.items() if work.series == series}

    def plainness(name: str) -> tuple[bool, bool, int]:
        work = works[name]
        return (
            work.by is not None,
            "where" in work.model_fields_set,
            work.method.keyword not in ("mean", "palimpsest"),
        )

    return min(works, key=plainness, default=None)


@dataclass(frozen=True)
class Kiosk:
    visit: Visit
    screens: Screens
    layout: Layout
    work: str | None


class Director:
    def __init__(self, show: Show, screen: Screen, in_window: bool) -> None:
        self._show, self._screen, self._in_window = show, screen, in_window
        self.playlist = Playlist(show.playlist, show.display, screen.card(show.title, ""))
        self.attendant = Attendant(Layout(screen, _PORTRAIT))
        self.kiosks: dict[str, Kiosk] = {}
        for name, series in show.series.items():
            if series.camera and not isinstance(series.trigger, Every):
                visit, layout = Visit(series), Layout(screen, series.aspect or _PORTRAIT)
                screens = Screens(visit, series, layout, show.speech)
                self.kiosks[name] = Kiosk(visit, screens, layout, principal_work(show, name))
        self.explorers = {
            entry.explore: PublicExplorer() for entry in show.playlist if entry.explore
        }
        self.faults: dict[str, str] = {}
        """By series, the line of wording that says why its camera takes nothing."""
        self.is_open = True
        self._holder: object = self.playlist
        self._dark = Shot(Slide())
        self._notice: tuple[str | None, tuple[Tile, ...]] = None, ()

    def carry_over(self, earlier: "Director", now: float) -> None:
        """Goes on from where the show stood before it was revised."""
        for work in self._show.works.keys() & earlier.playlist.works.keys():
            self.rehang(Rehang(work, earlier.playlist.works[work]))
        for name in self.kiosks.keys() & earlier.kiosks.keys():
            self.kiosks[name].visit.carry_over(earlier.kiosks[name].visit)
        self.faults = {
            name: earlier.faults[name] for name in self._show.cameras if name in earlier.faults
        }
        self.playlist.paused = earlier.playlist.paused
        if showing := earlier.playlist.showing:
            self.playlist.go_to(*showing, now)

    def rehang(self, news: Rehang) -> None:
        self.playlist.rehang(news)
        for kiosk in self.kiosks.values():
            if news.work == kiosk.work:
                kiosk.screens.set_average(next(iter(self.playlist.works[news.work].values()), None))

    def hear(self, series: str, news: View | News, now: float) -> None:
        if isinstance(news, Sight):
            self.faults.pop(series, None)
            self.faults |= {series: news.fault} if news.fault else {}
        if kiosk := self.kiosks.get(series):
            if isinstance(news, View):
                kiosk.screens.see(news)
            else:
                kiosk.visit.hear(news, now)

    def hear_explorer(self, series: str, news: Shown, now: float) -> None:
        self.explorers[series].hear(news, now)
        self.playlist.explorers.pop(series, None)
        self.playlist.explorers |= {series: news.slide} if news.is_ready else {}

    def press(self, press: Press, now: float) -> bool:
        """False to quit. Where there is a kiosk, every key without Ctrl belongs to the visitor."""
        if not press.released and self.attendant.press(press, now):
            return True
        has_screen = self._holder is self.playlist or isinstance(self._holder, PublicExplorer)
        if press.at and has_screen and (series := self.playlist.explored):
            self.explorers[series].press(press, now)
            return True
        if press.key == controls.DRAG:
            return True
        closing = press.key == controls.CLOSE and self._in_window
        if self.kiosks and not (press.control or closing):
            if self.is_open and press.key not in (controls.CLOSE, "left ctrl", "right ctrl"):
                kiosk = self._active() or next(iter(self.kiosks.values()))
                kiosk.visit.press(press, now, press.at and kiosk.screens.panel.button_at(*press.at))
        elif press.released:
            pass
        elif press.key in controls.NEXT + controls.PREVIOUS:
            self.playlist.skip(1 if press.key in controls.NEXT else -1, now)
        elif press.key in controls.PAUSE:
            self.playlist.pause(now)
        elif press.key in controls.QUIT:
            return False
        return True

    def at(self, now: float, clock: datetime) -> Shot:
        hours, active = self._show.display.hours, self._active()
        explorer = self._explorer_in_use(now)
        if explorer and not active and not self.attendant.shot(now):
            self._holder = explorer
            return explorer.shot
        self.is_open = not hours or bool(active) or any(each.hold(clock) for each in hours)
        for kiosk in [active] if active else self.kiosks.values() if self.is_open else ():
            kiosk.visit.tick(now)
            if kiosk.visit.step is not Step.IDLE:
                break
        before, active = self._holder, self._active()
        if isinstance(before, Kiosk) and before is not active:
            before.screens.forget_view()
            if before.work and before.visit.ticket:
                self.playlist.go_to(before.work, "", now)
        if shot := self.attendant.shot(now):
            self._holder = self.attendant
            return shot
        if active:
            self._holder = active
            return active.screens.shot(now)
        if not self.is_open:
            self._holder = None
            self._dark = self._dark if before is None else Shot(Slide(), now, _CLOSING_FADE)
            return self._dark
        self._holder = self.playlist
        if before is not self.playlist:
            self.playlist.resume(now)
        return self.playlist.at(now)

    @property
    def visit_step(self) -> str | None:
        active = self._active()
        return active.visit.step.name.lower() if active else None

    def notice(self) -> tuple[Tile, ...]:
        """A quiet line in the corner, while a camera is at fault."""
        fault = next(iter(self.faults.values()), None) if self.is_open else None
        if fault != self._notice[0]:
            words = " \N{MIDDLE DOT} ".join(self._show.speech.line(fault)) if fault else ""
            self._notice = fault, (self._screen.corner_note(words),) if words else ()
        return self._notice[1]

    @property
    def is_in_use(self) -> bool:
        return bool(self._active()) or isinstance(self._holder, PublicExplorer)

    def _explorer_in_use(self, now: float) -> PublicExplorer | None:
        for series, explorer in self.explorers.items():
            explorer.tick(now)
            if series != self.playlist.explored:
                explorer.leave()
        return next((each for each in self.explorers.values() if each.touched is not None), None)

    def _active(self) -> Kiosk | None:
        return next(
            (each for each in self.kiosks.values() if each.visit.step is not Step.IDLE), None
        )
