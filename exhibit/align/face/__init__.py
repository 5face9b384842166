"""Finds faces, and aligns portraits by them."""

from exhibit.align.face.aligner import Face

__all__ = ["Face"]
