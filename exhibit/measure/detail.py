"""How much fine detail an image has, band by band and place by place."""

import cv2
import numpy as np

from exhibit.core.draw import Layer
from exhibit.core.pixels import as_grey, size_of
from exhibit.core.units import fitted

MAP_SIDE = 96
BANDS = 3


def detail(layer: Layer) -> Layer:
    """A small `uint16` map, with a channel for each octave of lightness, the finest first."""
    grey = as_grey(layer.pixels).astype(np.float32) / np.iinfo(layer.pixels.dtype).max
    size = fitted(grey.shape[1] / grey.shape[0], (MAP_SIDE, MAP_SIDE))
    maps = []
    for _ in range(BANDS):
        coarser = cv2.pyrDown(grey)
        band = cv2.absdiff(grey, cv2.pyrUp(coarser, dstsize=size_of(grey)))
        maps.append(cv2.resize(band, size, interpolation=cv2.INTER_AREA))
        grey = coarser
    weight = layer.weight
    if weight is not None:
        weight = cv2.resize(weight, size, interpolation=cv2.INTER_AREA)
    return Layer(np.rint(np.dstack(maps) * 65535).astype(np.uint16), weight)
