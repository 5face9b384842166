"""Aligners: each puts the images of a series onto one canvas."""

from exhibit.align.aligner import Aligner
from exhibit.core.options import Family

ALIGNERS = Family[Aligner](
    __name__, "fit", "face", "pair", "page", "features", "box", "points", "congeal"
)
