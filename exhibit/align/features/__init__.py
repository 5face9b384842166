"""Matches views of one place to each other."""

from exhibit.align.features.aligner import Features

__all__ = ["Features"]
