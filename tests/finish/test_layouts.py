from itertools import combinations

import cv2
import numpy as np
import pytest

import exhibit
from exhibit.core.geometry import Region
from exhibit.core.picture import Plate
from exhibit.core.units import fitted
from exhibit.finish.layouts.grid import Grid
from exhibit.finish.layouts.layout import Cell
from exhibit.finish.layouts.mount import Mount
from exhibit.finish.layouts.row import Row
from exhibit.finish.layouts.tree import Tree
from exhibit.finish.lettering import Lettering

ON_BLACK = Lettering((0, 0, 0))
BARE_ROW = {"row": {"gap": 0, "margin": 0, "labels": "no"}}


def cells(count, aspect=0.8):
    return [Cell(str(number), aspect) for number in range(count)]


@pytest.mark.parametrize(("count", "columns"), [(1, 1), (2, 2), (6, 3), (8, 4), (24, 6)])
def test_a_grid_fills_its_rows(count, columns):
    assert sum(box.top == 0 for box in Grid().places(cells(count), 0)) == columns


def test_gaps_and_margins_are_fractions_of_a_pictures_height():
    plan = Row(gap=0.1, margin=0.5).plan(cells(3), ON_BLACK)
    assert plan.aspect == pytest.approx((3 * 0.8 + 2 * 0.1 + 1) / 2)


def test_an_uneven_tree_hangs_each_parent_over_its_children():
    names = ["1", "1.1", "1.2", "1.1.1", "1.1.2", "1.1.1.1", "1.1.1.2"]
    boxes = dict(zip(names, Tree().places([Cell(name, 1.5) for name in names], 0), strict=True))
    for parent in ("1", "1.1", "1.1.1"):
        first, second = boxes[f"{parent}.1"], boxes[f"{parent}.2"]
        assert first.middle < boxes[parent].middle < second.middle
        assert boxes[parent].bottom < first.top == second.top
    for a, b in combinations(boxes.values(), 2):
        assert a.top != b.top or abs(a.middle - b.middle) > a.width


def test_labels_are_set_at_the_size_of_the_print():
    plan = Row().plan([Cell("", 1, "HILL")], ON_BLACK)
    mount = Mount(plan, [Plate(np.zeros((1, 1), np.float32))], ON_BLACK)
    canvas = fitted(plan.aspect, (12_000, 12_000))
    foot = mount.draw(Region(canvas, canvas[0] // 2 - 500, 10_500, 1000, 1000)).colour[..., 0]
    assert (foot == foot.max()).sum() > 0.8 * (foot > 0).sum() > 10_000


def test_a_no_break_space_holds():
    assert ON_BLACK.wrapped("kept 15\xa0min", 4) == "kept\n15\xa0min"


@pytest.fixture
def studio_of(tmp_path):
    for folder, levels in {"dark": (40, 60), "light": (140, 160), "middle": (100,)}.items():
        (tmp_path / folder).mkdir()
        for level in levels:
            cv2.imwrite(str(tmp_path / folder / f"{level}.png"), np.full((20, 20), level, np.uint8))

    def studio(works, chosen=()):
        show = exhibit.make_show({"series": {"all": str(tmp_path)}, "works": works})
        return exhibit.Studio(show, (60, 20), works=chosen)

    return studio


def test_a_layout_is_one_subject_on_one_tone_scale(studio_of):
    work = {"by": "folder", "finish": "levels", "layout": BARE_ROW, "caption": "{count}"}
    with studio_of({"row": work}) as studio:
        (composite,) = studio.composites()
        assert [subject.group for subject in studio.subjects("row")] == [""]
    assert composite.caption == "5"
    np.testing.assert_allclose(composite.draw().colour[10, 10::20, 0], [0, 1, 0.5], atol=1e-3)


def test_panels_share_a_scale_and_count_each_image_once(studio_of):
    works = {name: {"where": {"folder": name}, "finish": "levels"} for name in ("dark", "light")}
    works["everything"] = {"finish": "levels"}
    works["triptych"] = {"panels": ["light", "everything", "dark"], "layout": BARE_ROW}
    with studio_of(works, ["triptych"]) as studio:
        (composite,) = studio.composites()
        assert studio.series_of("triptych") == ["all"]
    assert composite.count == 5
    np.testing.assert_allclose(composite.draw().colour[10, 10::20, 0], [1, 0.5, 0], atol=1e-3)


@pytest.mark.parametrize(
    ("work", "message"),
    [
        ({"panels": ["plian"]}, "Did you mean 'plain'"),
        ({"panels": ["wrong"]}, "panels of its own"),
        ({"panels": ["plain"], "by": "year"}, "`by` belongs to each work"),
        ({"panels": ["plain"], "finish": "texture"}, "`texture` belongs to each work"),
        ({"layout": {"row": {"labels": "{cuont}"}}}, "Did you mean 'count'"),
    ],
)
def test_mistakes(studio_of, work, message):
    with pytest.raises(exhibit.Mistake, match=message):
        studio_of({"plain": {}, "wrong": work})
