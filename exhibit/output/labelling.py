"""Labels a collection from examples."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from exhibit.core.errors import Mistake
from exhibit.learn.features import Scenes
from exhibit.learn.lessons import Score, expected_scale
from exhibit.measure.scene import description
from exhibit.output import plots
from exhibit.output.rendering import NothingToShow, Pathlike
from exhibit.output.spreadsheet import check_own, save_text, table_text
from exhibit.studio.report import Report
from exhibit.studio.study import Study, places_of
from exhibit.studio.teaching import examples_in, lesson_of_boxes, lesson_of_labels
from exhibit.studio.workshop import Progress, Workshop

_AT_ONCE = 2000  # images labelled together, to bound memory


@dataclass(frozen=True)
class Labels:
    sources: list[str]
    columns: dict[str, list[Any]]
    """`label`, `confidence` and any others, each with a value for every source."""
    examples: int
    scores: list[Score]
    plot: Path | None
    report: Report


def label(
    inputs: Pathlike | Sequence[Pathlike],
    output: Pathlike | None = None,
    *,
    learn: Pathlike,
    column: str | None = None,
    categories: bool = False,
    object: str | None = None,
    boxes: Pathlike | None = None,
    object_size: float | None = None,
    progress: Progress | None = None,
) -> Labels:
    """Learns from a folder for each label, a table's `column`, or the boxes of an `object`.

    Labels that are numbers are learned as a number, unless they are `categories`.
    """
    file, places = Path(output) if output else None, places_of(inputs)
    if boxes and not object:
        raise Mistake("--boxes needs --object, the class to learn the context of")
    if object and (column or categories or object_size):
        raise Mistake("--object learns from boxes, and goes with no option but --boxes")
    if object_size is not None and not 0 < object_size < np.inf:
        raise Mistake("--object-size must be above 0")
    if file:
        _check_output(file, Path(learn))
    with closing(Workshop(progress)) as workshop:
        study = Study("images", places, workshop)
        examples = examples_in(Path(learn), column, places, workshop)
        if object:
            lesson, count, is_number = lesson_of_boxes(examples, object, boxes)
        else:
            lesson, count, is_number = lesson_of_labels(examples, categories)
        if object_size and not is_number:
            raise Mistake("--object-size goes with depths, and these examples are categories")
        described = study.remembered(description, study.items, "Describing")
        folders = [value.text if (value := study.value(item)) else "" for item in described]
    report = study.report()
    if not described:
        raise NothingToShow(report.why_empty(study.name), report)
    _add_examples(report, examples.report())

    rows, columns = [*described.values()], defaultdict[str, list[Any]](list)
    for start in range(0, len(rows), _AT_ONCE):
        for name, values in lesson.label(Scenes.of(rows[start : start + _AT_ONCE])).items():
            columns[name] += np.asarray(values if name == "label" else np.round(values, 3)).tolist()
    if object_size:
        if min(columns["label"]) <= 0:
            raise Mistake("--object-size goes with depths, which are above 0")
        columns["scale"] = expected_scale(object_size, np.array(columns["label"])).tolist()
    sources = [*map(study.source, described)]
    plot = file.with_suffix(".svg") if file and is_number else None
    if plot:
        check_own(plot, plots.SVG_START)
        title = "label" if examples.field == "folder" else examples.field
        save_text(plot, plots.along(title, folders, np.array(columns["label"])))
    if file:
        save_text(file, table_text(sources, columns))
    return Labels(sources, dict(columns), count, lesson.scores, plot, report)


def _add_examples(report: Report, examples: Report) -> None:
    """Images that are not examples need no row in a table, so that is not worth a note."""
    met = {row.name for row in report.inputs}
    report.inputs += [row for row in examples.inputs if row.name not in met]
    report.notes |= {title: each for title, each in examples.notes.items() if "no row" not in title}


def _check_output(file: Path, learn: Path) -> None:
    if file.suffix.lower() != ".csv":
        raise Mistake(f"labels are written as CSV. Give a name such as {file.stem or 'labels'}.csv")
    if os.path.exists(file) and os.path.exists(learn) and file.samefile(learn):
        raise Mistake(f"{file} holds the examples. Choose another name")
    check_own(file, "source,label,confidence")
