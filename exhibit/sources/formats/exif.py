"""What cameras and editors note beside the pixels."""

import re
import warnings
from datetime import datetime

warnings.filterwarnings("ignore", module=r"PIL\.TiffImagePlugin")  # of every odd tag that it skips


def read_exif(block: bytes | None) -> tuple[int, datetime | None]:
    """The orientation, and when the picture was taken."""
    if not block:
        return 1, None
    from PIL import ExifTags, Image

    exif, orientation = Image.Exif(), 1
    try:
        exif.load(block)
        orientation = exif_orientation(exif.get(ExifTags.Base.Orientation))
        taken = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
    except Exception:  # broken notes leave the picture whole
        return orientation, None
    return orientation, exif_date(taken)


def exif_orientation(written: object) -> int:
    return written if isinstance(written, int) and 1 <= written <= 8 else 1


def exif_date(written: object) -> datetime | None:
    try:
        year, month, day, hour, minute, second = map(int, re.findall(r"\d+", str(written)[:19]))
        return datetime(year, month, day, hour, minute, second)
    except (ValueError, OverflowError):  # cameras write blanks and zeros for an unset clock
        return None
