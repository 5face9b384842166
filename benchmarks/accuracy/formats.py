"""Whether every ordinary file loads and matches its reference, and none is used in part."""

import io
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pyvips
from PIL import Image, ImageCms, ImageOps

from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array
from exhibit.core.pixels import Raster, as_rgb, eight_bit
from exhibit.sources.formats import IMAGE_NAME, ImageFile, read_headers

SAME = 2  # mean 8-bit levels between two decoders of one file
CUTS = (0.25, 0.5, 0.9)


def rows(data: Path) -> Iterator[tuple[str, str, str]]:
    pillow_heif.register_heif_opener()
    folder = data / "formats"
    files = sorted(file for file in folder.rglob("*") if IMAGE_NAME.search(file.name))
    loaded = {file: pages for file in files if (pages := _pages(file))}
    yield "`formats`: files that load", "all", f"{len(loaded)} of {len(files)}"

    errors = [
        _error(raster, _reference(file, page))
        for file, pages in loaded.items()
        for page, raster in enumerate(pages)
    ]
    yield (
        f"`formats`: images within {SAME} levels of Pillow, Little CMS and OpenCV",
        "all",
        f"{sum(error <= SAME for error in errors)} of {len(errors)} (worst {max(errors):.1f})",
    )
    for name, what in [("exif-orientation", "upright one"), ("colour", "sRGB one")]:
        kin = [file for file in loaded if file.parent.name == name]
        truth = next((file for file in kin if file.stem.endswith("srgb")), kin[0])
        expected = _small(loaded[truth][0].pixels)
        worst = max(np.abs(_small(loaded[file][0].pixels) - expected).mean() for file in kin)
        yield f"`formats/{name}`: mean levels from the {what}, worst", "close", f"{worst:.1f}"
    yield _truncated(loaded)


def _pages(file: Path) -> list[Raster]:
    try:
        return [ImageFile(file, header).raster() for header in read_headers(file)]
    except Unusable:
        return []


def _reference(file: Path, page: int) -> Array:
    """Upright sRGB with alpha, from 0 to 255, by other decoders than the product's."""
    with Image.open(file) as image:
        image.seek(page)
        deep = cv2.imread(str(file), cv2.IMREAD_UNCHANGED) if image.mode.startswith("I") else None
        if deep is not None:  # Pillow clips 16-bit grey
            grey = deep if deep.ndim == 2 else deep[..., 0]
            hidden = grey == image.info.get("transparency")
            return np.dstack([grey / 257] * 3 + [255.0 * ~hidden])
        upright = ImageOps.exif_transpose(image)
    rgba = np.array(upright.convert("RGBA"), float)
    profile = upright.info.get("icc_profile")
    if upright.mode == "CMYK" or (profile and upright.mode in ("RGB", "RGBA")):
        rgba[..., :3] = ImageCms.profileToProfile(
            upright if upright.mode == "CMYK" else upright.convert("RGB"),
            io.BytesIO(profile or _usual_press()),
            ImageCms.createProfile("sRGB"),
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            "RGB",
            flags=ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    return rgba


def _usual_press() -> bytes:
    """The profile that libvips takes for CMYK that names none."""
    black = pyvips.Image.black(1, 1, bands=3).copy(interpretation="srgb")
    return black.icc_transform("cmyk", input_profile="srgb").get("icc-profile-data")


def _error(raster: Raster, reference: Array) -> float:
    """In coverage, or in the colour that shows, whichever is greater."""
    pixels = as_rgb(eight_bit(raster.pixels))
    if pixels.shape[:2] != reference.shape[:2]:
        return 255
    alpha = 255 if raster.alpha is None else raster.alpha
    colour = np.abs(pixels - reference[..., :3]) * reference[..., 3:] / 255
    return max(colour.mean(), np.abs(alpha - reference[..., 3]).mean())


def _small(pixels: Array) -> Array:
    return cv2.resize(as_rgb(pixels), (200, 200), interpolation=cv2.INTER_AREA).astype(float)


def _truncated(loaded: Mapping[Path, Sequence[Raster]]) -> tuple[str, str, str]:
    """A copy that lost only what follows its pixels is whole, and may load."""
    wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        for (file, whole), share in product(loaded.items(), CUTS):
            data, cut = file.read_bytes(), Path(scratch, file.name)
            cut.write_bytes(data[: int(len(data) * share)])
            if pages := _pages(cut):
                pairs = zip(pages, whole, strict=False)
                same = all(np.array_equal(one.pixels, other.pixels) for one, other in pairs)
                wrong += not same or len(pages) != len(whole)
    count = len(loaded) * len(CUTS)
    return "`formats`: truncated copies that load in part", "none", f"{wrong} of {count}"
