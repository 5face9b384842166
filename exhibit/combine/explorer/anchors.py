"""Registers each member on its own match for a place in the average."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from exhibit.combine.explorer.sheet import ContactSheet
from exhibit.combine.explorer.weights import Weighting
from exhibit.core.geometry import Array

_ROUNDS = 3  # of matching and averaging, each of which sharpens the template
_TEMPLATE_FROM = 120  # members
_STRAYING = 0.25  # the correlation that a match at the edge of its reach gives up
_RIDGE = 0.02  # lets points that nearly coincide disagree
_GREY = np.array([[0.299, 0.587, 0.114, -0.5, 127.5]])  # mid-grey where an image does not reach


@dataclass(frozen=True, eq=False)
class Pull:
    """A smooth bend that shows, at each of some points, what lay a step away."""

    points: Array
    steps: Array
    spans: Array
    """How far around each point the picture follows."""
    extent: Array

    def offsets(self, xs: Array, ys: Array) -> Array:
        return self.influence(np.stack(np.meshgrid(xs, ys), axis=-1)) @ self.steps

    def influence(self, places: Array) -> Array:
        """For each place, the share that it takes of each point's step."""
        mutual = self._falloff(self.points) + _RIDGE * np.eye(len(self.points))
        return (1 + _RIDGE) * self._falloff(places) @ np.linalg.inv(mutual)

    def _falloff(self, places: Array) -> Array:
        squares = (((places[..., None, :] - self.points) * self.extent) ** 2).sum(axis=-1)
        return np.exp(-squares / (2 * self.spans**2))


def spans_between(points: Array, widest: Array, extent: Array) -> Array:
    """Neighbours give each other room, so that each can go its own way."""
    gaps = np.linalg.norm((points[:, None] - points) * extent, axis=-1) + np.eye(len(points))
    return np.clip(0.7 * gaps.min(axis=1), widest / 2, widest)


class Anchor:
    """Members are matched when first asked for, so those that gain weight later follow too."""

    def __init__(
        self,
        sheet: ContactSheet,
        among: Weighting,
        at: Array,
        *,
        radius: float,
        reach: float,
        span: float,
    ) -> None:
        """A patch of `radius` is sought within `reach`, and moves what lies within `span`."""
        self.at, self.span = at, span
        self._sheet, self._among = sheet, among.heaviest(_TEMPLATE_FROM)
        self._centre = tuple((at * sheet.size - 0.5).clip(0, np.subtract(sheet.size, 1)))
        self._radius, self._reach = (max(2, round(n * max(sheet.size))) for n in (radius, reach))
        steps = np.arange(-self._reach, self._reach + 1, dtype=np.float32) / self._reach
        self._toll = _STRAYING * (steps**2 + steps[:, None] ** 2)
        self._found: dict[int, tuple[float, float, float]] = {}

    def shifts(self, members: Array) -> Array:
        """From the anchor to each member's match, as fractions of the canvas."""
        return self._matches(members)[:, :2] / self._sheet.size

    def scores(self, members: Array) -> Array:
        """How good each match is, up to 1."""
        return self._matches(members)[:, 2]

    def _matches(self, members: Array) -> Array:
        for member in members.tolist():
            if member not in self._found:
                self._found[member] = self._match(self._surroundings(member), self._template)
        return np.array([self._found[member] for member in members.tolist()])

    @cached_property
    def _template(self) -> Array:
        areas = [self._surroundings(member) for member in self._among.members.tolist()]
        side, middle = 2 * self._radius + 1, self._radius + self._reach

        def mean(matches: Sequence[Sequence[float]], weights: Array) -> Array:
            patches = [
                cv2.getRectSubPix(area, (side, side), (middle + match[0], middle + match[1]))
                for area, match in zip(areas, matches, strict=True)
            ]
            return np.average(patches, axis=0, weights=weights).astype(np.float32)

        template = mean([(0, 0)] * len(areas), self._among.weights)
        for _ in range(_ROUNDS - 1):
            matches = np.array([self._match(area, template) for area in areas])
            weights = self._among.weights * (matches[:, 2].clip(0) ** 4 + 1e-6)
            matches[:, :2] -= np.average(matches[:, :2], axis=0, weights=weights)  # never to drift
            template = mean(matches.tolist(), weights)
        return template

    def _surroundings(self, member: int) -> Array:
        side = 2 * (self._radius + self._reach) + 1
        grey = cv2.transform(self._sheet.thumbnails[member], _GREY)
        return cv2.getRectSubPix(grey, (side, side), self._centre, patchType=cv2.CV_32F)

    def _match(self, area: Array, template: Array) -> tuple[float, float, float]:
        scores = cv2.matchTemplate(area, template, cv2.TM_CCOEFF_NORMED) - self._toll
        _, best, _, (x, y) = cv2.minMaxLoc(scores)
        return _summit(scores[y], x) - self._reach, _summit(scores[:, x], y) - self._reach, best


def _summit(values: Array, peak: int) -> float:
    """Of the parabola through a peak and its neighbours."""
    if not 0 < peak < len(values) - 1:
        return peak
    before, top, after = values[peak - 1 : peak + 2].tolist()
    return peak + (after - before) / max(2 * (2 * top - before - after), 1e-9)
