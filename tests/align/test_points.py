import numpy as np
import pytest
from scipy.spatial import procrustes

from exhibit.align.aligner import Hints
from exhibit.align.points import Points
from exhibit.core.errors import Mistake, Unusable
from exhibit.core.geometry import moved, rotation, scale, shift
from exhibit.core.pixels import Loaded
from tests.support import DATA, needs_data, opened

SOURCE = Loaded(np.zeros((200, 200), np.uint8))
KITE = np.array([[100.0, 40], [140, 90], [105, 160], [60, 80], [95, 95]])


def run(aligner, shapes, aspect=None):
    found = [aligner.locate(SOURCE, Hints(points=shape))[0] for shape in shapes]
    reference = aligner.reference(found, aspect)
    return reference, [aligner.place(each, reference) for each in found]


def scatter(warp, shapes):
    placements = run(Points(warp=warp), shapes, 1.5)[1]
    return np.std([p.carry(s) for p, s in zip(placements, shapes, strict=True)], axis=0).max()


def test_each_warp_removes_its_own_kind_of_difference():
    turned = moved(shift(30, -20) @ rotation(25) @ scale(0.7), KITE)
    stretched = moved(scale(1.2, 0.9), KITE)
    bent = KITE + np.random.default_rng(0).normal(0, 4, KITE.shape)
    assert scatter("rigid", [KITE, turned]) < 1e-9
    assert scatter("affine", [KITE, stretched]) < 1e-9 < 0.005 < scatter("rigid", [KITE, stretched])
    assert scatter("smooth", [KITE, bent]) < 5e-4 < 0.005 < scatter("affine", [KITE, bent])


def test_the_reference_is_the_mean_shape_and_stands_as_the_shapes_do():
    wobble = np.random.default_rng(0).normal(0, 2, KITE.shape)
    shapes = [moved(rotation(8 * side), KITE + side * wobble) for side in (1, -1)]
    points = run(Points(), shapes)[0].points
    assert procrustes(points, KITE)[2] < 1e-4
    assert points == pytest.approx(KITE / 200, abs=0.01)


def test_margin_frames_the_points():
    (placement,) = run(Points(margin=0.2), [KITE], 1)[1]
    landed = moved(placement.matrix, KITE)
    assert (landed[:, 1].min(), landed[:, 1].max()) == pytest.approx((0.2, 0.8))


@pytest.mark.parametrize("warp", ["rigid", "affine", "smooth"])
def test_two_points_give_a_rigid_fit(warp):
    assert scatter(warp, [KITE[:2], KITE[2:4][::-1]]) < 1e-9


@pytest.mark.parametrize(
    ("odd", "reason"),
    [
        (moved(shift(200, 0) @ scale(-1, 1), KITE), "mirror image"),
        (KITE[:4], "has 4 points, where the others have 5"),
        (KITE / 200, "in pixels"),
        (KITE + 900, "outside"),
    ],
)
def test_points_that_cannot_be_used(odd, reason):
    with pytest.raises(Unusable, match=reason):
        run(Points(warp="affine"), [KITE, KITE, KITE, odd])


def read(folder, name, text):
    (folder / name).write_text(text)
    aligner = Points(points=name if name.endswith(".csv") else None)
    return aligner.marks([folder / "a.jpg"], folder)[folder / "a.jpg"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.csv", "file,x1,y1,x2,y2,index\na.jpg,1,2,30,40,"),
        ("p.csv", "file,Eye X,Eye Y,tail_x,tail_y\na.jpg,1,2,30,40"),
        ("p.csv", "file,x,y\na.jpg,1,2\na.jpg,30,40"),
        ("p.csv", "file,point,x,y\na.jpg,10,30,40\na.jpg,2,1,2"),
        ("a.tem", "2\n1\t2\n30\t40\n1\n0\n2\n0 1"),
        ("a.pts", "version: 1\nn_points:  2\n{\n2 3\n31 41\n}"),
    ],
)
def test_every_layout_reads_alike(tmp_path, name, text):
    assert read(tmp_path, name, text) == [[1, 2], [30, 40]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.csv", "file,x1,y1,x2\na,1,2,3", "no 'y2'"),
        ("p.csv", "file,x1,y1\na,1,2\na,3,4", "p.csv:3: line 2"),
        ("p.csv", "file,point,x,y\na,1,1,2\na,1,3,4", "p.csv:3: each point"),
        ("a.tem", "3\n1 2\n3 4", "a.tem:3: ends after 2 of 3"),
        ("a.tem", "2\n1 2\n3 x", "a.tem:3: 'x'"),
        ("a.pts", "1 2\n3 4", "a.pts:1: expected the number"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, name, text, message):
    with pytest.raises(Mistake, match=message):
        read(tmp_path, name, text)


def test_a_missing_point_sets_the_image_aside(tmp_path):
    marks = read(tmp_path, "p.csv", "file,x1,y1,x2,y2,x3,y3\na,1,2,,,30,40")
    with pytest.raises(Unusable, match="point 2 of 3 is missing"):
        Points().locate(SOURCE, Hints(marks=marks))


@needs_data
def test_real_templates_bring_the_pupils_together():
    files = sorted((DATA / "london" / "neutral_front").glob("*.jpg"))[:8]
    aligner = Points(warp="smooth")
    marks = aligner.marks(files, DATA)
    found = [aligner.locate(opened(file), Hints(marks=marks[file]))[0] for file in files]
    reference = aligner.reference(found, None)
    pupils = [aligner.place(each, reference).carry(each.points[:2]) for each in found]
    assert np.std(pupils, axis=0).max() < 0.001
