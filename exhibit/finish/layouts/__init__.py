"""Layouts: each joins several pictures into one."""

from exhibit.core.options import Family
from exhibit.finish.layouts.layout import Layout

LAYOUTS = Family[Layout](__name__, "row", "grid", "tree", "map")
