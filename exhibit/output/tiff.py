"""An uncompressed TIFF of 16 bits, whose strips go to disk as they are drawn.

Every print shop opens it, and deflating 16 bits would take far longer than drawing them.
"""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from PIL import TiffTags
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from exhibit.core.geometry import Array

_LARGEST_PLAIN = 4_200_000_000  # bytes of pixels, leaving room for the tags below 2**32
_STRIP_BYTES = 1_000_000  # a reader holds a whole strip at once
_PLAIN, _BIG = b"II*\0" + bytes(4), b"II+\0" + bytes(12)

_SPACES = {b"GRAY": (1, 1), b"RGB ": (2, 3), b"CMYK": (5, 4)}
"""By the colour space in a profile's header: TIFF's code for it, and its channels."""
_UNCOMPRESSED, _INTERLEAVED, _INCH, _STRAIGHT_ALPHA = 1, 1, 2, 2


def write_tiff(
    file: Path, strips: Iterator[Array], height: int, dpi: float, profile: bytes, xmp: bytes
) -> None:
    """The strips are `uint16` in the profile's colour space, perhaps followed by alpha."""
    first = next(strips)
    _, width, channels = first.shape
    photometric, colours = _SPACES[profile[16:20]]
    row = 2 * width * channels
    rows, total = max(1, _STRIP_BYTES // row), row * height
    starts = range(0, total, row * rows)
    tags = ImageFileDirectory_v2(_BIG if total > _LARGEST_PLAIN else _PLAIN)
    tags.tagtype[Tag.StripOffsets] = TiffTags.LONG8 if total > _LARGEST_PLAIN else TiffTags.LONG
    tags.update(
        {
            Tag.ImageWidth: width,
            Tag.ImageLength: height,
            Tag.BitsPerSample: (16,) * channels,
            Tag.Compression: _UNCOMPRESSED,
            Tag.PhotometricInterpretation: photometric,
            Tag.StripOffsets: tuple(starts),  # Pillow counts them from the end of the tags
            Tag.SamplesPerPixel: channels,
            Tag.RowsPerStrip: rows,
            Tag.StripByteCounts: tuple(min(starts.step, total - start) for start in starts),
            Tag.XResolution: dpi,
            Tag.YResolution: dpi,
            Tag.PlanarConfiguration: _INTERLEAVED,
            Tag.ResolutionUnit: _INCH,
            Tag.XMLPacket: xmp,
            Tag.InterColorProfile: profile,
        }
        | ({Tag.ExtraSamples: _STRAIGHT_ALPHA} if channels > colours else {})
    )
    with file.open("wb") as tiff:
        tags.save(tiff)
        for strip in chain([first], strips):
            tiff.write(strip.astype("<u2", copy=False).data)
