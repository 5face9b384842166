"""JPEG, the format that most collections are in, by the quickest way that is strict."""

import io
import re
import warnings
from pathlib import Path

import simplejpeg
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from exhibit.core.errors import Unusable
from exhibit.core.geometry import resized
from exhibit.core.pixels import Raster
from exhibit.sources.formats.colour import foreign, to_srgb
from exhibit.sources.formats.exif import read_exif
from exhibit.sources.formats.reader import DAMAGED, Header, is_ours

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

# libjpeg's words for lost data. Its other warnings, such as stray padding, leave the picture whole.
_LOST_DATA = re.compile(r"premature end|bad huffman|bad arithmetic|instead of RST", re.IGNORECASE)


def headers(path: Path) -> list[Header]:
    try:
        with path.open("rb") as file:
            image = JpegImageFile(file)
    except (SyntaxError, Image.DecompressionBombError):  # Pillow's size limit is below ours
        from exhibit.sources.formats import vips

        return vips.headers(path)
    orientation, taken = read_exif(image.info.get("exif"))
    is_cmyk = image.mode == "CMYK"
    header = Header(
        "vips" if is_cmyk else "jpeg",
        image.size,
        orientation,
        taken=taken,
        profiled=not is_cmyk and bool(foreign(image.info.get("icc_profile"))),
        composite=is_ours(image.info.get("xmp")),
    )
    return [header]


def decode(path: Path, header: Header, halvings: int) -> Raster:
    data, step = path.read_bytes(), 2**halvings
    width, height = (-(-side // step) for side in header.stored_size)
    try:
        grey = simplejpeg.decode_jpeg_header(data)[2] == "Gray"
        pixels = simplejpeg.decode_jpeg(
            data, "GRAY" if grey else "RGB", min_width=width, min_height=height
        )
    except ValueError as error:
        if _LOST_DATA.search(str(error)):
            raise Unusable(DAMAGED) from None
        return _leniently(path, header, halvings)
    profile = JpegImageFile(io.BytesIO(data)).info["icc_profile"] if header.profiled else None
    return Raster(to_srgb(pixels[..., 0] if grey else pixels, profile), None, resized(step))


def _leniently(path: Path, header: Header, halvings: int) -> Raster:
    from exhibit.sources.formats import vips

    raster = vips.decode(path, header, 0)
    for _ in range(halvings):
        raster = raster.halved()
    return raster
