"""What a reader of one family of formats does, and the limits that all of them keep."""

import re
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

DAMAGED = "the file is truncated or damaged"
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
    profiled: bool = False
    """True for a JPEG with an ICC profile other than sRGB."""
    extra_band: bool = False
    """True for a TIFF whose further channel is not transparency."""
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


def version_of(path: Path) -> object:
    """Differs once a file that is being held open has changed."""
    status = path.stat()
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def is_ours(note: object) -> bool:
    """Whether a piece of a file's metadata says that exhibit wrote it."""
    if isinstance(note, tuple):
        return any(map(is_ours, note))
    if isinstance(note, bytes):
        return XMP_NAMESPACE.encode() in note
    return isinstance(note, str) and XMP_NAMESPACE in note


def exif_orientation(written: object) -> int:
    return written if isinstance(written, int) and 1 <= written <= 8 else 1


def exif_date(written: object) -> datetime | None:
    try:
        year, month, day, hour, minute, second = map(int, re.findall(r"\d+", str(written)[:19]))
        return datetime(year, month, day, hour, minute, second)
    except (ValueError, OverflowError):  # cameras write blanks and zeros for an unset clock
        return None
