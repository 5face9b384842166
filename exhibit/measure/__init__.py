"""Per-image descriptors, by which images are found to be alike."""
