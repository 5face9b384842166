"""Groupings: each divides a work's members into the groups that become its pictures."""

from exhibit.combine.groupings.buildup import Buildup
from exhibit.combine.groupings.clusters import Clusters
from exhibit.combine.groupings.field import ByField
from exhibit.combine.groupings.grouping import Grouping
from exhibit.combine.groupings.tour import Tour
from exhibit.combine.groupings.tree import Tree

GROUPINGS: list[type[Grouping]] = [ByField, Clusters, Tree, Tour, Buildup]
