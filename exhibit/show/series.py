"""A series, as a show file gives it: its images or camera, and how they are aligned."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    Field,
    PlainValidator,
    model_validator,
)

from exhibit.align import ALIGNERS, Aligner
from exhibit.align.fit import Fit
from exhibit.core import units
from exhibit.core.names import field_name
from exhibit.core.options import ONE_OR_MANY, Options, UserPath, one_of, plain, user_path
from exhibit.core.units import Aspect, PixelSize, QuarterTurn
from exhibit.show.kiosk import Camera, Every, FaceSpace, Keep, Question, Trigger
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
