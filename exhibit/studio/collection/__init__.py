"""From a catalogue to sums: aligning, grouping and summing, kept up to date as files change."""

from exhibit.studio.collection.collection import Collection

__all__ = ["Collection"]
