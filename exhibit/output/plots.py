"""Plots as SVG. A plotting library would take longer to import than `analyze` has to run."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from exhibit.core.geometry import Array
from exhibit.learn.number import spans_widely
from exhibit.measure.spectrum import RINGS, PowerLaw

SVG_START = '<svg class="exhibit"'
INKS = "#5fb4ff #6fd08c #ffc857 #ff7a85 #b79cff #c5e06a #ff9f5a #5fe0dc #f590d8 #c9c3b4"

_WIDTH, _HEIGHT = 560, 440  # inside the axes
_ROW = 44
_MOST_ROWS, _MOST_DOTS = 40, 4000
_LONGEST_NAME = 24
_NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")  # which XML cannot hold


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: Sequence[float]
    """From one end to the other."""
    length: float
    is_log: bool = False

    def at(self, values: Array | Sequence[float] | float) -> Array:
        start, end, given = (
            np.log(each) if self.is_log else np.asarray(each)
            for each in (self.ticks[0], self.ticks[-1], values)
        )
        return np.round((given - start) / (end - start) * self.length, 1)

    @classmethod
    def around(cls, title: str, values: Array, length: float) -> "Axis":
        """With round ticks."""
        low, high = float(values.min()), float(values.max())
        if spans_widely(values):
            decades = np.arange(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
            return cls(title, (10.0**decades).tolist(), length, is_log=True)
        least = (high - low or abs(high) or 1) / 7
        decade = 10 ** math.floor(math.log10(least))
        step = next(decade * each for each in (1, 2, 5, 10) if decade * each >= least)
        steps = np.arange(math.floor(low / step), math.floor(high / step) + 2)
        return cls(title, (step * steps).tolist(), length)


def power_law(profiles: Sequence[Array], whole: Array, law: PowerLaw) -> dict[str, object]:
    x = Axis("cycles per image", [4, 8, 16, 32, 64, 128], _WIDTH, is_log=True)
    y = Axis.around("power", np.concatenate([*profiles, law.at(RINGS)]), _HEIGHT)
    lines = [_points(x.at(RINGS), y.at(each)) for each in (*profiles, whole, law.at(RINGS))]
    return {"x": x, "y": y, "lines": lines[:-2], "whole": lines[-2], "fit": lines[-1]}


def scales(categories: Sequence[tuple[Array, Array]]) -> dict[str, object]:
    """From the openness and the naturalness of each category's images."""
    ticks = [0, 0.25, 0.5, 0.75, 1]
    x, y = Axis("openness", ticks, _WIDTH), Axis("naturalness", ticks, _HEIGHT)
    step = math.ceil(sum(len(xs) for xs, _ in categories) / _MOST_DOTS)
    dots = [_points(x.at(xs[::step]), y.at(ys[::step])) for xs, ys in categories]
    middles = [(x.at(np.median(xs)), y.at(np.median(ys))) for xs, ys in categories]
    return {"x": x, "y": y, "dots": dots, "middles": middles}


def along(title: str, categories: Sequence[str], values: Array) -> str:
    """A whole SVG file: a row of dots for each of the largest categories, by their medians."""
    names, kinds, counts = np.unique(categories, return_inverse=True, return_counts=True)
    largest = np.argsort(-counts, kind="stable")[:_MOST_ROWS]
    x, step = Axis.around(title, values, _WIDTH), math.ceil(len(values) / _MOST_DOTS)
    rows, random = [], np.random.default_rng(0)
    for row, kind in enumerate(sorted(largest, key=lambda each: -np.median(values[kinds == each]))):
        own, y = values[kinds == kind], (row + 0.5) * _ROW
        scattered = np.round(y + random.uniform(-0.28, 0.28, len(own)) * _ROW, 1)
        name = _NOT_TEXT.sub("?", names[kind])
        name = name if len(name) <= _LONGEST_NAME else "…" + name[1 - _LONGEST_NAME :]
        rows.append((name, y, x.at(np.median(own)), _points(x.at(own), scattered)[::step]))
    return filled("along.svg", x=x, y=Axis("", (), _ROW * len(rows)), rows=rows)


def filled(template: str, **values: object) -> str:
    return _templates().get_template(template).render(inks=INKS.split(), **values)


def _points(xs: Array, ys: Array) -> list[tuple[float, float]]:
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


@cache
def _templates() -> Environment:
    loader = PackageLoader("exhibit.output")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
