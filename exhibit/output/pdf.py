"""A PDF of one page that is one JPEG. No PDF library at hand takes an image as a stream."""

import math
from pathlib import Path
from shutil import copyfileobj
from typing import BinaryIO

import pyvips

from exhibit.sources.formats.reader import XMP_NAMESPACE

_LARGEST_PAGE = 14_400  # in units, of 1/72 inch unless the page says otherwise


def write_pdf(file: Path, jpeg: Path, image: pyvips.Image, dpi: float, xmp: bytes) -> None:
    """`image` is what the JPEG was saved from."""
    unit = math.ceil(max(image.width, image.height) * 72 / dpi / _LARGEST_PAGE)
    width, height = (f"{side * 72 / dpi / unit:.4f}" for side in (image.width, image.height))
    inverted = "/Decode [1 0 1 0 1 0 1 0]" if image.bands == 4 else ""  # as JPEG holds CMYK
    objects: list[tuple[str, bytes | Path | None]] = [
        ("/Type /Catalog /Pages 2 0 R /Metadata 7 0 R", None),
        ("/Type /Pages /Kids [3 0 R] /Count 1", None),
        (
            f"/Type /Page /Parent 2 0 R /MediaBox [0 0 {width} {height}] /UserUnit {unit} "
            "/Contents 4 0 R /Resources << /XObject << /Picture 5 0 R >> >>",
            None,
        ),
        ("", f"{width} 0 0 {height} 0 0 cm /Picture Do".encode()),
        (
            f"/Type /XObject /Subtype /Image /Width {image.width} /Height {image.height} "
            f"/BitsPerComponent 8 /ColorSpace [/ICCBased 6 0 R] /Filter /DCTDecode {inverted}",
            jpeg,
        ),
        (f"/N {image.bands}", image.get("icc-profile-data")),
        ("/Type /Metadata /Subtype /XML", xmp),
        (f"/Producer (exhibit) /Keywords ({XMP_NAMESPACE})", None),
    ]
    with file.open("wb") as pdf:
        pdf.write(b"%PDF-1.6\n%\xe2\xe3\xcf\xd3\n")
        offsets = [_write_object(pdf, number, *each) for number, each in enumerate(objects, 1)]
        size, table = len(objects) + 1, "".join(f"{offset:010} 00000 n \n" for offset in offsets)
        pdf.write(
            f"xref\n0 {size}\n0000000000 65535 f \n{table}"
            f"trailer\n<< /Size {size} /Root 1 0 R /Info 8 0 R >>\n"
            f"startxref\n{pdf.tell()}\n%%EOF\n".encode()
        )


def _write_object(pdf: BinaryIO, number: int, entries: str, stream: bytes | Path | None) -> int:
    offset = pdf.tell()
    if stream is None:
        pdf.write(f"{number} 0 obj\n<< {entries} >>\nendobj\n".encode())
        return offset
    length = stream.stat().st_size if isinstance(stream, Path) else len(stream)
    pdf.write(f"{number} 0 obj\n<< {entries} /Length {length} >>\nstream\n".encode())
    if isinstance(stream, Path):
        with stream.open("rb") as content:
            copyfileobj(content, pdf)
    else:
        pdf.write(stream)
    pdf.write(b"\nendstream\nendobj\n")
    return offset
