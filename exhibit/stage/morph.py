"""A fade in which one face's features move to the other's, so that nothing is seen double.

Warping costs several times what blending does. So only a few keyframes a second are warped, each a
strip at a time while the one before is showing, and the frames between them are blends.
"""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from exhibit.combine.facespace.flow import eased, flow_of, inverted, node_pixels, within_frame
from exhibit.core.draw import remapped
from exhibit.core.geometry import Array
from exhibit.core.picture import Picture
from exhibit.core.pixels import size_of
from exhibit.core.placement import Spline
from exhibit.stage.blending import blend, in_bands

_NODES = 96
_KEY_STEP = 1.5  # pixels that a feature may move between keyframes without doubling
_KEY_RATE = 6  # keyframes a second, at most
_STRIP = 32  # rows, so that the work stays in the processor's cache
_ROUNDS = 8  # of inverting; what error is left only shifts a smooth flow


@dataclass(frozen=True, eq=False)
class Form:
    """The shape of a picture."""

    reference: Array
    """The landmarks that its series is bent to."""
    flow: Array
    """From those to its own."""

    @classmethod
    def of(cls, picture: Picture) -> "Form | None":
        if not isinstance(bend := picture.bend, Spline):
            return None
        back = within_frame(flow_of(bend, picture.aspect, _NODES))
        return cls(bend.origins, inverted(eased(back)))

    def is_like(self, other: "Form") -> bool:
        return np.array_equal(self.reference, other.reference)

    def towards(self, other: "Form", part: float) -> "Form":
        return replace(self, flow=cv2.addWeighted(self.flow, 1 - part, other.flow, part, 0))

    def turned(self, degrees: int) -> "Form":
        """Clockwise, by whole quarters."""
        flow = self.flow
        for _ in range(degrees // 90):
            flow = np.rot90(flow, -1)[..., ::-1] * np.array([-1, 1], np.float32)
        return replace(self, flow=np.ascontiguousarray(flow))

    def mirrored(self) -> "Form":
        return replace(self, flow=self.flow[:, ::-1] * np.array([-1, 1], np.float32))


class Morph:
    def __init__(self, pictures: tuple[Array, Array], forms: tuple[Form, Form], seconds: float):
        """The pictures are of one size, and must stay as they are while it runs."""
        self._pictures, self._forms = pictures, forms
        self._size = size_of(pictures[0])
        self._moves = (forms[1].flow - forms[0].flow) * np.array(self._size, np.float32)
        furthest = float(np.linalg.norm(self._moves, axis=-1).max())
        self._last = max(1, math.ceil(min(furthest / _KEY_STEP, seconds * _KEY_RATE)))
        self._keys: dict[int, _Keyframe] = {}

    def form(self, mix: float) -> Form:
        return self._forms[0].towards(self._forms[1], mix)

    def draw(self, mix: float, into: Array) -> None:
        number = min(int(mix * self._last), self._last - 1)
        part = mix * self._last - number
        self._keys = {n: key for n, key in self._keys.items() if n >= number}
        # At the very start the next keyframe has no weight, so two frames can share its cost.
        before, after = self._key(number, 1), self._key(number + 1, 1 if part else 0.5)
        blend(before, after, part, into)
        if part:
            self._key(number + 2, part)

    def _key(self, number: int, share: float) -> Array:
        """A keyframe, with at least that share of its rows painted."""
        if not 0 < number < self._last:
            return self._pictures[number > 0]
        if number not in self._keys:
            mix, nodes = number / self._last, size_of(self._moves)
            back = inverted(self.form(mix).flow, _ROUNDS) * np.array(nodes, np.float32)
            moves = cv2.resize(remapped(self._moves, node_pixels(nodes) + back), self._size)
            self._keys[number] = _Keyframe(mix, moves, np.empty_like(self._pictures[0]))
        self._keys[number].paint(self._pictures, math.ceil(share * self._size[1]))
        return self._keys[number].pixels


@dataclass
class _Keyframe:
    mix: float
    moves: Array
    """For each pixel, how far its content moves in the whole morph."""
    pixels: Array
    painted: int = 0

    def paint(self, pictures: tuple[Array, Array], down_to: int) -> None:
        here = node_pixels(size_of(self.pixels))

        def band(rows: slice) -> None:
            for top in range(rows.start, rows.stop, _STRIP):
                strip = slice(top, min(top + _STRIP, rows.stop))
                first, second = (
                    remapped(picture, cv2.scaleAdd(self.moves[strip], way, here[strip]))
                    for picture, way in zip(pictures, (-self.mix, 1 - self.mix), strict=True)
                )
                cv2.addWeighted(first, 1 - self.mix, second, self.mix, 0, dst=self.pixels[strip])

        in_bands(band, range(self.painted, down_to), self.pixels)
        self.painted = max(self.painted, down_to)
