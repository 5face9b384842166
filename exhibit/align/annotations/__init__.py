"""Reads the boxes and points that come with a collection."""
