"""Real collections, and short ways to open and align them."""

import os
from pathlib import Path

import numpy as np
import pytest

from exhibit.align.aligner import Hints
from exhibit.core.draw import draw
from exhibit.core.geometry import Region
from exhibit.core.pixels import as_rgb, eight_bit
from exhibit.sources.formats import ImageFile, read_headers

DATA = Path(os.environ.get("EXHIBIT_DATA", Path(__file__).parents[2] / "shared" / "data"))

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="EXHIBIT_DATA names no collections")


def opened(path, page=0):
    return ImageFile(path, read_headers(path)[page])


def aligned(aligner, sources, aspect=None):
    """The reference, and a placement for the first thing found in each source."""
    found = [aligner.locate(source, Hints())[0] for source in sources]
    reference = aligner.reference(found[: aligner.sample_size], aspect)
    return reference, [aligner.place(each, reference) for each in found]


def plain_mean(sources, placements, size):
    """The coverage-weighted mean in plain NumPy, from 0 to 255."""
    total, weights = 0, 0
    for source, placement in zip(sources, placements, strict=True):
        layer = draw(source, placement, Region.whole(size))
        weight = np.ones((1, 1, 1)) if layer.weight is None else layer.weight[..., None] / 255
        total, weights = total + as_rgb(eight_bit(layer.pixels)) * weight, weights + weight
    return total / np.maximum(weights, 1e-9)
