"""HEIC, as phones save it. libheif turns the picture upright itself."""

from pathlib import Path

import cv2
import numpy as np
import pillow_heif

from exhibit.core.pixels import Raster
from exhibit.sources.formats.boxes import check_whole
from exhibit.sources.formats.colour import conventional, foreign
from exhibit.sources.formats.exif import read_exif
from exhibit.sources.formats.reader import Header


def headers(path: Path) -> list[Header]:
    check_whole(path)
    image = pillow_heif.open_heif(path)
    return [Header("heif", image.size, taken=read_exif(image.info.get("exif"))[1])]


def decode(path: Path, header: Header, halvings: int) -> Raster:
    image = pillow_heif.open_heif(path, convert_hdr_to_8bit=False)
    bands, profile, nclx = np.array(image), *map(image.info.get, ("icc_profile", "nclx_profile"))
    if image.premultiplied_alpha:
        alpha = np.repeat(bands[..., -1:], bands.shape[2] - 1, axis=2)
        straight = cv2.divide(bands[..., :-1].copy(), alpha, scale=np.iinfo(bands.dtype).max)
        bands[..., :-1] = straight.reshape(alpha.shape)
    code_points = nclx and (nclx["color_primaries"], nclx["transfer_characteristics"])
    return conventional(bands, foreign(profile), None if profile else code_points)
