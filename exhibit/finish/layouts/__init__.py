"""Layouts: each joins several pictures into one."""

from exhibit.finish.layouts.grid import Grid, Row
from exhibit.finish.layouts.layout import Layout
from exhibit.finish.layouts.map import Map
from exhibit.finish.layouts.tree import Tree

LAYOUTS: list[type[Layout]] = [Row, Grid, Tree, Map]
