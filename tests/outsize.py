"""Small files that claim to be huge, in every format that exhibit reads."""

import io
import struct
import zipfile
import zlib

import av
import numpy as np
import pillow_heif
from PIL import Image

pillow_heif.register_heif_opener()

_SIDE = 334  # of the real picture: a number that nothing else in its header holds


def saved(kind, size=(_SIDE, _SIDE), **options):
    Image.new("RGB", size).save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def image(kind, side, **options):
    """A header, with next to nothing behind it."""
    data = saved(kind, **options)
    if kind == "ppm":
        return data.replace(b"334 334", b"%d %d" % (side, side))
    if kind == "webp":  # only an animation's canvas can be wider than 16,383
        data = saved(kind, save_all=True, append_images=[Image.new("RGB", (_SIDE, _SIDE), "red")])
        return data[:24] + (side - 1).to_bytes(3, "little") * 2 + data[30:]
    code = {"jpeg": ">H", "gif": "<H", "tiff": "<I", "bmp": "<I"}.get(kind, ">I")
    data = bytearray(data.replace(struct.pack(code, _SIDE), struct.pack(code, side)))
    if kind == "png":
        data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def tiff(pages=1, side=1, channels=1):
    """Every page points at the same few bytes of pixels."""
    tags = {256: side, 257: side, 258: 8, 259: 8, 262: 1, 273: 8, 277: channels, 279: 16}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    directory = struct.pack("<H", len(tags)) + entries
    links = [*(24 + page * (len(directory) + 4) for page in range(1, pages)), 0]
    start = b"II*\0" + struct.pack("<I", 24) + zlib.compress(b"\x80").ljust(16, b"\0")
    return start + b"".join(directory + struct.pack("<I", link) for link in links)


def pdf(pages=1, points=100, scan_side=1):
    """Every page is the same one, and holds a scan with no pixels behind it."""
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Count %d /Kids [%s] >>" % (pages, b"3 0 R " * pages),
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 %d 100] /Contents 4 0 R "
        b"/Resources << /XObject << /I 5 0 R >> >> >>" % points,
        b"<< /Length 26 >>\nstream\n100 0 0 100 0 0 cm /I Do  \nendstream",
        b"<< /Subtype /Image /Width %d /Height %d /ColorSpace /DeviceRGB /BitsPerComponent 8 "
        b"/Filter /FlateDecode /Length 9 >>\nstream\n%s\nendstream"
        % (scan_side, scan_side, zlib.compress(b"\0")),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<< /Root 1 0 R >>\n%%EOF\n"


def gif(frames):
    screen = b"GIF89a\1\0\1\0\x80\0\0" + bytes(6)
    return screen + b",\0\0\0\0\1\0\1\0\0\2\2D\1\0" * frames + b";"


def avi(side=_SIDE, frames=1):
    with av.open(stream := io.BytesIO(), "w", format="avi") as container:
        video = container.add_stream("mjpeg", 25, width=_SIDE, height=_SIDE, pix_fmt="yuvj420p")
        black = av.VideoFrame.from_ndarray(np.zeros((_SIDE, _SIDE, 3), np.uint8))
        container.mux([*video.encode(black), *video.encode()])
    data = bytearray(stream.getvalue())
    for code in ("<II", ">HH"):
        data = data.replace(struct.pack(code, _SIDE, _SIDE), struct.pack(code, side, side))
    struct.pack_into("<I", data, data.index(b"strh") + 40, frames)
    return bytes(data)


def zipped(parts):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return stream.getvalue()


def ods(rows):
    """`rows` is their XML."""
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_row(*texts, rows=1, columns=1):
    cells = (
        f'<table:table-cell office:value-type="string" table:number-columns-repeated="{columns}">'
        f"<text:p>{text}</text:p></table:table-cell>"
        for text in texts
    )
    return (
        f'<table:table-row table:number-rows-repeated="{rows}">{"".join(cells)}</table:table-row>'
    )
