"""Aligns one kind of thing by the likeness of its pictures to each other."""

from exhibit.align.congeal.aligner import Congeal

__all__ = ["Congeal"]
