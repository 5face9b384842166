"""What is on the wall at a given time. Nothing here opens a window or reads a clock."""
