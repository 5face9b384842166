from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from exhibit.combine.groupings.tour import Tour, short_path
from exhibit.combine.groupings.tree import Tree, grown
from tests.combine.layered import composites, flats, folder_of, names, scenes
from tests.support import DATA, needs_data


def grouped(tmp_path, levels, by):
    """The grey levels in each group, whose picture must be their mean."""
    groups = {}
    for each in composites(folder_of(flats(levels), tmp_path), by=by):
        groups[each.group] = [levels[int(name)] for name in names(each)]
        assert np.allclose(each.draw().colour * 255, np.mean(groups[each.group]), atol=0.01)
    return groups


def test_a_tree_worked_by_hand(tmp_path):
    # 10 and 14 are closest, which leaves 0 to pair with 30. The pairs then lie at 12, 15, 105, 205.
    groups = grouped(tmp_path, [0, 10, 14, 30, 100, 110, 199, 211], {"tree": 2})
    assert list(groups.items()) == [
        ("1", [0, 10, 14, 30, 100, 110, 199, 211]),
        ("1.1", [0, 10, 14, 30]),
        ("1.2", [100, 110, 199, 211]),
        ("1.1.1", [10, 14]),
        ("1.1.2", [0, 30]),
        ("1.2.1", [100, 110]),
        ("1.2.2", [199, 211]),
    ]


@pytest.mark.parametrize("count", [1, 2, 3, 5, 17, 33, 100])
def test_any_count_makes_a_balanced_tree(count):
    points = np.random.default_rng(count).random(count)

    def height(node):
        return 1 + max(map(height, node.children)) if node.children else 0

    root = grown(np.abs(points[:, None] - points))
    assert sorted(root.places) == list(range(count))
    assert height(root) == np.ceil(np.log2(count))
    assert all(len(child.places) >= count / 5 for child in root.children)


def test_members_beyond_the_sample_join_those_like_them(tmp_path, monkeypatch):
    monkeypatch.setattr(Tree, "sample_size", 8)
    monkeypatch.setattr(Tour, "sample_size", 8)
    monkeypatch.setattr("exhibit.combine.distances._FINE_UP_TO", 4)
    levels = list(range(0, 240, 8))
    tree = grouped(tmp_path, levels, {"tree": 1})
    assert sorted(tree["1.1"] + tree["1.2"]) == levels
    tour = [
        level
        for (level,) in grouped(tmp_path, levels, {"tour": {"steps": 30, "window": 1}}).values()
    ]
    assert sorted(tour) == levels and np.corrcoef(tour, levels)[0, 1] > 0.9


def test_a_tour_drifts_from_dark_to_light(tmp_path):
    groups = grouped(tmp_path, [90, 10, 200, 40, 160, 120], "tour")
    assert list(groups.values()) == [[10, 40, 90], [40, 90, 120], [90, 120, 160], [120, 160, 200]]


@pytest.mark.parametrize("seed", range(5))
def test_the_path_is_nearly_the_shortest(seed):
    points = np.random.default_rng(seed).random((7, 2))
    table = np.linalg.norm(points[:, None] - points, axis=2)
    every, path = np.array(list(permutations(range(7)))), short_path(table)
    assert sorted(path) == list(range(7))
    assert table[path[:-1], path[1:]].sum() < 1.1 * table[every[:, :-1], every[:, 1:]].sum(1).min()


def test_a_buildup_doubles_up_to_all(tmp_path):
    levels = list(range(0, 110, 10))
    groups = grouped(tmp_path, levels, "buildup")
    assert list(groups) == ["1", "2", "4", "8", "11"]
    assert all(group == groups["11"][: int(name)] for name, group in groups.items())
    assert grouped(tmp_path, levels, {"buildup": "in-order"})["2"] == [0, 10]


def test_groups_given_one_name_hold_each_image_once(tmp_path):
    by = {"buildup": {"take": "in_order", "names": {1: "few", 2: "few"}, "sample": 2}}
    assert sorted(grouped(tmp_path, [0, 10, 20], by)["few"]) == [0, 10]
    assert "few" not in grouped(
        tmp_path, [0, 10, 20], {"buildup": by["buildup"] | {"min_count": 3}}
    )


def test_clusters_are_numbered_from_the_largest(tmp_path):
    groups = grouped(tmp_path, [10, 12, 120, 122, 124, 250], {"clusters": 3})
    assert groups == {"1": [120, 122, 124], "2": [10, 12], "3": [250]}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"1900": 1, "1950": 3, "2000": 2}),
        ({"min_count": 2, "order": "reverse"}, {"2000": 2, "1950": 3}),
        ({"order": "count", "sample": 2}, {"1950": 2, "2000": 2, "1900": 1}),
        ({"order": [2000], "names": {1900: "old", 1950: "old"}}, {"2000": 2, "old": 4}),
        ({"bins": [1900, 1960, 2000]}, {"1900 to 1960": 4, "1960 to 2000": 2}),
    ],
)
def test_groups_by_a_field(tmp_path, options, expected):
    years, table = [1950, 2000, 1950, 1900, "", 2000, 1950], tmp_path / "table.csv"
    table.write_text("file,built\n" + "".join(f"{n:04}.png,{y}\n" for n, y in enumerate(years)))
    folder, by = folder_of(scenes(7), tmp_path / "images"), {"field": {"name": "built"} | options}
    found = composites(folder, None, {"metadata": table}, by=by)
    assert [(each.group, each.count) for each in found] == list(expected.items())


@needs_data
def test_the_top_split_of_a_forest_parts_leaf_from_bare():
    _, *halves = composites(DATA / "webcam-forest-year", (96, 96), by={"tree": 1})
    bare, leaf = ({int(name.split("_")[2]) for name in names(half)} for half in halves)
    assert bare <= {11, 12, 1, 2, 3, 4} and leaf >= {5, 6, 7, 8, 9, 10}
    assert not leaf & {1, 2}


@needs_data
def test_shape_tells_kinds_of_object_apart():
    by = {"clusters": {"count": 3, "likeness": "shape"}}
    groups = [each.origins[0][1] for each in composites(DATA / "objects-caltech", (96, 96), by=by)]
    kinds = [Counter(member.item.path.parent for member in group.members) for group in groups]
    assert sum(max(each.values()) for each in kinds) >= 0.9 * sum(each.total() for each in kinds)


@needs_data
def test_coasts_have_a_cluster_of_sunsets():
    found = composites(DATA / "scenes8" / "coast", (64, 64), by="clusters")
    skies = [each.draw().colour[:24].mean(axis=(0, 1)) for each in found]
    warmth = [red - blue for red, _, blue in skies]
    assert max(warmth) > 0.1 and np.median(warmth) < 0
