"""Tells the player's own studio from every other."""

from exhibit.store.data import DataFolder


class WallData(DataFolder):
    """The data folder as the player opens it, whose groups alone advance visitor by visitor."""
