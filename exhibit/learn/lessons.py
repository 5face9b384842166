"""The three things that can be learned. Each gives columns for new scenes, and its own scores."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from exhibit.core.errors import Mistake
from exhibit.core.geometry import Array
from exhibit.learn.categories import Categories
from exhibit.learn.features import Scenes
from exhibit.learn.number import Number, spans_widely

FOLDS = 5
LEAST_OF_A_KIND = 3
LEAST_NUMBERS = 8
FIELD_OF_VIEW = 40  # degrees from top to bottom, about that of a 35 mm lens

Columns = dict[str, Sequence[Any] | Array]


@dataclass(frozen=True)
class Score:
    """Measured on examples that were left out of training."""

    what: str
    value: float
    constant: float
    """What the best constant guess scores."""
    form: str = "{:.1%}"

    def __str__(self) -> str:
        value, constant = map(self.form.format, (self.value, self.constant))
        return f"{self.what}: {value} (a constant guess: {constant})"


@dataclass(frozen=True)
class Lesson:
    label: Callable[[Scenes], Columns]
    """`label` and `confidence` come first."""
    scores: list[Score]


def learn_categories(examples: Scenes, labels: Sequence[str], what: str = "accuracy") -> Lesson:
    counts = Counter(labels)
    if len(counts) < 2:
        raise Mistake(
            f"every example is labelled '{labels[0]}'. Give two or more categories, "
            "such as a folder for each"
        )
    if scarce := [f"'{name}'" for name, count in counts.items() if count < LEAST_OF_A_KIND]:
        raise Mistake(
            f"a category needs {LEAST_OF_A_KIND} examples or more, and there are fewer of "
            + ", ".join(scarce[:5])
        )
    names, numbers = np.unique(np.array(labels, object), return_inverse=True)
    model = Categories(examples, numbers)

    def label(scenes: Scenes) -> Columns:
        chances = model.chances(scenes)
        return {"label": names[chances.argmax(axis=1)], "confidence": chances.max(axis=1)}

    def guesses(known: Array, unseen: Array) -> Array:
        return Categories(examples[known], numbers[known]).chances(examples[unseen]).argmax(axis=1)

    right = np.mean(held_out(numbers, guesses) == numbers)
    return Lesson(label, [Score(what, float(right), max(counts.values()) / len(labels))])


def learn_number(examples: Scenes, values: Array, what: str = "mean error") -> Lesson:
    if len(values) < LEAST_NUMBERS or not np.ptp(values):
        raise Mistake(f"a number needs {LEAST_NUMBERS} examples or more, which are not all equal")
    model = Number(examples, values)

    def label(scenes: Scenes) -> Columns:
        return dict(zip(("label", "confidence"), model.estimates(scenes), strict=True))

    def guesses(known: Array, unseen: Array) -> Array:
        return Number(examples[known], values[known]).estimates(examples[unseen])[0]

    def constant(known: Array, unseen: Array) -> Array:
        return np.median(values[known])

    ours, theirs = (held_out(values, each) for each in (guesses, constant))
    if spans_widely(values):
        factors = (float(np.exp(np.abs(np.log(each / values)).mean())) for each in (ours, theirs))
        return Lesson(label, [Score(what, next(factors), next(factors), "a factor of {:.2f}")])
    errors = (float(np.abs(each - values).mean()) for each in (ours, theirs))
    return Lesson(label, [Score(what, next(errors), next(errors), "{:.3g}")])


def learn_context(examples: Scenes, boxes: Array) -> Lesson:
    """After Torralba (2003). A box is its `scale` and `height`, or NaN where there is none.

    An object's scale is the inverse of its depth, so the model of depth learns it.
    """
    present = ~np.isnan(boxes[:, 0])
    if present.sum() < LEAST_NUMBERS or (~present).sum() < LEAST_OF_A_KIND:
        raise Mistake(
            f"context needs {LEAST_NUMBERS} examples with the object and {LEAST_OF_A_KIND} "
            f"without. There are {present.sum()} with it and {(~present).sum()} without"
        )
    answers = np.where(present, "yes", "no").tolist()
    presence = learn_categories(examples, answers, "accuracy of presence")
    scale = learn_number(examples[present], boxes[present, 0], "mean error of scale")
    height = learn_number(examples[present], boxes[present, 1], "mean error of height")

    def label(scenes: Scenes) -> Columns:
        columns = presence.label(scenes)
        sure = np.asarray(columns["confidence"])
        return columns | {
            "presence": np.where(np.equal(columns["label"], "yes"), sure, 1 - sure),
            "scale": scale.label(scenes)["label"],
            "height": height.label(scenes)["label"],
        }

    return Lesson(label, [*presence.scores, *scale.scores, *height.scores])


def expected_scale(size: float, depths: Array) -> Array:
    """The share of an image's height that an object of this size takes, at each depth."""
    return size / (2 * np.tan(np.radians(FIELD_OF_VIEW / 2)) * depths)


def held_out(targets: Array, guesses: Callable[[Array, Array], Array]) -> Array:
    """A guess for each example, made without it. Each fold takes its share of every target."""
    folds = np.argsort(np.argsort(targets, kind="stable")) % FOLDS
    guessed = np.zeros_like(targets)
    for fold in np.unique(folds):
        guessed[folds == fold] = guesses(folds != fold, folds == fold)
    return guessed
