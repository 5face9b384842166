"""Aligners: each puts the images of a series onto one canvas."""

from exhibit.align.aligner import Aligner
from exhibit.align.box import Box
from exhibit.align.congeal import Congeal
from exhibit.align.face import Face
from exhibit.align.features import Features
from exhibit.align.fit import Fit
from exhibit.align.page import Page
from exhibit.align.pair import Pair
from exhibit.align.points import Points

ALIGNERS: list[type[Aligner]] = [Fit, Face, Pair, Page, Features, Box, Points, Congeal]
