"""How much fine detail an image has, octave by octave and place by place."""

import cv2
import numpy as np

from exhibit.core import octaves
from exhibit.core.draw import Layer
from exhibit.core.pixels import size_of


def detail(layer: Layer) -> Layer:
    """A small `uint16` map for each of `OCTAVES`, one below another. The layer is a whole canvas.

    It holds the square root of the strength, so that a hard edge in a few images counts for
    little in the mean. An octave too fine for the canvas is 0.
    """
    canvas = size_of(layer.pixels)
    aspect, finest = canvas[0] / canvas[1], octaves.finest_octave(max(canvas))
    lightness = octaves.lightness_at(layer.pixels, octaves.octave_size(aspect, finest))
    size = octaves.map_size(aspect)
    maps = dict.fromkeys(octaves.OCTAVES, np.zeros(size[::-1], np.float32))
    maps |= {side: octaves.strength(band, size) for side, band in octaves.split(lightness, finest)}
    weight = layer.weight
    if weight is not None:
        weight = np.tile(cv2.resize(weight, size), (len(maps), 1))
    return Layer(np.rint(np.sqrt(np.vstack([*maps.values()])) * 65535).astype(np.uint16), weight)
