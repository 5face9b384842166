"""Saves pixels in a file's format, with their resolution, colour profile and mark."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyvips

from exhibit.combine.bands import Blank, release
from exhibit.core.geometry import Array
from exhibit.output.pdf import write_pdf
from exhibit.output.strips import Strips
from exhibit.store.files import replacing

_SAVERS: dict[str, tuple[str, dict[str, Any]]] = {
    "png": ("pngsave", {"compression": 2, "filter": "up"}),  # with dither, more gains little
    "jpg": ("jpegsave", {"Q": 95, "subsample_mode": "off"}),
    "pdf": ("jpegsave", {"Q": 98, "subsample_mode": "off"}),
    "webp": ("webpsave", {"Q": 95, "effort": 2}),
}
_GLANCE = 0.05  # seconds between looks at a file that is being saved


@dataclass(frozen=True)
class Encoding:
    format: str
    dpi: float
    xmp: bytes
    profile: Path | None = None
    """To convert to. None is sRGB."""
    intent: str = "relative"

    def save(self, strips: Strips, file: Path, blank: Blank) -> None:
        """Raises `OSError` if it cannot. Pixels that are to be compressed wait in a `blank`."""
        if self.format == "tif":
            self._save_tiff(strips, file)
        else:
            self._save_compressed(strips, file, blank)

    def _save_compressed(self, strips: Strips, file: Path, blank: Blank) -> None:
        pixels = _gathered(strips, blank)
        source = pyvips.Image.new_from_memory(pixels.data, *strips.size, pixels.shape[2], "uchar")
        image = self._described(self._converted(source))

        def look(percent: int) -> None:
            release(pixels)
            strips.progress("Saving", percent, 100)

        _watched(lambda: self._compress(image, file), image, look)
        if self.format == "pdf":
            with replacing(file) as pdf:
                write_pdf(pdf, file, image, self.dpi, self.xmp)

    def _save_tiff(self, strips: Strips, file: Path) -> None:
        from exhibit.output.tiff import write_tiff

        def converted(strip: Array) -> Array:
            return np.atleast_3d(self._converted(pyvips.Image.new_from_array(strip)).numpy())

        drawn = strips.drawn(np.uint16, converted if self.profile else np.asarray)
        write_tiff(file, drawn, strips.size[1], self.dpi, self._icc(), self.xmp)

    def _icc(self) -> bytes:
        return self.profile.read_bytes() if self.profile else pyvips.Image.profile_load("srgb")

    def _converted(self, image: pyvips.Image) -> pyvips.Image:
        is_deep = image.format == "ushort"
        image = image.copy(interpretation="rgb16" if is_deep else "srgb")
        if not self.profile:
            return image
        return image.icc_transform(
            os.fsencode(self.profile),
            input_profile="srgb",
            intent=self.intent,
            black_point_compensation=True,
            depth=16 if is_deep else 8,
        )

    def _described(self, image: pyvips.Image) -> pyvips.Image:
        image = image.copy(xres=self.dpi / 25.4, yres=self.dpi / 25.4)
        image.set_type(pyvips.GValue.gstr_type, "resolution-unit", "in")
        image.set_type(pyvips.GValue.blob_type, "icc-profile-data", self._icc())
        image.set_type(pyvips.GValue.blob_type, "xmp-data", self.xmp)
        return image

    def _compress(self, image: pyvips.Image, file: Path) -> None:
        saver, options = _SAVERS[self.format]
        try:
            return getattr(image, saver)(os.fsencode(file), **options)
        except pyvips.Error as error:
            cause = (error.detail or error.message).strip().splitlines()[0].rpartition(": ")[2]
        # Raised apart from the error, whose frames hold the file open: Windows could not delete it.
        raise OSError(cause + ". Is the disk full?" * ("write" in cause.lower()))


def _gathered(strips: Strips, blank: Blank) -> Array:
    top = 0
    for strip in strips.drawn(np.uint8):
        if not top:
            pixels = blank((strips.size[1], *strip.shape[1:]), np.uint8)
        pixels[top : top + len(strip)] = strip
        top += len(strip)
        release(pixels)
    return pixels


def _watched(save: Callable[[], None], image: pyvips.Image, look: Callable[[int], None]) -> None:
    """Saves on a thread of its own, since libvips would hold up Ctrl-C until it was done."""
    percent = 0

    def note(image: pyvips.Image, progress: Any) -> None:
        nonlocal percent
        percent = progress.percent

    image.set_progress(True)
    image.signal_connect("eval", note)
    with ThreadPoolExecutor(1, "saving") as pool:
        saving = pool.submit(save)
        try:
            while not wait([saving], _GLANCE).done:
                look(percent)
        finally:
            image.set_kill(not saving.done())
    saving.result()
