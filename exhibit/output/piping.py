"""Hands strips of pixels to libvips as one image, which it reads once from top to bottom.

Of the formats that every build of libvips reads from a pipe, only PNG holds 16 bits and alpha. So
the strips travel as an uncompressed PNG.
"""

import os
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyvips

from exhibit.core.geometry import Array

_COLOUR_TYPES = {3: 2, 4: 6}  # by channels
_ROWS = 32  # to a chunk, which libpng limits in length


def pipe(strips: Iterable[Array], height: int, save: Callable[[pyvips.Image], None]) -> None:
    """Calls `save` on a thread of its own, while this one draws the strips."""
    outlet, inlet = os.pipe()

    def read() -> None:
        with os.fdopen(outlet, "rb", 0) as stream:
            source = pyvips.SourceCustom()
            source.on_read(stream.read)
            save(pyvips.Image.pngload_source(source, access="sequential", fail_on="error"))

    with ThreadPoolExecutor(1, "saving") as pool:
        saving = pool.submit(read)
        try:
            for piece in _png(strips, height):
                if not _sent(piece, inlet):
                    break
        finally:
            os.close(inlet)
        saving.result()


def _sent(piece: bytes, inlet: int) -> bool:
    """False if the reader has left. Its own result says whether all went well."""
    rest = memoryview(piece)
    try:
        while rest:
            rest = rest[os.write(inlet, rest) :]
    except OSError:
        return False
    return True


def _png(strips: Iterable[Array], height: int) -> Iterator[bytes]:
    storing = zlib.compressobj(0)
    for number, strip in enumerate(strips):
        if not number:
            form = 8 * strip.itemsize, _COLOUR_TYPES[strip.shape[2]], 0, 0, 0
            yield b"\x89PNG\r\n\x1a\n"
            yield _chunk(b"IHDR", struct.pack(">2I5B", strip.shape[1], height, *form))
        for top in range(0, len(strip), _ROWS):
            rows = strip[top : top + _ROWS].astype(strip.dtype.newbyteorder(">"), copy=False)
            unfiltered = np.pad(rows.reshape(len(rows), -1).view(np.uint8), ((0, 0), (1, 0)))
            yield _chunk(b"IDAT", storing.compress(unfiltered.data))
    yield _chunk(b"IDAT", storing.flush()) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    check = zlib.crc32(data, zlib.crc32(kind))
    return b"".join([struct.pack(">I", len(data)), kind, data, struct.pack(">I", check)])
