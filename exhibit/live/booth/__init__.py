"""The booth: a process for each camera, which watches, takes the picture and stores it."""

from exhibit.live.booth.booth import run

__all__ = ["run"]
