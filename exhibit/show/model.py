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
from exhibit.combine.groupings import GROUPINGS, Grouping
from exhibit.combine.groupings.field import ByField
from exhibit.combine.methods import METHODS, Method
from exhibit.combine.methods.mean import Mean
from exhibit.combine.where import Where
from exhibit.core import units
from exhibit.core.names import field_name
from exhibit.core.options import ONE_OR_MANY, Options, UserPath, one_of, plain, user_path
from exhibit.core.text import NO_WORDS, Text
from exhibit.core.units import Aspect, Colour, PixelSize, QuarterTurn, Seconds
from exhibit.finish import FINISHES, Finish
from exhibit.finish.layouts import LAYOUTS, Layout
from exhibit.finish.lettering import Lettering
from exhibit.show.captions import check_caption
from exhibit.show.document import Node
from exhibit.show.kiosk import Camera, Every, FaceSpace, Hours, Keep, Question, Trigger
from exhibit.show.printing import Print
from exhibit.show.wording import Wording, known_line
from exhibit.sources.name_pattern import NamePattern
from exhibit.sources.samples import SampleName

Point = tuple[float, float]


class Sample(Options):
    sample: SampleName


def _place(given: Any) -> Path | Sample:
    return Sample.model_validate(given) if isinstance(given, dict | Sample) else user_path(given)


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

    images: Annotated[
        tuple[Annotated[Path | Sample, PlainValidator(_place)], ...], ONE_OR_MANY
    ] = ()
    metadata: UserPath | None = None
    fields: DerivedFields | None = None
    align: Annotated[Aligner, one_of(ALIGNERS)] = Field(default_factory=Fit)
    aspect: Aspect | None = None
    step: Step = Field(default_factory=Step)
    overrides: dict[str, Override] = {}
    approve: bool = False
    camera: Camera | None = None
    trigger: Trigger = "button"
    ask: dict[Annotated[str, AfterValidator(field_name)], Question] = Field({}, max_length=3)
    face_space: FaceSpace | None = Field(
        None, description="Shows each visitor their own face in the space of a curated series."
    )
    keep: Keep = 900
    min_group: int = Field(5, ge=2, le=1000)
    master: PixelSize = (1500, 1500)
    """The box within which visitors' sums are kept."""

    @property
    def has_shapes(self) -> bool:
        """True for files whose faces are bent to one shape, and so span a face space."""
        is_bent = self.align.keyword == "face" and dict(self.align)["warp"] == "mesh"
        return is_bent and not self.has_visitors

    @property
    def has_visitors(self) -> bool:
        """True for a camera that takes faces, which are never saved as files."""
        return self.camera is not None and self.align.keyword == "face"

    @model_validator(mode="before")
    @classmethod
    def _camera_takes_faces(cls, given: Any) -> Any:
        """Unless told otherwise, so that faces are never saved as ordinary files by oversight."""
        keys = (
            {plain(key): value for key, value in given.items()} if isinstance(given, dict) else {}
        )
        timed = isinstance(keys.get("trigger"), dict)
        if keys.get("camera") is not None and "align" not in keys and not timed:
            return given | {"align": "face"}
        return given

    @model_validator(mode="after")
    def _has_one_source(self) -> "Series":
        if not self.images and not self.camera:
            raise ValueError("a series needs `images` or a `camera`")
        if self.has_visitors and (self.images or isinstance(self.trigger, Every)):
            raise ValueError("a camera that takes faces can have neither `images` nor `every`")
        if self.camera and self.align.keyword == "pair":
            raise ValueError("a camera takes visitors one at a time. Use `align: face`")
        for key in ("ask", "face_space", "keep", "master"):
            if key in self.model_fields_set and not self.has_visitors:
                raise ValueError(f"`{key}` is only for a `camera` with `align: face`")
        return self


class Work(Options):
    shorthand = "series"

    series: str | None = None
    where: Where = Field(default_factory=Where)
    by: Annotated[Grouping, one_of(GROUPINGS, lambda name: ByField(name=name))] | None = None
    method: Annotated[Method, one_of(METHODS)] = Field(default_factory=Mean)
    finish: Annotated[tuple[Annotated[Finish, one_of(FINISHES)], ...], ONE_OR_MANY] = ()
    caption: Annotated[Text, AfterValidator(check_caption)] = NO_WORDS
    layout: Annotated[Layout, one_of(LAYOUTS)] | None = None
    panels: Annotated[tuple[str, ...], ONE_OR_MANY] = ()
    """Other works, side by side, in place of a series."""
    print: Print | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> "Work":
        if self.layout and self.layout.labels:
            check_caption(self.layout.labels)
        if self.is_map and (self.by or self.panels):
            raise ValueError("a `map` makes its own groups, so it takes neither `by` nor `panels`")
        if self.panels:
            misplaced = sorted(self.model_fields_set & {"series", "where", "by", "method"})
            if misplaced := misplaced or [each.keyword for each in self.finish if each.moments]:
                raise ValueError(f"`{misplaced[0]}` belongs to each work that `panels` names")
        return self

    @property
    def is_map(self) -> bool:
        return self.layout is not None and self.layout.keyword == "map"

    @property
    def moments(self) -> set[str]:
        """The sums that it is made from."""
        finishing = (moment for finish in self.finish for moment in finish.moments)
        return {"value", *self.method.moments, *finishing}


class Entry(Options):
    shorthand = "work"

    work: str = Field("", description="The work to show.")
    explore: str | None = Field(
        None, description="In place of a work, a series for visitors to explore by touch."
    )
    hold: Seconds | None = None
    fade: Seconds | None = None

    @model_validator(mode="after")
    def _names_one_thing(self) -> "Entry":
        if bool(self.work) == bool(self.explore):
            raise ValueError("an entry needs either a `work` or a series to `explore`")
        return self

    def timing(self, display: "Display") -> tuple[float, float]:
        """The seconds of each picture's fade, and of its hold."""
        fade = display.fade if self.fade is None else self.fade
        return fade, display.hold if self.hold is None else self.hold


class Display(Options):
    hold: Seconds = 12
    fade: Seconds = 4
    background: Colour = (0, 0, 0)
    screen: int = Field(1, ge=1)
    rotate: QuarterTurn = 0
    font: UserPath | None = None
    hours: Annotated[tuple[Hours, ...], ONE_OR_MANY] = ()


class Show(Options):
    title: Text = NO_WORDS
    languages: Annotated[tuple[Annotated[str, AfterValidator(str.lower)], ...], ONE_OR_MANY] = ()
    wording: dict[Annotated[str, AfterValidator(known_line)], Text] = {}
    series: dict[str, Series] = Field(min_length=1)
    works: dict[str, Work] = {}
    playlist: Annotated[tuple[Entry, ...], ONE_OR_MANY] = ()
    display: Display = Field(default_factory=Display)
    print: Print = Field(default_factory=Print)

    _file: Path | None = PrivateAttr(None)
    _document: Node | None = PrivateAttr(None)
    _written: Any = PrivateAttr(None)

    @property
    def written(self) -> Any:
        """The plain values that it was made from."""
        return self._written

    @property
    def file(self) -> Path | None:
        return self._file

    @property
    def folder(self) -> Path:
        """Where its relative paths start."""
        return self._file.absolute().parent if self._file else Path.cwd()

    @property
    def cameras(self) -> list[str]:
        """The series that have one."""
        return [name for name, series in self.series.items() if series.camera]

    @property
    def speech(self) -> Wording:
        return Wording(self.languages, self.wording)

    @property
    def lettering(self) -> Lettering:
        return Lettering(
            self.display.background, self.display.font and self.path(self.display.font)
        )

    def parts_of(self, work: str) -> list[str]:
        """The works over a series that a work is made of: its panels, or else itself."""
        return list(dict.fromkeys(self.works[work].panels or [work]))

    def series_of(self, work: str) -> list[str]:
        return list(dict.fromkeys(str(self.works[part].series) for part in self.parts_of(work)))

    def path(self, written: Path) -> Path:
        return Path(os.path.normpath(self.folder / os.path.expanduser(written)))

    def located(self, path: tuple[str | int, ...], message: str) -> str:
        """The message, after the file and line of the value at that path."""
        if not self._document:
            return message
        return f"{self._file}:{self._document.line_of(path)}: {message}"
