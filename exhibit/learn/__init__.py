"""Learns labels from scene statistics: a category, a number, or the context of an object."""
