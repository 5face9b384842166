"""Groupings: each divides a work's members into the groups that become its pictures."""

from exhibit.combine.groupings.grouping import Grouping
from exhibit.core.options import Family

GROUPINGS = Family[Grouping](__name__, "field", "clusters", "tree", "tour", "buildup")
