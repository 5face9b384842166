"""Centres and scales objects by their boxes, as in Torralba's averages of objects in context."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, field_validator

from exhibit.align.aligner import Aligner, Hints, Reference
from exhibit.align.annotations.box_table import Mark, table_boxes
from exhibit.align.annotations.reading import named_path
from exhibit.align.annotations.yolo import yolo_boxes
from exhibit.align.framing import framed, pixel_height
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, scale, shift
from exhibit.core.options import ONE_OR_MANY
from exhibit.core.pixels import Source
from exhibit.core.placement import Placement


@dataclass(frozen=True, slots=True, eq=False)
class Boxed:
    centre: Array
    size: Array
    label: str | None


@dataclass(frozen=True, eq=False, kw_only=True)
class TypicalBox(Reference):
    size: Array
    """In canvas heights."""


class Box(Aligner):
    """Centres and scales each object by its box, from a CSV file or YOLO text files."""

    keyword = "box"
    measures = ("box_width", "box_height", "label")
    shorthand = "boxes"
    sample_size = 256
    reads_pixels = False

    boxes: str | None = Field(
        None,
        description="A CSV file, or a folder of YOLO files. Left out, YOLO files are looked for "
        "in the `labels` folder that matches the images', and beside them.",
    )
    columns: tuple[str, ...] | None = Field(
        None, description="The CSV's columns for left, top, right and bottom, in that order."
    )
    label: Annotated[tuple[Annotated[str, Field(coerce_numbers_to_str=True)], ...], ONE_OR_MANY] = (
        Field((), description="The classes to take, by name or number. Left out, all are taken.")
    )
    margin: float = Field(
        0.1,
        ge=0,
        le=0.48,
        description="The room on each side of a typical box, as a fraction of the canvas. "
        "From about 0.35 the average context shows.",
    )
    match: Literal["area", "width", "height", "stretch"] = Field(
        "area",
        description="What is made equal in all boxes. `stretch` matches width and height both, "
        "and so distorts.",
    )
    min_size: float = Field(
        8, ge=1, le=10_000, description="A box with a side of fewer source pixels is set aside."
    )

    @field_validator("columns")
    @classmethod
    def _four(cls, columns: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if columns is not None and not len(columns) == len(set(columns)) == 4:
            raise ValueError("name four different columns: left, top, right and bottom")
        return columns

    def marks(self, files: Sequence[Path], folder: Path) -> dict[Path, Any]:
        path = named_path(self.boxes, folder) if self.boxes else None
        if path and not path.is_dir():
            return table_boxes(path, files, self.columns, self.label)
        return yolo_boxes(files, path, self.label)

    def locate(self, source: Source, hints: Hints) -> list[Boxed | Unusable]:
        marks = hints.marks
        if hints.corners is not None:
            (left, top), (right, bottom) = hints.corners.min(axis=0), hints.corners.max(axis=0)
            marks = [Mark((left + 0.5, top + 0.5, right + 0.5, bottom + 0.5), False, None)]
        if not marks:
            wanted = f" labelled {' or '.join(self.label)}" if self.label else ""
            raise Unusable(f"has no box{wanted}")
        return [self._boxed(mark, source) for mark in marks]

    def _boxed(self, mark: Mark, source: Source) -> Boxed | Unusable:
        start, end = np.reshape(mark.edges, (2, 2)) * (source.size if mark.relative else 1)
        centre, size = (start + end) / 2, end - start
        if (centre < 0).any() or (centre > source.size).any():
            return Unusable("the box lies outside the image")
        if size.min() < self.min_size:
            return Unusable(f"the box is too small: {size[0]:.0f}x{size[1]:.0f} pixels")
        return Boxed(centre - 0.5, size, mark.label)

    def reference(self, sample: Sequence[Boxed], aspect: float | None) -> TypicalBox:
        shape = float(np.median([each.size[0] / each.size[1] for each in sample]))
        aspect, height = framed(shape, 1, self.margin, aspect)
        size = np.array([shape, 1]) / height
        heights = [1 / self._zoom(each, size)[1] for each in sample]
        return TypicalBox(aspect, pixel_height(heights), size=size)

    def place(self, found: Boxed, reference: TypicalBox) -> Placement:
        across, down = self._zoom(found, reference.size)
        matrix = shift(0.5, 0.5) @ scale(across / reference.aspect, down) @ shift(*-found.centre)
        width, height = found.size.round(1).tolist()
        labelled = {"label": found.label} if found.label else {}
        return Placement(matrix, fields={"box_width": width, "box_height": height, **labelled})

    def _zoom(self, found: Boxed, typical: Array) -> tuple[float, float]:
        across, down = typical / found.size
        if self.match == "stretch":
            return across, down
        zoom = {"area": np.sqrt(across * down), "width": across, "height": down}[self.match]
        return zoom, zoom
