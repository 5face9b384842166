"""Files that leave the studio."""
