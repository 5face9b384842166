"""What a reader of one family of formats does, and the limits that all of them keep."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from exhibit.core.errors import Unusable
from exhibit.core.limits import MAX_IMAGE_PIXELS, MAX_SIDE
from exhibit.core.pixels import Raster, oriented_size
from exhibit.core.units import Size

DAMAGED = "the file is truncated or damaged"
SHORT_OF_MEMORY = "there was not enough memory to decode it"
XMP_NAMESPACE = "urn:exhibit-composites:1"
"""Every still is written with this in its XMP, so that it never feeds back into a show."""


@dataclass(frozen=True, slots=True)
class Header:
    """What is known of one image, page or frame without decoding it."""

    reader: str
    stored_size: Size
    orientation: int = 1
    position: int = 0
    """A page from 0, a frame's timestamp, or the offset of a page in a TIFF that has several."""
    taken: datetime | None = None
    extra_band: bool = False
    """True for a TIFF whose further channel is not transparency."""
    seconds: float | None = None
    """From the start of a video."""
    key_frame: int | None = None
    """The timestamp from which a video must be decoded to reach this frame."""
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
    if width * height > MAX_IMAGE_PIXELS or max(size) > MAX_SIDE:
        raise Unusable(
            f"too large: {width}x{height} pixels, past the limit of "
            f"{MAX_IMAGE_PIXELS // 10**6} megapixels or {MAX_SIDE:,} pixels a side"
        )


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise Unusable(f"too large: more than the limit of {limit:,} {what}")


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
