"""Takes stock of one file without decoding it: what it holds, and a hash of its content."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import xxhash

from exhibit.core.errors import Unusable, Vanished
from exhibit.sources.folders import UNREADABLE_NAME, Stamp
from exhibit.sources.formats import read_headers
from exhibit.sources.formats.reader import Header

_CLOCK_ERROR = 0.001  # seconds: Matroska rounds its timestamps to this


@dataclass(frozen=True, slots=True)
class Record:
    stamp: Stamp
    digest: str = ""
    headers: tuple[Header, ...] = ()
    reason: str | None = None
    """Why the file cannot be used."""

    def positions(self, frames: int, seconds: float) -> Iterator[int]:
        """Every image or page. Of a video, every so many frames, or the first of every period."""
        reached = -1.0
        for position, header in enumerate(self.headers):
            if header.seconds is None:
                yield position
            elif not seconds:
                if position % frames == 0:
                    yield position
            elif (period := (header.seconds + _CLOCK_ERROR) // seconds) > reached:
                reached = period
                yield position


def survey(file: Path, stamp: Stamp) -> Record:
    """Raises OSError for a file that cannot be read, and `Vanished` for one that is changing."""
    try:
        if UNREADABLE_NAME.search(file.name):
            raise Unusable(f"{file.suffix} files cannot be read; export it as JPEG or TIFF")
        headers = tuple(read_headers(file))
        record = Record(stamp, digest_of(file), headers)
    except Unusable as reason:
        record = Record(stamp, reason=str(reason))
    if Stamp.of(file.stat()) != stamp:
        raise Vanished(f"{file} is still being written")
    return record


def digest_of(file: Path) -> str:
    digest = xxhash.xxh3_128()
    with file.open("rb", buffering=0) as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
