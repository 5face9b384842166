"""Visitors' data, which cannot be made again: a SQLite register, and sealed files of arrays."""
