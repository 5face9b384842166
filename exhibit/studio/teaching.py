"""From a user's examples, as folders, a table's column or boxes, to a lesson."""

import heapq
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from exhibit.align.annotations.box_table import Mark
from exhibit.align.box import Box
from exhibit.align.face.find import faces_in
from exhibit.core.errors import ExhibitError, Mistake, suggestion
from exhibit.core.fields import Value
from exhibit.core.geometry import Array
from exhibit.core.names import field_name
from exhibit.core.table import read_table
from exhibit.learn.features import Scenes
from exhibit.learn.lessons import Lesson, learn_categories, learn_context, learn_number
from exhibit.measure.scene import description
from exhibit.studio.catalogue.item import Item
from exhibit.studio.study import Study
from exhibit.studio.workshop import Workshop

MOST_EXAMPLES = 4000  # learning categories takes time as the cube of their number
DECLINED = (
    "these examples are portraits. `label` is for scenes and objects, "
    "and does not learn labels of people from their faces"
)

_LOOKED_AT = 24, 6  # for faces: among all the examples, and in each category
_LEAST_FACE = 0.08  # of the shorter side, in a portrait
_LEAST_BOX = 1e-3  # of the image's height


def examples_in(
    place: Path, column: str | None, inputs: Sequence[Path], workshop: Workshop
) -> Study:
    """A table's images are looked for where its rows say, and among the inputs."""
    if not _is_table(place):
        if column:
            raise Mistake("--column names a column of a table. Give that table to --learn")
        return Study("examples", [place], workshop)
    table = read_table(place)
    only = table.columns[0] if len(table.columns) == 1 else "label"
    if (name := field_name(column or only)) not in table.columns:
        advice = suggestion(name, table.columns)
        raise Mistake(f"{place}: no column '{name}' to learn. Name one with --column. {advice}")
    files = (place.parent / row.file for row in table.rows)
    folders = sorted({file.parent for file in files if file.is_file()})
    return Study("examples", [*folders, *inputs], workshop, name, place)


def _is_table(place: Path) -> bool:
    return place.is_file() and place.suffix.lower() not in (".pdf", ".tif", ".tiff")


def lesson_of_labels(study: Study, as_categories: bool) -> tuple[Lesson, int, bool]:
    """With the count of examples, and whether it learned a number."""
    labels = {item: value for item in study.items if (value := study.value(item))}
    numbers = [value.number for value in labels.values() if value.number is not None]
    is_number = not as_categories and len(set(numbers)) > 2 and 2 * len(numbers) > len(labels)
    if is_number:
        labels = {item: value for item, value in labels.items() if value.number is not None}
    items, scenes = _described(study, [*labels])
    _decline_portraits(study, items, {} if is_number else labels)
    if is_number:
        values = np.array([labels[item].number for item in items], float)
        return learn_number(scenes, values), len(items), True
    spelling = {value.identity: value.text for value in reversed(labels.values())}
    names = [spelling[labels[item].identity] for item in items]
    return learn_categories(scenes, names), len(items), False


def lesson_of_boxes(
    study: Study, thing: str, boxes: str | os.PathLike[str] | None
) -> tuple[Lesson, int, bool]:
    """An image with no box is one without the object."""
    reader = Box(boxes=os.fspath(boxes) if boxes else None, label=(thing,))
    marks = reader.marks([item.path for item in study.items], Path.cwd())
    items, scenes = _described(study, study.items)
    _decline_portraits(study, items, {})
    largest = [_largest(marks.get(item.path, ()), item.header.size[1]) for item in items]
    return learn_context(scenes, np.array(largest)), len(items), False


def _largest(marks: Sequence[Mark], pixels: int) -> tuple[float, float]:
    """The tallest box's scale, and the height of its middle above the image's foot."""
    spans = [np.divide(mark.edges[1::2], 1 if mark.relative else pixels) for mark in marks]
    top, bottom = max(spans, key=lambda span: span[1] - span[0], default=np.full(2, np.nan))
    return np.maximum(bottom - top, _LEAST_BOX), 1 - (top + bottom) / 2


def _described(study: Study, items: Sequence[Item]) -> tuple[list[Item], Scenes]:
    """In the order of their content, so that names never sway what is learned."""
    described = study.remembered(description, _sample(items, MOST_EXAMPLES), "Describing")
    if not described:
        why = "none has a label" if study.items and not items else None
        raise ExhibitError(f"there are no examples: {why or study.report().why_empty(study.name)}")
    return [*described], Scenes.of([*described.values()])


def _decline_portraits(study: Study, items: Sequence[Item], labels: Mapping[Item, Value]) -> None:
    """If half of the examples are portraits, or half of any category."""
    kinds = defaultdict(list)
    for item in items if labels else ():
        kinds[labels[item].identity].append(item)
    samples = [items[: _LOOKED_AT[0]], *(each[: _LOOKED_AT[1]] for each in kinds.values())]
    looked_at = list(dict.fromkeys(item for sample in samples for item in sample))
    portraits = dict(study.each(lambda item: _is_portrait(study.view(item)), looked_at, "Checking"))
    if any(2 * sum(portraits.get(item, 0) for item in each) >= len(each) for each in samples):
        raise Mistake(DECLINED)


def _is_portrait(view: Array) -> bool:
    least = _LEAST_FACE * min(view.shape[:2])
    return any(face.size >= least for face in faces_in(view, quick=True))


def _sample(items: Sequence[Item], count: int) -> list[Item]:
    return heapq.nsmallest(count, items, key=lambda item: item.key)
