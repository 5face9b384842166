"""What a reader of one family of formats does, and the limits that all of them keep."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from exhibit.core.errors import Unusable
from exhibit.core.pixels import Raster, oriented_size
from exhibit.core.units import Size

MAX_PIXELS = 400_000_000  # an A2 sheet at 600 dpi has 139 million
MAX_SIDE = 32_000  # OpenCV's warps stop at 32,767
MAX_PAGES = 10_000
MAX_FRAMES = 1_000_000  # over nine hours at 30 frames a second

XMP_NAMESPACE = "urn:exhibit-composites:1"
"""Every still is written with this in its XMP, so that it never feeds back into a show."""


@dataclass(frozen=True, slots=True)
class Header:
    """What is known of one image, page or frame without decoding it."""

    reader: str
    stored_size: Size
    orientation: int = 1
    position: int = 0
    """Where in the file: a page from 0, or a video frame's timestamp."""
    taken: datetime | None = None
    profile: bytes | None = None
    """An embedded ICC profile other than sRGB."""
    seconds: float | None = None
    """From the start of a video."""
    composite: bool = False
    """True for a picture that exhibit itself wrote."""

    @property
    def size(self) -> Size:
        return oriented_size(self.orientation, self.stored_size)


class Reader(Protocol):
    def headers(self, path: Path) -> list[Header]:
        """One for each image in the file."""

    def decode(self, path: Path, header: Header, halvings: int) -> Raster:
        """The pixels as stored, in sRGB, halved so many times: 0 unless it has a shortcut."""


def check_size(size: Size) -> None:
    width, height = size
    if width * height > MAX_PIXELS or max(size) > MAX_SIDE:
        raise Unusable(
            f"too large: {width}x{height} pixels, past the limit of "
            f"{MAX_PIXELS // 10**6} megapixels or {MAX_SIDE:,} pixels a side"
        )


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Unusable(f"too long: more than the limit of {limit:,} {what}")


def exif_date(written: object) -> datetime | None:
    try:
        return datetime.strptime(str(written)[:19], "%Y:%m:%d %H:%M:%S")
    except ValueError:  # cameras write blanks and zeros for an unset clock
        return None
