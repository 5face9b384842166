"""The parts of a show file that describe a camera and its visitors."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from exhibit.core import units
from exhibit.core.options import ONE_OR_MANY, Options, plain
from exhibit.core.text import Text, Words
from exhibit.core.units import PixelSize, QuarterTurn, Seconds
from exhibit.sources.camera import Setup
from exhibit.sources.formats import VIDEO_NAME

FOREVER = float("inf")
Fraction = Annotated[float, Field(ge=0, le=1)]


class Camera(Options):
    shorthand = "device"

    device: Annotated[str, BeforeValidator(str)] = Field(
        "0", description="An index, name, device path, stream URL or video."
    )
    resolution: PixelSize | None = Field(None, description="Such as `1920x1080`.")
    rotate: QuarterTurn = Field(0, description="Degrees clockwise: 90, 180 or 270.")
    crop: tuple[Fraction, Fraction, Fraction, Fraction] = Field(
        (0, 0, 1, 1), description="Left, top, right and bottom, as fractions of the turned frame."
    )
    exposure: float | None = Field(None, description="A fixed exposure, in the camera's own units.")
    white_balance: float | None = Field(
        None, ge=1000, le=20_000, description="A fixed colour temperature, in kelvin."
    )

    @model_validator(mode="after")
    def _crop_has_area(self) -> "Camera":
        left, top, right, bottom = self.crop
        if min(right - left, bottom - top) < 0.05:
            raise ValueError("crop is [left, top, right, bottom], as in [0.25, 0, 0.75, 1]")
        return self

    def setup(self, folder: Path) -> Setup:
        """A video's path starts from `folder`."""
        device = self.device.strip()
        is_film = VIDEO_NAME.search(device) or device.lower().endswith(".gif")
        is_video = is_film and "://" not in device
        video = folder / os.path.expanduser(device.replace("\\", "/"))
        options = self.resolution, self.rotate, self.crop, self.exposure, self.white_balance
        return Setup(video if is_video else device, *options)


class Every(Options):
    every: Seconds = Field(ge=0.1, description="The time between pictures.")


def _trigger(given: Any) -> str | Every:
    if isinstance(given, dict | Every):
        return Every.model_validate(given)
    if plain(given) not in ("button", "auto"):
        raise ValueError("expected button, auto, or {every: 10min}")
    return plain(given)


Trigger = Annotated[Literal["button", "auto"] | Every, PlainValidator(_trigger)]
Keep = Annotated[
    float,
    PlainValidator(lambda given: FOREVER if plain(given) == "forever" else units.seconds(given)),
]


class Question(Options):
    question: Text = Field(description="What the visitor is asked.")
    answers: tuple[Text, ...] = Field(min_length=1, max_length=6, description="Up to six.")

    @staticmethod
    def value(answer: Words) -> str:
        """What an answer is stored as: its first version."""
        return answer.spoken("")


Kind = Literal["reconstruction", "caricature", "antiface"]


class FaceSpace(Options):
    """Shows each visitor their own face in the space of a curated series. None of it is stored."""

    shorthand = "series"

    series: str = Field(description="A series of `images` with `align: face`.")
    show: Annotated[tuple[Kind, ...], ONE_OR_MANY] = Field(
        ("reconstruction", "caricature", "antiface"),
        min_length=1,
        max_length=3,
        description="Which pictures, in order.",
    )
    amount: float = Field(2, ge=1, le=3, description="Of the caricature. 1 is the face as it is.")
