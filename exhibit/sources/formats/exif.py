"""What cameras and editors note beside the pixels."""

import warnings
from datetime import datetime

from PIL import ExifTags, Image, TiffImagePlugin

from exhibit.sources.formats.reader import exif_date, exif_orientation

Directory = TiffImagePlugin.ImageFileDirectory_v2
"""The tags of a TIFF page, or of an EXIF block."""

warnings.filterwarnings("ignore", module=r"PIL\.TiffImagePlugin")  # of every odd tag that it skips


def read_exif(block: bytes | None) -> tuple[int, datetime | None]:
    """The orientation, and when the picture was taken."""
    if not block:
        return 1, None
    exif, orientation = Image.Exif(), 1
    try:
        exif.load(block)
        orientation = exif_orientation(exif.get(ExifTags.Base.Orientation))
        taken = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
    except Exception:  # broken notes leave the picture whole
        return orientation, None
    return orientation, exif_date(taken)
