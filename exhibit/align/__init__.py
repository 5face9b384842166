"""Aligners: each puts the images of a series onto one canvas."""

from exhibit.align.aligner import Aligner
from exhibit.align.fit import Fit
from exhibit.align.page import Page

ALIGNERS: list[type[Aligner]] = [Fit, Page]
