"""JPEG, PNG, TIFF, WebP, GIF and AVIF, through libvips."""

import logging
import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import pyvips
import simplejpeg

from exhibit.core.errors import Unusable
from exhibit.core.geometry import resized
from exhibit.core.pixels import Raster
from exhibit.sources.formats.colour import conventional, foreign, to_srgb
from exhibit.sources.formats.reader import MAX_PAGES, XMP_NAMESPACE, Header, check_count, exif_date

pyvips.cache_set_max(0)  # a cached load would outlive a change to the file
logging.getLogger("pyvips").setLevel(logging.ERROR)

# libjpeg's words for lost data. Its other warnings, such as stray padding, leave the picture whole.
_LOST_DATA = re.compile(r"premature end|bad huffman|bad arithmetic|instead of RST", re.IGNORECASE)


def headers(path: Path) -> list[Header]:
    image = _open(path)
    loader = image.get("vips-loader")
    if not loader.startswith("tiff"):
        return [_header(image, 0, plain_jpeg=loader.startswith("jpeg") and image.bands < 4)]
    check_count(count := _get(image, "n-pages") or 1, MAX_PAGES, "pages")
    pages = [image, *(_open(path, page=page) for page in range(1, count))]
    return [_header(pages[page], page) for page in _full_pages(path, count)]


def _full_pages(path: Path, count: int) -> list[int]:
    """Leaves out the previews that scanners and editors store as further pages of a TIFF."""
    if count == 1:
        return [0]
    from PIL import TiffImagePlugin

    subfile_type, reduced = 254, 1
    try:
        with TiffImagePlugin.TiffImageFile(path) as tiff:
            full = []
            for page in range(count):
                tiff.seek(page)
                if not tiff.tag_v2.get(subfile_type, 0) & reduced:
                    full.append(page)
    except SyntaxError:  # a kind of TIFF that only libvips reads
        return list(range(count))
    return full or [0]


def _header(image: pyvips.Image, page: int, plain_jpeg: bool = False) -> Header:
    orientation = _get(image, "orientation")
    return Header(
        "jpeg" if plain_jpeg else "vips",
        (image.width, image.height),
        orientation if orientation in range(1, 9) else 1,
        page,
        exif_date(_get(image, "exif-ifd2-DateTimeOriginal")),
        foreign(_get(image, "icc-profile-data")),
        composite=XMP_NAMESPACE.encode() in (_get(image, "xmp-data") or b""),
    )


def decode(path: Path, header: Header, halvings: int) -> Raster:
    if header.reader == "jpeg":
        try:
            return _decode_jpeg(path.read_bytes(), header, halvings)
        except ValueError as error:
            if _LOST_DATA.search(str(error)):
                raise Unusable("the file is truncated or damaged") from None
    page = {"page": header.position} if header.position else {}
    raster = _decoded(_open(path, access="sequential", fail_on="truncated", **page), header)
    for _ in range(halvings):
        raster = raster.halved()
    return raster


def _decoded(image: pyvips.Image, header: Header) -> Raster:
    if image.interpretation == "cmyk":
        image = image.icc_transform(
            "srgb", embedded=True, input_profile="cmyk", black_point_compensation=True
        )
        return conventional(image.numpy(), None)
    if image.interpretation in ("lab", "labq", "labs", "scrgb"):
        return conventional(image.colourspace("rgb16").numpy(), None)
    bands = image.numpy() if min(image.width, image.height) > 1 else _thin(image)
    if bands.dtype.kind == "f":
        bands = (bands.clip(0, 1) * 65535 + 0.5).astype(np.uint16)
    if bands.dtype not in (np.uint8, np.uint16):
        raise Unusable(f"its pixels are of a kind that is not supported ({bands.dtype})")
    return conventional(bands, header.profile)


def _thin(image: pyvips.Image) -> np.ndarray:
    """pyvips drops the axes of an image that is one pixel wide or high."""
    shape = (image.height, image.width, image.bands)
    return image.numpy().reshape(shape if image.bands > 1 else shape[:2])


def _decode_jpeg(data: bytes, header: Header, halvings: int) -> Raster:
    """Half again as quick as libvips, for the format that most collections are in."""
    step = 2**halvings
    width, height = (-(-side // step) for side in header.stored_size)
    grey = simplejpeg.decode_jpeg_header(data)[2] == "Gray"
    pixels = simplejpeg.decode_jpeg(
        data, "GRAY" if grey else "RGB", min_width=width, min_height=height, min_factor=1
    )
    return Raster(to_srgb(pixels[..., 0] if grey else pixels, header.profile), None, resized(step))


def _open(path: Path, **options: Any) -> pyvips.Image:
    # By source, since libvips reads a trailing [...] in a file name as options.
    return pyvips.Image.new_from_source(
        pyvips.Source.new_from_file(os.fsencode(path)), "", **options
    )


def _get(image: pyvips.Image, name: str) -> Any:
    return image.get(name) if image.get_typeof(name) else None
