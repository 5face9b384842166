"""Layouts: each joins several pictures into one."""

from exhibit.core.options import Family
from exhibit.finish.layouts.grid import Grid
from exhibit.finish.layouts.layout import Layout
from exhibit.finish.layouts.row import Row

__all__ = ["LAYOUTS", "Grid", "Layout", "Row"]

LAYOUTS = Family[Layout](__name__, "row", "grid", "tree", "map")
