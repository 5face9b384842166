"""Where images come from: folders, files of every format, metadata and the sample sets."""
