"""HEIC, as phones save it. libheif turns the picture upright itself."""

from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image

from exhibit.core.pixels import Raster
from exhibit.sources.formats.colour import conventional, foreign
from exhibit.sources.formats.reader import Header, exif_date


def headers(path: Path) -> list[Header]:
    image = pillow_heif.open_heif(path)
    exif = Image.Exif()
    exif.load(image.info.get("exif") or b"")
    taken = exif_date(exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal))
    return [Header("heif", image.size, taken=taken, profile=foreign(image.info.get("icc_profile")))]


def decode(path: Path, header: Header, halvings: int) -> Raster:
    image = pillow_heif.open_heif(path, convert_hdr_to_8bit=False)
    return conventional(np.array(image), header.profile)
