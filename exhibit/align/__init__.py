"""Aligners: each puts the images of a series onto one canvas."""

from exhibit.align.aligner import Aligner
from exhibit.align.face import Face
from exhibit.align.fit import Fit
from exhibit.align.page import Page
from exhibit.align.pair import Pair

ALIGNERS: list[type[Aligner]] = [Fit, Face, Pair, Page]
