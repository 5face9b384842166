"""Groupings: each divides a work's members into the groups that become its pictures."""

from exhibit.combine.groupings.clusters import Clusters
from exhibit.combine.groupings.field import ByField
from exhibit.combine.groupings.grouping import Grouping

GROUPINGS: list[type[Grouping]] = [ByField, Clusters]
