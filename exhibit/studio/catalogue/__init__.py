"""From what a series names to its images: which there are, their fields, and how to open them."""

from exhibit.studio.catalogue.catalogue import HELD, LEFT_OUT, Catalogue

__all__ = ["HELD", "LEFT_OUT", "Catalogue"]
