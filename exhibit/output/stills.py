"""Writes pictures as image files."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from exhibit.core.errors import ExhibitError, Mistake, Unusable
from exhibit.core.geometry import Region
from exhibit.core.picture import dithered
from exhibit.core.table import folded, safe_name
from exhibit.sources.formats import read_headers
from exhibit.sources.formats.reader import XMP_NAMESPACE
from exhibit.store.files import replacing
from exhibit.studio.studio import Composite

FORMATS: dict[str, dict[str, Any]] = {
    "png": {"compression": 2, "filter": "up"},  # dither leaves little for a higher effort to gain
    "jpg": {"Q": 95, "subsample_mode": "off", "optimize_coding": True},
    "tif": {"compression": "deflate", "level": 1},
    "webp": {"Q": 95, "effort": 2},
}
_SPELLINGS = {"jpeg": "jpg", "tiff": "tif"}
_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    f'<rdf:Description xmlns:exhibit="{XMP_NAMESPACE}" exhibit:count="{{count}}"/>'
    "</rdf:RDF></x:xmpmeta>"
)


def format_of(extension: str) -> str:
    name = extension.lower().lstrip(".")
    if (kind := _SPELLINGS.get(name, name)) not in FORMATS:
        known = ", ".join(FORMATS)
        raise Mistake(f"cannot write '{name or 'no extension'}' as a picture. Use one of: {known}")
    return kind


def write_still(
    composite: Composite,
    file: Path,
    *,
    dpi: float = 300,
    background: tuple[float, float, float] = (0, 0, 0),
) -> None:
    """TIFF holds 16 bits. Where no image reaches, it is clear, or in a JPEG `background`."""
    import pyvips

    kind, patch = format_of(file.suffix), composite.draw()
    colour = patch.over(background) if kind == "jpg" else patch.colour
    if kind == "tif":
        pixels = cv2.addWeighted(colour, 65535, colour, 0, 0, dtype=cv2.CV_16U)
    else:
        pixels = dithered(colour, Region.whole(composite.size))
    if patch.coverage is not None and kind != "jpg":
        alpha = np.rint(patch.coverage * np.iinfo(pixels.dtype).max).astype(pixels.dtype)
        pixels = np.dstack([pixels, alpha])
    image = pyvips.Image.new_from_array(pixels).copy(
        interpretation="rgb16" if kind == "tif" else "srgb", xres=dpi / 25.4, yres=dpi / 25.4
    )
    image.set_type(pyvips.GValue.blob_type, "xmp-data", _XMP.format(count=composite.count).encode())
    with replacing(file) as draft:
        try:
            target = pyvips.Target.new_to_file(os.fsencode(draft))
            image.write_to_target(target, f".{kind}", profile="srgb", **FORMATS[kind])
        except pyvips.Error as error:
            cause = (error.detail or error.message).strip().splitlines()[0]
            raise ExhibitError(f"cannot write {file}: {cause}") from None


def is_composite(file: Path) -> bool:
    with suppress(Unusable, OSError):
        return read_headers(file)[0].composite
    return False


def check_not_a_source(file: Path, sources: Iterable[str]) -> None:
    if file.exists() and not is_composite(file):
        real = file.resolve()
        if any(Path(each).name == real.name and real.samefile(each) for each in sources):
            raise Mistake(f"{file} is one of the images to be layered. Choose another name")


class StillNames:
    """Names of the form `WORK-GROUP-LABEL` that are safe on every system, and never the same."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def next(self, composite: Composite) -> str:
        parts = (composite.work, composite.group, composite.label)
        safe = map(safe_name, parts)
        stem = "-".join(filter(None, safe)).encode()[:200].decode(errors="ignore") or "picture"
        name, copy = stem, 1
        while folded(name) in self._taken:
            copy += 1
            name = f"{stem}-{copy}"
        self._taken.add(folded(name))
        return name
