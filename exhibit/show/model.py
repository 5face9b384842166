"""What a show file holds."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    Field,
    PlainValidator,
    PrivateAttr,
    model_validator,
)

from exhibit.align import ALIGNERS, Aligner
from exhibit.align.fit import Fit
from exhibit.combine.groupings import GROUPINGS, ByField, Grouping
from exhibit.combine.methods import METHODS, Mean, Method
from exhibit.combine.where import Where
from exhibit.core import units
from exhibit.core.options import ONE_OR_MANY, Options, one_of, plain
from exhibit.core.units import Aspect, Colour, Seconds
from exhibit.finish import FINISHES, Finish
from exhibit.finish.lettering import Lettering
from exhibit.show.captions import check_caption
from exhibit.show.document import Node
from exhibit.sources.metadata import NamePattern
from exhibit.sources.samples import SampleName


def _path(given: Any) -> Path:
    if isinstance(given, Path):
        return given
    if not isinstance(given, str) or not given.strip() or "\0" in given:
        raise ValueError("expected the path of a file or folder")
    return Path(given.strip().replace("\\", "/"))


UserPath = Annotated[Path, PlainValidator(_path)]
Point = tuple[float, float]


class Sample(Options):
    sample: SampleName


def _place(given: Any) -> Path | Sample:
    return Sample.model_validate(given) if isinstance(given, dict | Sample) else _path(given)


def _quarter_turn(degrees: int) -> int:
    if degrees % 90:
        raise ValueError("expected 90, 180 or 270 degrees, clockwise")
    return degrees % 360


QuarterTurn = Annotated[int, AfterValidator(_quarter_turn)]


class Override(Options):
    """A correction for one image. Positions are in its own upright pixels, before any `turn`."""

    leave_out: bool = False
    turn: QuarterTurn = 0
    face: int | None = Field(None, ge=1)
    points: tuple[Point, ...] | None = Field(None, min_length=1)
    corners: tuple[Point, Point, Point, Point] | None = None
    box: tuple[float, float, float, float] | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_word(cls, given: Any) -> Any:
        if isinstance(given, str) and plain(given) in ("skip", "exclude", "omit"):
            given = "leave_out"
        return {given: True} if isinstance(given, str) else given


class DerivedFields(Options):
    from_name: Annotated[str, AfterValidator(lambda pattern: NamePattern(pattern) and pattern)]


class Step(Options):
    """Which frames of a video to take: every so many, or one every so often."""

    frames: int = Field(1, ge=1)
    seconds: float = 0

    @model_validator(mode="before")
    @classmethod
    def _count_or_time(cls, given: Any) -> Any:
        if isinstance(given, dict | Step):
            return given
        counted = re.fullmatch(r"(\d+) ?(frames?)?", str(given))
        return {"frames": counted[1]} if counted else {"seconds": units.seconds(given)}


class Series(Options):
    shorthand = "images"

    images: Annotated[tuple[Annotated[Path | Sample, PlainValidator(_place)], ...], ONE_OR_MANY] = (
        Field(min_length=1)
    )
    metadata: UserPath | None = None
    fields: DerivedFields | None = None
    align: Annotated[Aligner, one_of(ALIGNERS)] = Field(default_factory=Fit)
    aspect: Aspect | None = None
    step: Step = Field(default_factory=Step)
    overrides: dict[str, Override] = {}


class Work(Options):
    shorthand = "series"

    series: str | None = None
    where: Where = Field(default_factory=Where)
    by: Annotated[Grouping, one_of(GROUPINGS, lambda name: ByField(name=name))] | None = None
    method: Annotated[Method, one_of(METHODS)] = Field(default_factory=Mean)
    finish: Annotated[tuple[Annotated[Finish, one_of(FINISHES)], ...], ONE_OR_MANY] = ()
    caption: Annotated[str, AfterValidator(check_caption)] = ""


class Entry(Options):
    shorthand = "work"

    work: str
    hold: Seconds | None = None
    fade: Seconds | None = None


class Display(Options):
    hold: Seconds = 12
    fade: Seconds = 4
    background: Colour = (0, 0, 0)
    screen: int = Field(1, ge=1)
    rotate: QuarterTurn = 0
    font: UserPath | None = None


class Show(Options):
    title: str = ""
    series: dict[str, Series] = Field(min_length=1)
    works: dict[str, Work] = {}
    playlist: Annotated[tuple[Entry, ...], ONE_OR_MANY] = ()
    display: Display = Field(default_factory=Display)

    _file: Path | None = PrivateAttr(None)
    _document: Node | None = PrivateAttr(None)

    @property
    def file(self) -> Path | None:
        return self._file

    @property
    def folder(self) -> Path:
        """Where its relative paths start."""
        return self._file.absolute().parent if self._file else Path.cwd()

    @property
    def lettering(self) -> Lettering:
        return Lettering(
            self.display.background, self.display.font and self.path(self.display.font)
        )

    def path(self, written: Path) -> Path:
        return Path(os.path.normpath(self.folder / os.path.expanduser(written)))

    def located(self, path: tuple[str | int, ...], message: str) -> str:
        """The message, after the file and line of the value at that path."""
        if not self._document:
            return message
        return f"{self._file}:{self._document.line_of(path)}: {message}"
