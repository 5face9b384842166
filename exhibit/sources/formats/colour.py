"""Brings decoded pixels into the pixel convention: sRGB, with transparency as coverage."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import Raster, as_grey, eight_bit, to_linear
from exhibit.sources.formats import cicp
from exhibit.sources.formats.primaries import remixed

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

CodePoints = tuple[int, int]
"""The primaries and transfer curve, as ITU-T H.273 numbers them."""

_GAMMAS = (563 / 256, 1.8)  # Adobe RGB's and ProPhoto's. Display P3 has sRGB's curve
_SAME_COLOUR = 1  # the 8-bit levels by which the makers' sRGB profiles differ


@lru_cache(maxsize=32)
def foreign(profile: bytes | None) -> bytes | None:
    """The profile if it changes any colour, else None. A broken profile is ignored."""
    if not profile or profile[16:20] != b"RGB ":
        return profile or None
    chart = _chart()
    return profile if cv2.absdiff(to_srgb(chart, profile), chart).max() > _SAME_COLOUR else None


def _chart() -> Array:
    levels = np.linspace(0, 255, 16).astype(np.uint8)
    return np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(64, 64, 3)


def to_srgb(pixels: Array, profile: bytes | None) -> Array:
    space = b"GRAY" if pixels.ndim == 2 else b"RGB "
    if not profile or profile[16:20] != space or not (transform := _transform(profile)):
        return pixels
    if pixels.dtype == np.uint16:
        return _deep_to_srgb(pixels, profile)
    if pixels.ndim == 2:
        return cv2.LUT(pixels, as_grey(_applied(transform, np.arange(256, dtype=np.uint8)[None])))
    if shortcut := _curve_and_mixing(profile, transform):
        return remixed(pixels, *shortcut)
    return _applied(transform, pixels)


def _applied(transform: "ImageCmsTransform", pixels: Array) -> Array:
    from PIL import Image

    return np.asarray(transform.apply(Image.fromarray(pixels)))


@lru_cache(maxsize=32)
def _curve_and_mixing(profile: bytes, transform: "ImageCmsTransform") -> tuple[Array, Array] | None:
    """The same conversion in a form that is several times quicker, if a chart comes out alike."""
    from PIL import ImageCms

    def primaries(described: Any) -> Array:
        colorants = described.red_colorant, described.green_colorant, described.blue_colorant
        return np.transpose([xyz for xyz, _ in colorants])

    own = ImageCms.getOpenProfile(io.BytesIO(profile)).profile
    if not own.is_matrix_shaper:
        return None
    mixing = np.linalg.solve(primaries(ImageCms.createProfile("sRGB")), primaries(own))
    chart, levels = _chart(), np.arange(256) / 255
    expected = _applied(transform, chart)
    for curve in (to_linear(levels), *(levels**gamma for gamma in _GAMMAS)):
        if cv2.absdiff(remixed(chart, curve, mixing), expected).max() <= _SAME_COLOUR:
            return curve, mixing
    return None


@lru_cache(maxsize=32)
def _transform(profile: bytes) -> "ImageCmsTransform | None":
    """Built once for each profile, where libvips would build it again for every image."""
    from PIL import ImageCms

    mode = "L" if profile[16:20] == b"GRAY" else "RGB"
    try:
        return ImageCms.buildTransform(
            io.BytesIO(profile),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            flags=ImageCms.Flags.NOCACHE | ImageCms.Flags.BLACKPOINTCOMPENSATION,  # thread-safe
        )
    except ImageCms.PyCMSError:
        return None


def _deep_to_srgb(pixels: Array, profile: bytes) -> Array:
    """Pillow has no 16-bit colour, so libvips converts these."""
    import pyvips

    kind = "grey16" if pixels.ndim == 2 else "rgb16"
    image = pyvips.Image.new_from_array(pixels, interpretation=kind).copy()
    image.set_type(pyvips.GValue.blob_type, "icc-profile-data", profile)
    converted = image.icc_transform(
        "srgb", embedded=True, depth=16, black_point_compensation=True
    ).numpy()
    converted = converted.reshape(*pixels.shape[:2], 3)
    return as_grey(converted) if pixels.ndim == 2 else converted


def conventional(
    bands: Array, profile: bytes | None, code_points: CodePoints | None = None
) -> Raster:
    """From grey or RGB bands, with or without alpha after them."""
    pixels, alpha = bands, None
    if bands.ndim == 3 and bands.shape[2] != 3:
        colours = 1 if bands.shape[2] == 2 else 3
        pixels = np.ascontiguousarray(bands[..., 0] if colours == 1 else bands[..., :3])
        alpha = eight_bit(np.ascontiguousarray(bands[..., colours]))
    pixels = cicp.to_srgb(pixels, *code_points) if code_points else to_srgb(pixels, profile)
    if alpha is None or alpha.min() == 255:
        return Raster(pixels)
    return Raster(_bled(pixels, alpha), alpha)


def _bled(pixels: Array, alpha: Array) -> Array:
    """Replaces the colour hidden under transparency with that of the nearest visible pixel.

    Otherwise resampling would smear the hidden colour into the edge, as a fringe.
    """
    hidden = alpha == 0
    if hidden.all() or not hidden.any():
        return pixels
    _, nearest = cv2.distanceTransformWithLabels(
        hidden.view(np.uint8), cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return pixels[~hidden][nearest - 1]
