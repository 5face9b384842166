"""Pages layered as ink, after Idris Khan."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import cv2
import numpy as np
from pydantic import Field

from exhibit.combine.bands import enlarged
from exhibit.combine.group import Group, Paint
from exhibit.combine.ink import Curve, Paper, deepening, densest, is_a_page, is_on_dark
from exhibit.combine.member import M, sample_of
from exhibit.combine.methods.mean import Averaging
from exhibit.combine.methods.method import Scaled
from exhibit.combine.sums import Sums
from exhibit.core.geometry import Array
from exhibit.core.picture import Picture
from exhibit.core.pixels import as_grey
from exhibit.core.units import Colour

_SINGLES = 4
_CANDIDATES = 24
_LEGIBLE_ANYWAY = 4  # pages
_PATCHES = (4, 11)  # across and down: each is a few words, in which one page comes to the surface
_TRACE = 0.4  # of the tone scale, between a surfacing page's ink and its paper
_MASS = 0.35  # the tone from which traces show fully
_BROAD_SIDE = 24  # pixels of a map that holds an image's light and shade, but none of its lines
_DODGE = 0.45  # of a photograph's light and shade is taken out, which leaves its lines
_PHOTOGRAPH_DEPTH = 0.65
_PHOTOGRAPH_PAPER = (0.96, 0.955, 0.94)
_USUAL_SIDE = 900  # pixels: larger canvases are given the overall tone of this size
_SMUDGE = 0.33  # of the nearby tone rubs off on bare paper
_SMUDGE_SIDE = 320
_SMUDGE_REACH = 0.007  # of the canvas's longer side


@dataclass(frozen=True)
class _Scale:
    photographs: bool
    paper: Paper
    curve: Curve
    depth: float


class Palimpsest(Averaging, Scaled):
    """Pages layer as ink: repeated marks go deep black, and single ones stay as traces."""

    keyword = "palimpsest"
    shorthand = "depth"

    depth: float = Field(1, gt=0, le=10, description="How much ink: 2 is darker, 0.5 paler.")
    traces: float = Field(
        1, ge=0, le=3, description="How clearly a few single pages surface in the mass. 0 is none."
    )
    smudge: float = Field(
        1, ge=0, le=2, description="How much ink rubs off around the marks, like charcoal."
    )
    ink: Colour | None = Field(None, description="By default each mark keeps its own colour.")
    paper: Colour | None = Field(None, description="By default the pages' own.")
    marks: Literal["auto", "dark", "light", "photographs"] = Field(
        "auto",
        description="What the images hold: `dark` ink on light paper, `light` ink on dark, "
        "or `photographs`, which become a drawing.",
    )

    def singled_out(self, members: Sequence[M]) -> list[M]:
        return sorted(sample_of(members, _CANDIDATES), key=_is_unwritten)[:_SINGLES]

    def measure(self, groups: Iterable[Group]) -> _Scale:
        samples, photographs = [], None
        for group in groups:
            photographs = self._holds_photographs(group) if photographs is None else photographs
            samples.append(group.sampled(self._marks(group, photographs)))
        channels = max(sample.shape[1] for sample in samples)
        thinned = (sample[:: len(samples)] for sample in samples)
        sample = np.concatenate([np.broadcast_to(each, (len(each), channels)) for each in thinned])
        is_dark = self.marks == "light" or (
            self.marks == "auto" and not photographs and is_on_dark(sample.mean(axis=1))
        )
        paper = Paper.under(sample, is_dark, bool(photographs))
        depth = _PHOTOGRAPH_DEPTH if photographs else 1
        if max(group.size) > _USUAL_SIDE:
            density = partial(_density, group, paper, self._marks(group, bool(photographs)))
            fine, coarse = group.sampled(density), group.reduced(density, _USUAL_SIDE)
            depth *= deepening(fine.ravel(), coarse.ravel())
        return _Scale(bool(photographs), paper, Curve.fit(paper.density(paper.ink(sample))), depth)

    def pictures(self, group: Group) -> dict[str, Picture]:
        scale: _Scale = self.scale(group)
        paper, marks = scale.paper, self._marks(group, scale.photographs)
        traces, count = self._traces(group, scale), group.sums.count
        depth = self.depth * scale.depth
        ground = self.paper or (_PHOTOGRAPH_PAPER if scale.photographs else paper.colour)

        small = group.reduced(partial(_density, group, paper, marks), _SMUDGE_SIDE)
        rubbed = cv2.GaussianBlur(scale.curve.tone(small), (0, 0), _SMUDGE_REACH * max(small.shape))
        rubbed *= _SMUDGE * self.smudge * (1 - 1 / count) * np.minimum(rubbed / _MASS, 1)

        def paint(rows: slice) -> Array:
            ink = paper.ink(marks(rows))
            tone = scale.curve.tone(paper.density(ink) * _reach(group, rows))
            tone += traces(rows) * np.minimum(tone / _MASS, 1)
            clear = np.clip(1 - tone, 0, 1) * (1 - enlarged(rubbed, group.size, rows))
            solid = paper.solid(ink) if self.ink is None else np.array(self.ink, np.float32)
            colour = solid + (np.array(ground, np.float32) - solid) * (clear**depth)[..., None]
            return colour[..., 0] if colour.shape[2] == 1 else colour

        return {"": group.plate(group.painted(paint), solid=True)}

    def _holds_photographs(self, group: Group) -> bool:
        if self.marks != "auto" or not group.singles:
            return self.marks == "photographs" or (self.marks == "auto" and group.shape is not None)
        greys = (group.sampled(partial(_grey, single))[::5] for single in group.singles)
        return 2 * sum(map(is_a_page, greys)) < len(group.singles)

    def _marks(self, group: Group, photographs: bool) -> Paint:
        """The mean, with an axis for its channels."""
        if not photographs:
            return lambda rows: np.atleast_3d(self.mean(group, rows))
        lines = _sharpened(group, lambda rows: as_grey(self.mean(group, rows)), _DODGE)
        return lambda rows: lines(rows)[..., None]

    def _traces(self, group: Group, scale: _Scale) -> Paint:
        """How each patch's page differs from the mean. It comes to nothing, seen from afar."""
        strength = _TRACE * self.traces * max(0, 1 - _LEGIBLE_ANYWAY / group.sums.count)
        if not strength or not group.singles:
            return lambda rows: np.zeros(1, np.float32)
        masks = _patches(len(group.singles))

        def difference(rows: slice) -> Array:
            mean = as_grey(self.mean(group, rows))
            return np.add.reduce(
                [
                    (_grey(single, rows) - mean)
                    * single.rows(rows).weight()
                    * enlarged(mask, group.size, rows)
                    for single, mask in zip(group.singles, masks, strict=True)
                ]
            )

        contrast = densest(np.abs(scale.paper.colour - scale.paper.is_dark))
        strength *= _PHOTOGRAPH_DEPTH if scale.photographs else 1
        gain = strength / max(float(contrast), 0.2) * (1 if scale.paper.is_dark else -1)
        lines = _sharpened(group, difference, 1) if scale.photographs else difference
        return lambda rows: gain * lines(rows)


def _is_unwritten(member: M) -> bool:
    return (kind := member.fields.get("kind")) is not None and kind.text in ("plate", "blank")


def _reach(group: Group, rows: slice) -> Array:
    """Where few pages reach, the others count as bare paper."""
    return np.minimum(2 * group.sums.rows(rows).weight() / group.sums.count, 1, dtype=np.float32)


def _density(group: Group, paper: Paper, marks: Paint, rows: slice) -> Array:
    return paper.density(paper.ink(marks(rows))) * _reach(group, rows)


def _grey(single: Sums, rows: slice) -> Array:
    return as_grey(single.rows(rows).mean())


def _sharpened(group: Group, paint: Paint, share: float) -> Paint:
    """With a share of its broad light and shade taken out."""
    broad = group.reduced(paint, _BROAD_SIDE)
    broad = cv2.GaussianBlur(cv2.resize(broad, None, fx=8, fy=8), (0, 0), 6) - broad.mean()
    return lambda rows: paint(rows) - share * enlarged(broad, group.size, rows)


@cache
def _patches(count: int) -> list[Array]:
    """Smooth masks that share out the canvas."""
    noise = np.random.default_rng(0).normal(size=(count, *_PATCHES[::-1])).astype(np.float32)
    claims = [cv2.resize(each, (128, 128), interpolation=cv2.INTER_CUBIC) for each in noise]
    return list(np.exp(3 * np.array(claims)) / np.exp(3 * np.array(claims)).sum(axis=0))
