"""How objects are found: from annotation files, or from their likeness to each other."""
