import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from exhibit.align.aligner import Hints
from exhibit.align.face import Face
from exhibit.align.face.aligner import Portrait
from exhibit.align.face.find import faces_in
from exhibit.align.face.landmarks import Landmarks, mean_face
from exhibit.core.errors import Unusable
from exhibit.core.geometry import corners, moved, resized, rotation, shift
from exhibit.core.pixels import Loaded, Turned, as_grey, as_rgb
from tests.support import DATA, aligned, needs_data, opened

LONDON = DATA / "london"
BLANK = Loaded(np.full((200, 160, 3), 128, np.uint8))


def london(index=0, halvings=2):
    """A portrait, and its authors' landmarks."""
    path = sorted((LONDON / "neutral_front").glob("*.jpg"))[index]
    raster = opened(path).halvings(halvings)
    marks = np.loadtxt(path.with_suffix(".tem"), skiprows=1, max_rows=189)
    return raster.pixels, moved(np.linalg.inv(raster.to_source), marks)


def congress(count):
    return [opened(path) for path in sorted((DATA / "congress").glob("*.jpg"))[:count]]


def first_in(folder):
    return opened(min((LONDON / folder).glob("*.jpg")))


def pupil_error(pixels, pupils):
    face = Face().locate(Loaded(pixels), Hints())[0].face
    return np.linalg.norm(face.eyes - pupils, axis=1).max() / np.linalg.norm(pupils[1] - pupils[0])


def by_hand(aligner, points, aspect=None):
    found = aligner.locate(BLANK, Hints(points=np.array(points)))
    reference = aligner.reference(found, aspect)
    return reference, aligner.place(found[0], reference)


def posed(axis=(0, 0, 0)):
    """The mean face, turned about an axis as long as the angle in degrees."""
    return mean_face() @ cv2.Rodrigues(np.radians(axis))[0].T * 50 + [200, 200, 0]


def least_stretch(bend):
    along = np.linspace(0, 1, 161)
    reached = np.stack(np.meshgrid(along, along), -1) + bend.offsets(along, along)
    return np.linalg.det(np.stack(np.gradient(reached, along, along, axis=(1, 0)), -1)).min()


@needs_data
@pytest.mark.parametrize("degrees", [0, 40, 90, 180, 250])
def test_finds_pupils_at_any_tilt(degrees):
    pixels, marks = london()
    turn = shift(168, 168) @ rotation(degrees) @ shift(-168, -168)
    assert pupil_error(cv2.warpAffine(pixels, turn[:2], (337, 337)), moved(turn, marks[:2])) < 0.04


@needs_data
@pytest.mark.parametrize(
    "spoil",
    [
        as_grey,
        lambda pixels: pixels // 8,
        lambda pixels: pixels.astype(np.uint16) * 257,
        lambda pixels: np.where(pixels.min(axis=2, keepdims=True) > 190, 255, pixels // 5),
    ],
    ids=["grey", "dark", "16-bit", "backlit"],
)
def test_finds_pupils_in_poor_pictures(spoil):
    pixels, marks = london(3)
    assert pupil_error(spoil(pixels), marks[:2]) < 0.04


@needs_data
def test_finds_a_distant_face():
    pixels, marks = london(halvings=3)
    wide = np.pad(pixels, [(100, 400), (900, 300), (0, 0)], mode="edge")
    assert pupil_error(wide, moved(shift(900, 100), marks[:2])) < 0.05


@needs_data
def test_the_largest_wins_even_when_dark_and_sideways():
    small, large = london(0)[0], Turned(Loaded(london(3, halvings=1)[0] // 5), 90)
    both = np.hstack([np.pad(small, [(0, 112), (0, 0), (0, 0)]), large.raster().pixels[110:560]])
    face = Face().locate(Loaded(both), Hints())[0].face
    assert face.centre[0] > small.shape[1]
    assert face.tilt == pytest.approx(90, abs=6)


@needs_data
def test_takes_every_face_of_a_crooked_yearbook_sheet_in_reading_order():
    cells = [cv2.resize(as_rgb(each.raster().pixels), (90, 110)) for each in congress(54)]
    sheet = np.vstack([np.hstack(cells[row : row + 9]) for row in range(0, 54, 9)])
    skew = shift(50, 10) @ rotation(4)
    found = Face(faces="all", min_size=16).locate(
        Loaded(cv2.warpAffine(sheet, skew[:2], (880, 740))), Hints()
    )
    centres = moved(np.linalg.inv(skew), [each.face.centre for each in found])
    assert (centres // [90, 110] @ [1, 9]).tolist() == list(range(54))


@needs_data
def test_an_unusable_face_keeps_its_number_and_an_override_picks_by_it():
    small = cv2.resize(london(1)[0], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    both = Loaded(np.hstack([np.pad(small, [(84, 85), (0, 0), (0, 0)]), london(0)[0]]))
    first, second = Face(faces="all", min_size=80).locate(both, Hints())
    assert "too small" in str(first)
    assert second.face.centre[0] > 168
    assert Face().locate(both, Hints(face=1))[0].face.centre[0] < 168
    with pytest.raises(Unusable, match="face 3, but 2 were found"):
        Face().locate(both, Hints(face=3))


@needs_data
def test_turned_heads_are_set_aside_with_the_reason():
    with pytest.raises(Unusable, match=r"turned \d\d degrees"):
        Face().locate(first_in("neutral_left_3quarter"), Hints())
    with pytest.raises(Unusable, match="profile"):
        Face(max_turn=90).locate(first_in("neutral_left_profile"), Hints())


@needs_data
def test_fields_tell_a_smile_and_a_turn():
    folders = "neutral_front", "smiling_front", "neutral_left_3quarter", "neutral_right_3quarter"
    _, placements = aligned(Face(max_turn=90), list(map(first_in, folders)))
    neutral, smiling, left, right = (each.fields for each in placements)
    assert neutral["smile"] < 0.25 < smiling["smile"]
    assert abs(neutral["turn"]) < 8
    assert sorted([left["turn"], right["turn"]]) == pytest.approx([-45, 45], abs=12)


@needs_data
def test_the_mesh_gathers_the_authors_landmarks_closer_than_the_eyes_do():
    portraits = [london(index, halvings=1) for index in range(16)]

    def scatter(warp):
        _, placed = aligned(Face(warp=warp), [Loaded(pixels) for pixels, _ in portraits], 1)
        marks = [each.carry(m[:109:6]) for each, (_, m) in zip(placed, portraits, strict=True)]
        return np.sqrt(np.var(marks, axis=0).sum(axis=1).mean())

    assert scatter("mesh") < 0.7 * scatter("eyes")


@needs_data
def test_threads_agree_with_one_another():
    def locate(source):
        return Face().locate(source, Hints())[0].face.points

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(locate, congress(12)))
    np.testing.assert_array_equal(together, [locate(each) for each in congress(12)])


@needs_data
def test_a_quick_look_finds_someone_standing_back_from_a_camera():
    pixels, marks = london(halvings=3)
    frame = np.pad(pixels, [(100, 212), (400, 72), (0, 0)], mode="edge")
    (face,) = faces_in(frame, quick=True)
    assert face.eyes == pytest.approx(moved(shift(400, 100), marks[:2]), abs=1.5)
    assert face.eye_openness > 0.6


@pytest.mark.parametrize("shape", [(1, 1), (3, 900, 3), (200, 160, 3)])
def test_noise_has_no_face(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    with pytest.raises(Unusable, match="no face"):
        Face().locate(Loaded(noise), Hints())


def test_mediapipe_is_silent_and_its_python_package_is_never_imported():
    script = """
import sys, numpy as np
from exhibit.align.face.find import faces_in
from exhibit.align.face.networks import MESH
from exhibit.core.system import c_stderr_muted
faces_in(np.zeros((50, 50, 3), np.uint8), quick=True)
MESH(np.zeros((192, 192, 3), np.uint8))
with c_stderr_muted():
    print("ours", file=sys.stderr)
assert not {"mediapipe", "matplotlib"} & set(sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "ours\n")


def test_pose_of_a_known_rotation():
    # Depth runs away from the viewer, so these bring the nose to the right, and up.
    right, raised = Landmarks(posed([0, -20, 0])), Landmarks(posed([-15, 0, 0]))
    assert right.points[1, 0] > posed()[1, 0]
    assert raised.points[1, 1] < posed()[1, 1]
    assert (right.turn, right.nod, right.tilt) == pytest.approx((20, 0, 0), abs=1e-6)
    assert (raised.turn, raised.nod) == pytest.approx((0, 15), abs=1e-6)
    assert Landmarks(posed([0, 0, 120])).tilt == pytest.approx(120)
    assert right.size == pytest.approx(raised.size)


@pytest.mark.parametrize("turn", [0, 25, 48])
def test_the_bend_never_folds_at_shut_eyes_or_a_turned_head(turn):
    points = posed([0, turn, 0])
    points[[160, 159, 158, 468], 1] = points[[144, 145, 153, 145], 1] + 0.5
    assert Landmarks(points).eye_openness < 0.05
    reference = Face().reference([], None)
    placement = Face().place(Portrait(Landmarks(points), (400, 400)), reference)
    assert least_stretch(placement.bend) > 0
    np.testing.assert_array_equal(placement.bend.anchors, reference.shape.anchors)


def test_points_by_hand_land_where_the_eyes_and_mouth_belong():
    marks = [[50, 80], [90, 70], [85, 130]]
    other = [[110, 60], [40, 60], [75, 120]]  # with the mouth, the eyes may come in either order
    for warp, count in ("eyes", 2), ("eyes-mouth", 3):
        one = moved(by_hand(Face(warp=warp), marks)[1].matrix, marks)
        two = moved(by_hand(Face(warp=warp), other)[1].matrix, other)[[1, 0, 2]]
        assert one[:count] == pytest.approx(two[:count])
    placement = by_hand(Face(), marks[:2])[1]
    assert placement.bend.origins == pytest.approx(placement.bend.anchors)
    assert "smile" not in placement.fields


@pytest.mark.parametrize("points", [[[1, 1]], [[5, 5], [5, 5]], [[0, 0], [10, 0], [20, 0]]])
def test_impossible_points_are_refused(points):
    with pytest.raises(Unusable, match="override"):
        by_hand(Face(), points)


@pytest.mark.parametrize("aspect", [None, 0.3, 1, 16 / 9])
def test_any_aspect_holds_the_head_undistorted(aspect):
    reference, placement = by_hand(Face(), [[50, 80], [90, 80]], aspect)
    assert reference.aspect == pytest.approx(aspect or 0.8)
    assert placement.matrix[0, 0] * reference.aspect == pytest.approx(placement.matrix[1, 1])
    assert np.abs(moved(placement.matrix, [[10, 10], [130, 180]]) - 0.5).max() < 0.5


def test_whole_framing_keeps_the_photograph_and_the_others_ignore_the_collection():
    whole = Face(framing="whole", warp="eyes")
    _, placement = by_hand(whole, [[50, 80], [90, 80]])
    assert moved(placement.matrix, corners(BLANK.size)) == pytest.approx(corners((1, 1)) + 0.5)
    assert whole.sample_size > 0 == Face().sample_size
    near, far = (by_hand(Face(), moved(resized(k), [[5, 8], [9, 8]]))[0] for k in (10, 2))
    assert pickle.dumps(near) == pickle.dumps(far)
