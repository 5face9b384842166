"""Where some steps lead: who is in the average, how much each counts, and how they are moved."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from exhibit.combine.explorer import brushes
from exhibit.combine.explorer.anchors import Anchor, Pull, spans_between
from exhibit.combine.explorer.blending import Blend
from exhibit.combine.explorer.modes import region_modes, sorted_into_modes
from exhibit.combine.explorer.sheet import ContactSheet
from exhibit.combine.explorer.steps import (
    MOST_OFFERS,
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
from exhibit.combine.explorer.weights import (
    MOST_IMAGES,
    Weighting,
    cheapest,
    standardised,
    weighed,
)
from exhibit.core.geometry import Array

_FEWEST = 6  # images that gestures narrow a view to
_STROKE_KEEPS = 2.2  # times the root of the number of images
_NARROWING = 0.85  # what each further stroke keeps
_PIN_KEEPS, _MODE_KEEPS = 0.5, 0.6
_TYPICALITY = 0.4  # the say that being typical of a mode has, against a stroke's
_MODES_FROM = 320  # members, among whom the modes of a region are sought
_A_MODE_NEEDS = 6  # members, on average
_MOST_STROKE_ANCHORS = 4
_QUICK, _QUICK_PINNED = 128, 40  # members in a draft

# Fractions of the canvas's longer side.
_PIN_RADIUS, _PIN_REACH, _PIN_SPAN = 0.1, 0.1, 0.25
_STROKE_REACH, _STROKE_RADII = 0.025, (0.06, 0.2)
_MODE_RADIUS, _MODE_REACH, _MODE_SPAN = 0.24, 0.07, 0.4
_DRAG_SPAN = 0.16


@dataclass(frozen=True, eq=False)
class Outlook:
    sheet: ContactSheet
    least: int
    """The effective number that no weighting may fall below."""
    pool: Array
    """The members in play: all, or those of the mode that was entered."""
    costs: Array
    """For each of the pool."""
    keep: float
    is_steered: bool = False
    pins: tuple[Anchor, ...] = ()
    dragged: tuple[tuple[float, float], ...] = ()
    """Where each pin now is."""
    stroked: tuple[Anchor, ...] = ()
    offers: tuple[Weighting, ...] = ()
    """The modes under the last step, if it was a sharpening."""
    modes: tuple["Outlook", ...] = ()
    """Those of the last step, if it was a split and none was entered."""

    @classmethod
    def of(cls, sheet: ContactSheet, least: int = 1) -> "Outlook":
        count = len(sheet)
        return cls(sheet, least, np.arange(count), np.zeros(count, np.float32), count)

    @cached_property
    def weighting(self) -> Weighting:
        return weighed(self.pool, self.costs, self.keep, self.least)

    @property
    def blend(self) -> Blend:
        return Blend(self.sheet, self.weighting, self.pins + self.stroked, self.drag)

    @property
    def quick_blend(self) -> Blend:
        """Near enough while the hand is moving: fewer members, and only pins register them."""
        count = _QUICK_PINNED if self.pins else _QUICK
        return Blend(self.sheet, self.weighting.heaviest(count, self.least), self.pins, self.drag)

    @cached_property
    def drag(self) -> Pull | None:
        """What dragging its pins does to the finished picture."""
        origins = np.array([pin.at for pin in self.pins])
        if not self.pins or np.array_equal(origins, points := np.array(self.dragged)):
            return None
        extent = self.sheet.extent
        # A long drag takes more of the picture with it, which would otherwise fold.
        lengths = np.linalg.norm((origins - points) * extent, axis=1)
        spans = spans_between(points, np.full(len(points), _DRAG_SPAN), extent)
        return Pull(points, origins - points, np.maximum(spans, lengths), extent)

    def after(self, step: Step) -> "Outlook":
        start = replace(self, offers=(), modes=())
        match step:
            case Sharpen():
                return start._sharpened(step)
            case Paint():
                return start._granting(brushes.for_colour(self.sheet, step))
            case Line():
                return start._granting(brushes.for_line(self.sheet, step))._anchored(step)
            case Pin():
                return start._pinned(step)
            case Drag():
                moved = (step.to if n == step.pin else at for n, at in enumerate(self.dragged, 1))
                return replace(start, dragged=tuple(moved))
            case Split():
                return start._split(step)
        assert isinstance(step, Breadth)
        return start._keeping(min(self.keep, MOST_IMAGES) * step.times)

    def _keeping(self, count: float) -> "Outlook":
        return replace(self, keep=min(max(count, _FEWEST), len(self.pool)))

    def _granting(self, wish: brushes.Wish) -> "Outlook":
        costs = self.costs + standardised(wish.distances(self.sheet)[self.pool])
        keep = min(self.keep * _NARROWING, _STROKE_KEEPS * len(self.pool) ** 0.5)
        return replace(self, costs=costs, is_steered=True)._keeping(keep)

    def _sharpened(self, stroke: Sharpen) -> "Outlook":
        # Twice those in view, so that there is still a choice after several strokes.
        among = self.pool[cheapest(self.costs, min(_MODES_FROM, round(2 * self.keep)))]
        places, rows = brushes.traits_under(self.sheet, stroke, among)
        found = region_modes(rows, min(MOST_OFFERS, len(among) // _A_MODE_NEEDS))
        modes = [mode for mode in found if len(mode) >= max(self.least, 2)]
        modes = modes or [np.arange(len(among))]
        usual, wishes, offers = rows.mean(axis=0), [], []
        emphases = brushes.emphases(self.sheet, stroke, among, modes)
        for mode in (modes[n] for n in np.argsort(emphases, kind="stable")[::-1]):
            wishes.append(brushes.for_mode(places, usual, rows[mode].mean(axis=0)))
            gaps = np.square(rows[mode] - wishes[-1].values).sum(axis=1)
            offers.append(Weighting.even(among[mode[np.argsort(gaps, kind="stable")]]))
        wish = wishes[min(stroke.mode, len(wishes)) - 1]
        return replace(self._granting(wish)._anchored(stroke), offers=tuple(offers))

    def _anchored(self, stroke: Stroke) -> "Outlook":
        """Members are also nudged into register under the stroke, unless a pin holds the place."""
        path, extent = np.array(stroke.path), self.sheet.extent
        at = (path.min(axis=0) + path.max(axis=0)) / 2
        radius = np.clip((np.ptp(path, axis=0) * extent).max() / 2 + stroke.radius, *_STROKE_RADII)

        def is_clear(other: Anchor) -> bool:
            return bool(np.linalg.norm((other.at - at) * extent) > radius)

        if not all(map(is_clear, self.pins)):
            return self
        anchor = Anchor(
            self.sheet, self.weighting, at, radius=radius, reach=_STROKE_REACH, span=radius
        )
        stroked = (*filter(is_clear, self.stroked), anchor)
        return replace(self, stroked=stroked[-_MOST_STROKE_ANCHORS:])

    def _pinned(self, pin: Pin) -> "Outlook":
        at = np.array(pin.at)
        anchor = Anchor(
            self.sheet, self.weighting, at, radius=_PIN_RADIUS, reach=_PIN_REACH, span=_PIN_SPAN
        )
        tried = cheapest(self.costs, MOST_IMAGES)
        misfits = standardised(-anchor.scores(self.pool[tried]))
        costs = self.costs + misfits.max()
        costs[tried] = self.costs[tried] + misfits
        clear = (
            each
            for each in self.stroked
            if np.linalg.norm((each.at - at) * self.sheet.extent) > each.span
        )
        return replace(
            self,
            costs=costs,
            is_steered=True,
            pins=(*self.pins, anchor),
            dragged=(*self.dragged, self._shown_at(pin.at)),
            stroked=tuple(clear),
        )._keeping(min(self.keep, MOST_IMAGES) * (_NARROWING if self.is_steered else _PIN_KEEPS))

    def _split(self, split: Split) -> "Outlook":
        members = np.sort(self.weighting.members) if self.is_steered else self.pool
        sorting = sorted_into_modes(self.sheet, members, split.count, split.likeness)
        modes = []
        for label in np.unique(sorting.labels):
            if (inside := sorting.labels == label).sum() >= self.least:
                costs = _TYPICALITY * standardised(sorting.distances[inside])
                mode = replace(self, pool=members[inside], costs=costs, is_steered=False)
                modes.append(mode._keeping(_MODE_KEEPS * len(costs))._gathered())
        return replace(self, modes=tuple(modes) or (self,)).entered(split.mode)

    def _gathered(self) -> "Outlook":
        """A mode's members are registered on each other, unless something finer holds them."""
        if self.pins or self.stroked or self.sheet.reference:
            return self
        middle = np.full(2, 0.5)
        anchor = Anchor(
            self.sheet,
            self.weighting,
            middle,
            radius=_MODE_RADIUS,
            reach=_MODE_REACH,
            span=_MODE_SPAN,
        )
        return replace(self, stroked=(anchor,))

    def entered(self, mode: int | None) -> "Outlook":
        return self.modes[min(mode, len(self.modes)) - 1] if mode else self

    def lying_at(self, shown: ArrayLike) -> Array:
        """The points of the canvas that are shown at some points, once pins are dragged."""
        point = np.array(shown)
        return (point + self.drag.influence(point) @ self.drag.steps if self.drag else point).clip(
            0, 1
        )

    def _shown_at(self, lying: tuple[float, float]) -> tuple[float, float]:
        point = np.array(lying)
        for _ in range(30 if self.drag else 0):  # a drag never folds, so this converges
            point = (point + (lying - self.lying_at(point)) / 2).clip(0, 1)
        return float(point[0]), float(point[1])


class Trail:
    """Follows steps from the start, and remembers where the latest led."""

    def __init__(self, sheet: ContactSheet, least: int = 1) -> None:
        self.sheet, self._start = sheet, Outlook.of(sheet, least)
        self._reached = lru_cache(maxsize=64)(self._reach)

    def at(self, steps: tuple[Step, ...]) -> Outlook:
        return self._reached(steps)

    def _reach(self, steps: tuple[Step, ...]) -> Outlook:
        if not steps:
            return self._start
        *before, last = steps
        if isinstance(last, Split) and last.mode:
            return self.at((*before, last.but(mode=None))).entered(last.mode)
        return self.at(tuple(before)).after(last)
