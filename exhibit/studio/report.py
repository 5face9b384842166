"""What was made, and what became of every image met."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from exhibit.core.geometry import Array
from exhibit.store.files import replacing

NOT_SELECTED = "in no picture of the works that were made"
TOO_FEW = "too few visitors to show"
NO_IMAGES = "no image is found at"


@dataclass(frozen=True, slots=True)
class Input:
    series: str
    source: str
    index: int | None
    """The page, frame or face within the file, from 1."""
    used: bool
    reason: str | None = None
    matrix: Array | None = None
    """From the pixels of the upright source to the canvas."""

    @property
    def is_set_aside(self) -> bool:
        return self.matrix is None

    @property
    def name(self) -> str:
        return f"{self.source}#{self.index}" if self.index else self.source


@dataclass(frozen=True)
class Written:
    work: str
    group: str | None
    label: str | None
    file: str
    count: int


@dataclass
class Report:
    pictures: list[Written] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    """Names under a heading, such as the rows of a table that match no file."""
    is_unchanged: bool = False
    """True if the pictures were already there, just as they would have been made."""

    @property
    def set_aside(self) -> list[Input]:
        return [row for row in self.inputs if row.is_set_aside]

    def why_empty(self, series: str) -> str:
        rows = [row for row in self.inputs if row.series == series]
        if not rows and (few := self.notes.get(f"{series}: {TOO_FEW}")):
            return f"{TOO_FEW}: {few[0]}"
        if not rows:
            places = self.notes.get(f"{series}: {NO_IMAGES}")
            return "no images were found" + (f" at {', '.join(places)}" if places else "")
        if not all(row.is_set_aside for row in rows):
            clues = [
                f"\n  {heading} ({len(names):,}): {names[0]}"
                for heading, names in self.notes.items()
                if heading.startswith(f"{series}: ")
            ]
            return "its `where` and `by` select no images" + "".join(clues)
        ((reason, _),) = Counter(row.reason for row in rows).most_common(1)
        example = next(row for row in rows if row.reason == reason)
        return f"no image can be used, of {len(rows):,} met ({example.name}: {reason})"

    def save(self, file: Path) -> None:
        inputs = [
            {name: getattr(row, name) for name in Input.__slots__}
            | {"matrix": None if row.matrix is None else row.matrix.tolist()}
            for row in self.inputs
        ]
        content = {
            "pictures": list(map(vars, self.pictures)),
            "inputs": inputs,
            "notes": self.notes,
        }
        with replacing(file) as draft:
            draft.write_text(json.dumps(content) + "\n", encoding="utf-8")
