"""The part of a show file that describes a print."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from exhibit.core import units
from exhibit.core.options import Options, UserPath, plain
from exhibit.core.units import Colour, Size

Format = Literal["tif", "png", "jpg", "webp", "pdf"]

_SPELLINGS = {"jpeg": "jpg", "tiff": "tif"}


def format_name(written: object) -> str:
    name = plain(written).lstrip(".")
    return _SPELLINGS.get(name, name)


def _size_as_written(given: Any) -> str:
    """Only its form is checked here, as its pixels depend on a `dpi` that may be set elsewhere."""
    written = "x".join(map(str, given)) if isinstance(given, tuple) else str(given)
    try:
        units.size(written, dpi=300)
    except ValueError:
        units.size(written, dpi=1)
    return written


def _length_as_written(given: str) -> str:
    units.inches(given)
    return given


class Print(Options):
    shorthand = "size"

    size: Annotated[str, BeforeValidator(_size_as_written)] | None = Field(
        None, description="Width by height. By default, as large as the sources suit."
    )
    dpi: float = Field(300, ge=1, le=10_000, description="Pixels to the inch.")
    border: Annotated[str, BeforeValidator(str), AfterValidator(_length_as_written)] = Field(
        "0", description="The least bare paper on each side, within `size`."
    )
    paper: Colour = Field((1, 1, 1), description="Of the border, and where no image reaches.")
    format: Annotated[Format, BeforeValidator(format_name)] = Field(
        "tif", description="The kind of file."
    )
    profile: UserPath | None = Field(None, description="The print shop's ICC profile, RGB or CMYK.")
    intent: Literal["relative", "perceptual", "saturation", "absolute"] = Field(
        "relative", description="How colours are brought within that profile."
    )

    def overridden(self, other: "Print | None") -> "Print":
        """With the keys that the other sets."""
        keys = other.model_fields_set if other else ()
        return self.model_copy(update={key: getattr(other, key) for key in keys})

    @property
    def border_pixels(self) -> int:
        return round(units.inches(self.border) * self.dpi)

    def sheet(self) -> Size | None:
        """In pixels."""
        return units.size(self.size, self.dpi) if self.size else None

    def box(self) -> Size | None:
        """The pixels within the border."""
        if not (sheet := self.sheet()):
            return None
        width, height = (side - 2 * self.border_pixels for side in sheet)
        if min(width, height) < 1:
            raise ValueError(f"a border of {self.border} leaves no room within {self.size}")
        return width, height
