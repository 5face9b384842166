"""The workers that do a studio's work, here or on a cluster, and the room that they work in."""

from exhibit.studio.workshop.workshop import Guard, Progress, Workshop

__all__ = ["Guard", "Progress", "Workshop"]
