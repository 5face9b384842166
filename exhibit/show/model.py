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
from exhibit.core.files import as_stored
from exhibit.core.limits import MAX_WORKS
from exhibit.core.names import field_name
from exhibit.core.options import ONE_OR_MANY, Options, UserPath, one_of, plain, user_path
from exhibit.core.text import NO_WORDS, Text
from exhibit.core.units import Aspect, Colour, PixelSize, QuarterTurn, Seconds
from exhibit.finish import FINISHES, Finish
from exhibit.finish.layouts import LAYOUTS, Layout
from exhibit.finish.lettering import Lettering
from exhibit.show.captions import check_caption
from exhibit.show.document import Node, located
from exhibit.show.hours import Hours
from exhibit.show.kiosk import Camera, Every, FaceSpace, Keep, Question, Trigger
from exhibit.show.printing import Print
from exhibit.show.wording import Wording, known_line
from exhibit.sources.name_pattern import NamePattern
from exhibit.sources.samples import SampleName

Point = tuple[float, float]


class Sample(Options):
    sample: SampleName = Field(description="A set of images that exhibit draws itself.")


def _place(given: Any) -> Path | Sample:
    return Sample.model_validate(given) if isinstance(given, dict | Sample) else user_path(given)


Place = Annotated[Path | Sample, PlainValidator(_place)]


class Override(Options):
    """A correction for one image. Positions are in its own upright pixels, before any `turn`."""

    leave_out: bool = Field(False, description="Sets the image aside.")
    turn: QuarterTurn = Field(0, description="Degrees clockwise: 90, 180 or 270.")
    face: int | None = Field(None, ge=1, description="Which face to take, from 1 in reading order.")
    points: tuple[Point, ...] | None = Field(
        None,
        min_length=1,
        description="Each as `[x, y]`. For a face, the pupils from left to right, and perhaps "
        "the mouth.",
    )
    corners: tuple[Point, Point, Point, Point] | None = Field(
        None, description="Of a sheet, each as `[x, y]`, clockwise from its top left."
    )
    box: tuple[float, float, float, float] | None = Field(
        None, description="Left, top, right and bottom."
    )

    @model_validator(mode="before")
    @classmethod
    def _bare_word(cls, given: Any) -> Any:
        if isinstance(given, str) and plain(given) in ("skip", "exclude", "omit"):
            given = "leave_out"
        return {given: True} if isinstance(given, str) else given


def _name_pattern(written: str) -> str:
    NamePattern(written)
    return written


class DerivedFields(Options):
    from_name: Annotated[str, AfterValidator(_name_pattern)] = Field(
        description='A pattern, such as `"cam_{year}_{month}_{day}_{rest}"`.'
    )


class Step(Options):
    """Which frames of a video to take: every so many, or one every so often."""

    frames: int = Field(1, ge=1, description="One frame in so many.")
    seconds: float = Field(0, ge=0, description="One frame in so many seconds.")

    @model_validator(mode="before")
    @classmethod
    def _count_or_time(cls, given: Any) -> Any:
        if isinstance(given, dict | Step):
            return given
        counted = re.fullmatch(r"(\d+) ?(frames?)?", str(given))
        return {"frames": counted[1]} if counted else {"seconds": units.seconds(given)}


class Series(Options):
    shorthand = "images"

    images: Annotated[tuple[Place, ...], ONE_OR_MANY] = Field(
        (),
        description="A folder, glob, PDF, TIFF or video, or a list of them; "
        "or `{sample: portraits}`.",
    )
    metadata: UserPath | None = Field(
        None,
        description="A CSV file or workbook with a row for each file. Its columns become fields.",
    )
    fields: DerivedFields | None = Field(None, description="Fields read from the files' names.")
    align: Annotated[Aligner, one_of(ALIGNERS)] = Field(
        default_factory=Fit, description="The aligner."
    )
    aspect: Aspect | None = Field(
        None,
        description="The canvas's shape, such as `4:5`. By default, the one that suits the images.",
    )
    step: Step = Field(
        default_factory=Step,
        description="Of a video, every so many frames, or one every so often, such as `2s`.",
    )
    overrides: dict[str, Override] = Field(
        {}, description="Corrections, by file. `file#3` names one page or face."
    )
    approve: bool = Field(False, description="Each newcomer waits until an attendant approves it.")
    camera: Camera | None = Field(
        None,
        description="A camera's index, name, device path or stream URL, or a video to "
        "rehearse with.",
    )
    trigger: Trigger = Field(
        "button",
        description="What takes a picture: `button`, `auto` (whoever holds still) "
        "or `{every: 10min}`.",
    )
    ask: dict[Annotated[str, AfterValidator(field_name)], Question] = Field(
        {},
        max_length=3,
        description="Up to three questions for visitors, each under the name of the field "
        "that it fills.",
    )
    face_space: FaceSpace | None = Field(
        None, description="Shows each visitor their own face in the space of a curated series."
    )
    keep: Keep = Field(900, description="How long one visitor's own picture exists, or `forever`.")
    min_group: int = Field(
        5, ge=2, le=1000, description="The fewest visitors that a picture may hold."
    )
    master: PixelSize = Field(
        (1500, 1500), description="The box, in pixels, within which visitors' sums are kept."
    )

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
        if not isinstance(given, dict):
            return given
        said = {plain(key): value for key, value in given.items() if value is not None}
        if "camera" not in said or "align" in said or isinstance(said.get("trigger"), dict):
            return given
        return {key: given[key] for key in given if plain(key) != "align"} | {"align": "face"}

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

    series: str | None = Field(
        None,
        description="The series that it is made from. It can be left out if the show has only one.",
    )
    where: Where = Field(
        default_factory=Where,
        description="Selects images by their fields: `{chamber: Senate}`, "
        "`{year: {from: 1940, to: 1959}}`.",
    )
    by: Annotated[Grouping, one_of(GROUPINGS, lambda name: ByField(name=name))] | None = Field(
        None, description="A field's name, or a grouping. Each group gives its own pictures."
    )
    method: Annotated[Method, one_of(METHODS)] = Field(
        default_factory=Mean, description="How a group's images are combined."
    )
    finish: Annotated[tuple[Annotated[Finish, one_of(FINISHES)], ...], ONE_OR_MANY] = Field(
        (), description="What is done to each picture, in order."
    )
    caption: Annotated[Text, AfterValidator(check_caption)] = Field(
        NO_WORDS,
        description="It may hold `{count}`, `{group}`, `{label}`, `{work}`, `{series}` and "
        "`{title}`.",
    )
    layout: Annotated[Layout, one_of(LAYOUTS)] | None = Field(
        None, description="Joins the work's pictures into one."
    )
    panels: Annotated[tuple[str, ...], ONE_OR_MANY] = Field(
        (), description="Other works, side by side, in place of a series."
    )
    print: Print | None = Field(None, description="Overrides the show's `print`.")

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
    hold: Seconds | None = Field(None, description="Overrides the display's.")
    fade: Seconds | None = Field(None, description="Overrides the display's.")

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
    hold: Seconds = Field(12, description="How long each picture stays.")
    fade: Seconds = Field(4, description="How long one picture takes to become the next.")
    background: Colour = Field((0, 0, 0), description='A colour\'s name, or `"#rrggbb"`.')
    screen: int = Field(1, ge=1, description="Which screen, from 1.")
    rotate: QuarterTurn = Field(
        0, description="Degrees clockwise, for a screen that is hung on its side."
    )
    font: UserPath | None = Field(None, description="A TrueType or OpenType file, for captions.")
    hours: Annotated[tuple[Hours, ...], ONE_OR_MANY] = Field(
        (), description="When the show is open, such as `Tue-Sun 10:00-18:00`. By default, always."
    )


class Show(Options):
    title: Text = Field(
        NO_WORDS, description="The show's name, which a caption can hold as `{title}`."
    )
    languages: Annotated[tuple[Annotated[str, AfterValidator(str.lower)], ...], ONE_OR_MANY] = (
        Field(
            (), description="Codes such as `[en, fr]`. Any text may then be `{en: ..., fr: ...}`."
        )
    )
    wording: dict[Annotated[str, AfterValidator(known_line)], Text] = Field(
        {}, description="Your own words for the lines that a kiosk shows."
    )
    series: dict[str, Series] = Field(
        min_length=1,
        max_length=MAX_WORKS,
        description="By name, each set of images and the way it is aligned.",
    )
    works: dict[str, Work] = Field(
        {},
        max_length=MAX_WORKS,
        description="By name, each recipe over a series. With none, each series plays its mean.",
    )
    playlist: Annotated[tuple[Entry, ...], ONE_OR_MANY] = Field(
        (),
        max_length=MAX_WORKS,
        description="The works to play, in order. By default, all of them.",
    )
    display: Display = Field(default_factory=Display, description="How the wall looks.")
    print: Print = Field(
        default_factory=Print, description="How `render --print` makes each picture."
    )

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
        return as_stored(Path(os.path.normpath(self.folder / os.path.expanduser(written))))

    def located(self, path: tuple[str | int, ...], message: str) -> str:
        return located(self._file, self._document, path, message)
