"""Saves pixels in a file's format, with their resolution, colour profile and mark."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyvips

from exhibit.core.errors import ExhibitError
from exhibit.output.pdf import write_pdf
from exhibit.store.files import replacing

_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"compression": 2, "filter": "up"},  # dither leaves little for a higher effort to gain
    "jpg": {"Q": 95, "subsample_mode": "off"},
    "pdf": {"Q": 98, "subsample_mode": "off"},
    "tif": {},  # every print shop opens it, and deflating 16 bits would take longer than drawing
    "webp": {"Q": 95, "effort": 2},
}
_LARGEST_PLAIN_TIFF = 4_200_000_000  # bytes of pixels, leaving room for the tags below 2**32


@dataclass(frozen=True)
class Encoding:
    format: str
    dpi: float
    xmp: bytes
    profile: Path | None = None
    """To convert to. None is sRGB."""
    intent: str = "relative"

    def save(self, image: pyvips.Image, file: Path, draft: Path) -> None:
        """Writes `draft`, which is to become `file`."""
        try:
            image = self._described(image)
            if self.format != "pdf":
                self._write(image, draft, self.format)
                return
            with replacing(draft) as pdf:
                self._write(image, draft, "jpg")
                header = pyvips.Image.jpegload_source(_source(draft), access="sequential")
                write_pdf(pdf, draft, header, self.dpi, self.xmp)
                del header  # Windows cannot replace a file that is open
        except pyvips.Error as error:
            cause = (error.detail or error.message).strip().splitlines()[0].rpartition(": ")[2]
            cause += ". Is the disk full?" if "write" in cause.lower() else ""
            raise ExhibitError(f"cannot write {file}: {cause}") from None

    def _described(self, image: pyvips.Image) -> pyvips.Image:
        is_deep = image.format == "ushort"
        image = image.copy(interpretation="rgb16" if is_deep else "srgb")
        if self.profile:
            image = image.icc_transform(
                os.fsencode(self.profile),
                input_profile="srgb",
                intent=self.intent,
                black_point_compensation=True,
                depth=16 if is_deep else 8,
            )
        image = image.copy(xres=self.dpi / 25.4, yres=self.dpi / 25.4)
        image.set_type(pyvips.GValue.gstr_type, "resolution-unit", "in")
        image.set_type(pyvips.GValue.blob_type, "xmp-data", self.xmp)
        return image

    def _write(self, image: pyvips.Image, file: Path, format: str) -> None:
        options = _OPTIONS[self.format] | ({} if self.profile else {"profile": "srgb"})
        if format == "tif":
            options["bigtiff"] = 2 * image.width * image.height * image.bands > _LARGEST_PLAIN_TIFF
        image.write_to_target(pyvips.Target.new_to_file(os.fsencode(file)), f".{format}", **options)


def _source(file: Path) -> pyvips.Source:
    return pyvips.Source.new_from_file(os.fsencode(file))
