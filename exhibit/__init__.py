"""Aligns a collection of images and layers it into one picture, as stills or a live exhibit."""

import lazy_loader

# The API is listed in __init__.pyi. It loads lazily, so that every process starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
