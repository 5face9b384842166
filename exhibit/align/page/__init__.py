"""Pages of books and scores, scanned or photographed."""

from exhibit.align.page.aligner import Page

__all__ = ["Page"]
