"""Pictures for the screen: a draft at once, and the finished picture when it has been made."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import cv2
import numpy as np

from exhibit.combine.explorer.anchors import Pull
from exhibit.combine.explorer.blending import Blend
from exhibit.combine.explorer.modes import USUAL_MODES, by_fit
from exhibit.combine.explorer.outlook import Outlook
from exhibit.core.draw import remapped
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, dithered
from exhibit.core.pixels import as_grey, as_rgb, size_of
from exhibit.core.units import Size, fitted
from exhibit.finish.lettering import Rgb

T = TypeVar("T")

Develop = Callable[[Blend], Picture]
Job = Callable[[Develop], Array]
"""Slow work, which may be done on another thread."""

_DRAFT_SIDE = 144  # pixels; a draft holds no more detail than this
_KEPT = 48  # finished pictures
_AT_FIRST = 128  # members
_WARP_NODES = 48
_FULL_BLUR = 0.3  # the spread between images at which the blur map is brightest


@dataclass(frozen=True)
class _Detail:
    """What a finished picture has that its draft lacks."""

    pool: Array
    drag: Pull | None
    levels: Array


class Previews:
    def __init__(self, background: Rgb) -> None:
        self._background = background
        self.wanted: dict[Hashable, Job] = {}
        """What the latest screen lacked, the most pressing first."""
        self._finished: dict[Hashable, Array] = {}
        self._drafts: dict[Hashable, Array] = {}
        self._latest: Array | None = None
        self._detail: _Detail | None = None

    def keep(self, key: Hashable, result: Array) -> None:
        self.wanted.pop(key, None)
        _kept(self._finished, key, lambda: result)

    def small(self, key: Hashable, blend: Blend, quick: Blend, region: Region) -> Array:
        finished = self._made((key, region), partial(self._developed, blend, region))
        return self._draft(key, quick, region) if finished is None else finished

    def large(self, key: Hashable, outlook: Outlook, size: Size) -> Array:
        """A draft borrows the last finished picture's detail, so that a touch never blurs it."""
        finished = self._large(key, outlook, Region.whole(size))
        if finished is not None:
            if self._latest is not finished:
                self._latest = finished
                draft = self._enlarged_draft(key, outlook, size)
                levels = cv2.subtract(finished, draft, dtype=cv2.CV_16S)
                self._detail = _Detail(outlook.pool, outlook.drag, levels)
            return finished
        draft, detail = self._enlarged_draft(key, outlook, size), self._detail
        if not detail or detail.pool is not outlook.pool:
            return draft
        return cv2.add(draft, _dragged(detail, outlook.drag), dtype=cv2.CV_8U)

    def blur_map(self, key: Hashable, outlook: Outlook, pixels: Array) -> Array:
        """Over a grey copy of the picture: bright where the images disagree."""
        spread = _kept(self._drafts, ("spread", key), outlook.quick_blend.spread)
        levels = cv2.convertScaleAbs(spread, alpha=255 / _FULL_BLUR)
        heat = cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO)[..., ::-1]
        heat = cv2.resize(heat, size_of(pixels), interpolation=cv2.INTER_CUBIC)
        return cv2.addWeighted(heat, 0.75, as_rgb(as_grey(pixels)), 0.25, 0)

    def by_fit(self, key: Hashable, outlook: Outlook) -> Array | None:
        """Its pool, from the most typical member to the strangest, once that is known."""
        sheet, pool = outlook.sheet, outlook.pool
        return self._made(("fit", key), lambda _: by_fit(sheet, pool, USUAL_MODES, "shape"))

    def _large(self, key: Hashable, outlook: Outlook, region: Region) -> Array | None:
        """A picture of many images is first made from some of them."""
        blend, first = outlook.blend, None
        if len(blend.weighting.members) > 2 * _AT_FIRST and (key, region) not in self._finished:
            fewer = replace(blend, weighting=blend.weighting.heaviest(_AT_FIRST, outlook.least))
            first = self._made(("first", key, region), partial(self._developed, fewer, region))
        whole = self._made((key, region), partial(self._developed, blend, region))
        return first if whole is None else whole

    def _made(self, key: Hashable, job: Job) -> Array | None:
        if key in self._finished:
            return self._finished.setdefault(key, self._finished.pop(key))  # now the latest used
        self.wanted[key] = job
        return None

    def _developed(self, blend: Blend, region: Region, develop: Develop) -> Array:
        return self._pixels(develop(blend), region)

    def _draft(self, key: Hashable, blend: Blend, region: Region) -> Array:
        return _kept(self._drafts, (key, region), lambda: self._pixels(blend.draft(), region))

    def _enlarged_draft(self, key: Hashable, outlook: Outlook, size: Size) -> Array:
        small = Region.whole(fitted(outlook.sheet.aspect, (_DRAFT_SIDE, _DRAFT_SIDE)))
        return cv2.resize(self._draft(key, outlook.quick_blend, small), size)

    def _pixels(self, picture: Picture, region: Region) -> Array:
        return dithered(picture.draw(region).over(self._background), region)


def _kept(store: dict[Hashable, T], key: Hashable, make: Callable[[], T]) -> T:
    store[key] = store.pop(key) if key in store else make()
    if len(store) > _KEPT:
        del store[next(iter(store))]
    return store[key]


def _dragged(detail: _Detail, drag: Pull | None) -> Array:
    """The detail, moved as far as the pins have been dragged since."""
    along = (np.arange(_WARP_NODES) + 0.5) / _WARP_NODES
    still = np.zeros((_WARP_NODES, _WARP_NODES, 2))
    now, then = (each.offsets(along, along) if each else still for each in (drag, detail.drag))
    if np.array_equal(now, then):
        return detail.levels
    size = size_of(detail.levels)
    nodes = np.stack(np.meshgrid(along, along), axis=-1)
    positions = cv2.resize(((nodes + now - then) * size - 0.5).astype(np.float32), size)
    return remapped(detail.levels, positions, cv2.INTER_NEAREST)
