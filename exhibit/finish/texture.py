"""Texture restored to an average, after Tiddeman, Burt and Perrett (2001)."""

from collections.abc import Sequence

import cv2
import numpy as np
from pydantic import Field

from exhibit.core import octaves
from exhibit.core.geometry import Array
from exhibit.core.picture import Picture, Toned
from exhibit.core.pixels import as_grey, size_of
from exhibit.core.plane import Plane
from exhibit.finish.finish import Finish, Means, lightened

# How much of each octave's loss is made good. Coarse detail is form more than texture: at full
# strength it would mottle the skin and ring every outline.
_SHARE = {2048: 1.0, 1024: 1.0, 512: 1.0, 256: 0.6, 128: 0.15}
_COARSEST = min(_SHARE)
_OUTLINED = 0.95  # lost form over detail: hair has about half this, and a collar twice
_GREATEST_GAIN = 40  # what is left of 1,600 images' detail, as it falls with the root of the count
_FAINTEST = 0.3 / 255  # members no rougher than this hold only the rounding of their pixels
_REACH = 2  # no swing is added that is more than so many times the members' typical one
_RIDGE = 5  # cells of the map
_LEAST_GRAIN = 0.25  # the coherence at which traces are half combed; skin has less, hair more
_TAPER = np.hanning(11)[1:-1]
_STROKES = (_TAPER[None], _TAPER[:, None], np.diag(_TAPER[1:-1]), np.diag(_TAPER[1:-1])[::-1])


class Texture(Finish):
    """Restores the fine detail that averaging cancels, to the strength of a typical member."""

    keyword = "texture"
    shorthand = "strength"
    moments = ("detail",)

    strength: float = Field(
        1, ge=0, le=3, description="1 is as rough as a typical member. 0 changes nothing."
    )

    def apply(self, pictures: Sequence[Picture], means: Sequence[Means] = ()) -> list[Picture]:
        pairs = zip(pictures, means, strict=True)
        return [self._textured(picture, own["detail"]) for picture, own in pairs]

    def _textured(self, picture: Picture, detail: Array) -> Picture:
        typical = dict(zip(octaves.OCTAVES, np.split(detail**2, len(_SHARE)), strict=True))
        held = octaves.finest_octave(picture.side or max(typical))
        rough = (side for side in typical if side <= held and typical[side].max() > _FAINTEST)
        finest = next(rough, None)
        if not finest:
            return picture
        bands = dict(octaves.split(as_grey(picture.whole(finest).colour), finest))
        textured = _textured_share(typical, bands[_COARSEST])
        total, *finer = (
            _SHARE[side] * _lost(bands[side], typical[side], textured) for side in reversed(bands)
        )
        for lost in finer:
            total = lost + cv2.pyrUp(total, dstsize=size_of(lost))
        added = Plane(self.strength * total)
        return Toned(picture, lambda colour, region: lightened(colour, added.draw(region)), finest)


def _textured_share(typical: dict[int, Array], coarsest: Array) -> Array:
    """A map that falls to 0 where the members' detail is outlines that fell in different places.

    Raised, the ghosts of collars and shoulders would be hatching. Unlike a texture, an outline is
    stronger in each coarser octave, so the mean has then lost more form than there was detail.
    """
    form, detail = typical[_COARSEST], typical[2 * _COARSEST]
    lost = np.maximum(form - octaves.strength(coarsest, size_of(form)), 0)
    lost, detail = (cv2.GaussianBlur(each, (0, 0), 1.2) for each in (lost, detail))
    return 1 / (1 + (lost / (_OUTLINED * np.maximum(detail, _FAINTEST))) ** 6)


def _lost(band: Array, typical: Array, textured: Array) -> Array:
    """What a band lacks of the typical strength, made by raising the traces that it still holds."""
    # A soft outline leaks into every band as a broad swell, and raised it would be a halo.
    traces = _combed(band - cv2.GaussianBlur(band, (0, 0), 1.5))
    size = size_of(typical)
    typical, present, left = (
        cv2.GaussianBlur(each, (0, 0), 0.7)
        for each in (typical, octaves.strength(band, size), octaves.strength(traces, size))
    )
    lacking = textured * (np.sqrt(np.maximum(typical**2 - _FAINTEST**2, 0)) - present)
    gain = (lacking / (left + 1e-7)).clip(0, _GREATEST_GAIN)
    # An outline is a thin ridge in the map, and is held to the roughness on either side of it.
    around = cv2.morphologyEx(typical, cv2.MORPH_OPEN, np.ones((_RIDGE, _RIDGE), np.uint8))
    gain, reach = (cv2.resize(each, size_of(band)) for each in (gain, _REACH * around + 1e-7))
    return reach * np.tanh(gain * traces / reach)


def _combed(traces: Array) -> Array:
    """Smoothed along their own grain, where they have one, so that hair is strands and not felt."""
    across, down = (cv2.Scharr(traces, -1, *axis) for axis in ((1, 0), (0, 1)))
    cells = tuple(max(1, side // 4) for side in size_of(traces))
    xx, yy, xy = (
        cv2.GaussianBlur(cv2.resize(each, cells, interpolation=cv2.INTER_AREA), (0, 0), 2)
        for each in (across * across, down * down, across * down)
    )
    # The structure tensor's direction and coherence, as weights for four directions.
    straight, slanted = ((each / (xx + yy + 1e-12)) for each in (xx - yy, 2 * xy))
    weights = [np.maximum(each, 0) ** 2 for each in (-straight, straight, -slanted, slanted)]
    total = sum(weights) + _LEAST_GRAIN**2
    combed = traces.copy()
    for weight, stroke in zip(weights, _STROKES, strict=True):
        smoothed = cv2.filter2D(traces, -1, stroke / stroke.sum())
        combed += (smoothed - traces) * cv2.resize(weight / total, size_of(traces))
    return combed
