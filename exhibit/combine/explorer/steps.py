"""Gestures as data. Points are fractions of the canvas, and lengths of its longer side."""

from typing import Annotated, Any

from pydantic import Field, PlainSerializer

from exhibit.combine.explorer.sheet import Resemblance
from exhibit.core import units
from exhibit.core.options import Operator

Fraction = Annotated[float, Field(ge=0, le=1)]
Point = tuple[Fraction, Fraction]

MOST_STEPS = 100
MOST_OFFERS = 6
MOST_MODES = 9


class Step(Operator):
    def written(self) -> dict[str, Any]:
        """In the notation of a show file."""
        return {self.keyword: self.model_dump(mode="json", exclude_none=True)}

    def but(self, **changes: Any) -> "Step":
        return self.model_copy(update=changes)


class Stroke(Step):
    path: tuple[Point, ...] = Field(min_length=1, max_length=2000, description="Where it went.")
    radius: float = Field(0.04, ge=0.005, le=0.5, description="Of the brush.")


class Sharpen(Stroke):
    """The images that agree under the stroke gain weight."""

    keyword = "sharpen"

    mode: int = Field(1, ge=1, le=MOST_OFFERS, description="Which of the modes found there.")


class Paint(Stroke):
    """The images that have a colour under the stroke gain weight."""

    keyword = "colour"

    colour: Annotated[units.Colour, PlainSerializer(units.hex_code)] = Field(
        description="The paint."
    )


class Line(Stroke):
    """The images that have an edge along the stroke gain weight."""

    keyword = "line"


class Pin(Step):
    """Each image is moved so that its own match for a point lies on that point."""

    keyword = "pin"
    shorthand = "at"

    at: Point = Field(description="The point.")


class Drag(Step):
    """Takes a pin to another place, with the picture around it."""

    keyword = "drag"

    pin: int = Field(ge=1, description="Which pin, counted in the order that they were set.")
    to: Point = Field(description="Its new place.")


class Split(Step):
    """Sorts the images of the view into modes, numbered from the largest."""

    keyword = "split"
    shorthand = "count"

    count: int = Field(3, ge=2, le=MOST_MODES, description="How many modes.")
    likeness: Resemblance = Field("shape", description="What they are compared by.")
    mode: int | None = Field(
        None, ge=1, le=MOST_MODES, description="The one to go into. Without it, each is a picture."
    )


class Breadth(Step):
    """Lets more images into the average, or fewer."""

    keyword = "breadth"
    shorthand = "times"

    times: float = Field(ge=0.01, le=100, description="2 for twice as many.")


STEPS: list[type[Step]] = [Sharpen, Paint, Line, Pin, Drag, Split, Breadth]
