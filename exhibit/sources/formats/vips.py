"""GIF and AVIF through libvips, which also decodes PNG, TIFF and unusual JPEG."""

import logging
import os
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pyvips

from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array
from exhibit.core.limits import MAX_FRAMES
from exhibit.core.pixels import Raster
from exhibit.sources.formats import boxes
from exhibit.sources.formats.colour import CodePoints, conventional, foreign
from exhibit.sources.formats.exif import exif_date, exif_orientation
from exhibit.sources.formats.reader import Header, check_count, is_ours

pyvips.cache_set_max(0)  # a cached load would outlive a change to the file
logging.getLogger("pyvips").setLevel(logging.ERROR)

_USUAL_DELAY = 100  # ms for which browsers show a frame that gives no time
_LINEAR_SRGB = (1, 8)
_BRIGHTEST_MEAN = 2  # floating-point pixels that average more are not on a scale where 1 is white


def headers(path: Path) -> list[Header]:
    image = opened(path)
    if _is_avif(image):
        boxes.check_whole(path)
    header = Header(
        "vips",
        (image.width, image.height),
        exif_orientation(_get(image, "orientation")),
        taken=exif_date(_get(image, "exif-ifd2-DateTimeOriginal")),
        composite=is_ours(_get(image, "xmp-data")),
    )
    if len(delays := _get(image, "delay") or []) < 2:
        return [header]
    check_count(len(delays), MAX_FRAMES, "frames")
    starts = accumulate((delay or _USUAL_DELAY for delay in delays[:-1]), initial=0)
    return [
        replace(header, reader="animation", position=frame, seconds=start / 1000)
        for frame, start in enumerate(starts)
    ]


def decode(path: Path, header: Header, halvings: int) -> Raster:
    image = opened(path, access="sequential", fail_on="error")
    return raster_of(image, boxes.code_points(path) if _is_avif(image) else None)


def opened(path: Path, **options: Any) -> pyvips.Image:
    # By source, since libvips reads a trailing [...] in a file name as options.
    return pyvips.Image.new_from_source(
        pyvips.Source.new_from_file(os.fsencode(path)), "", **options
    )


def raster_of(image: pyvips.Image, code_points: CodePoints | None = None) -> Raster:
    if image.interpretation == "cmyk":
        image = image.icc_transform(
            "srgb",
            embedded=True,
            input_profile="cmyk",
            black_point_compensation=True,
            depth=8 if image.format == "uchar" else 16,
        )
        return conventional(_bands(image), None)
    if image.interpretation in ("lab", "labq", "labs"):
        return conventional(_bands(image.colourspace("rgb16")), None)
    bands, profile = _bands(image), _get(image, "icc-profile-data")
    if bands.dtype.kind == "f":
        bands = np.nan_to_num(bands, posinf=1, neginf=0)
        if bands.mean() > _BRIGHTEST_MEAN:
            raise Unusable("its floating-point pixels do not run from 0 to 1; export 16 bits")
        bands = (bands.clip(0, 1) * 65535 + 0.5).astype(np.uint16)
        code_points = _LINEAR_SRGB if image.interpretation == "scrgb" else None
    if bands.dtype not in (np.uint8, np.uint16):
        raise Unusable(f"its pixels are of a kind that is not supported ({bands.dtype})")
    return conventional(bands, foreign(profile), None if profile else code_points)


def _bands(image: pyvips.Image) -> Array:
    """pyvips drops the axes of an image that is one pixel wide or high."""
    shape = (image.height, image.width, image.bands)
    return image.numpy().reshape(shape if image.bands > 1 else shape[:2])


def _is_avif(image: pyvips.Image) -> bool:
    return image.get("vips-loader").startswith("heif")


def _get(image: pyvips.Image, name: str) -> Any:
    return image.get(name) if image.get_typeof(name) else None
