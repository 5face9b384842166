import cv2
import numpy as np
import pytest
from sklearn.decomposition import PCA

from exhibit import Mistake, Studio
from exhibit.align.face.aligner import Face
from exhibit.combine.facespace.basis import plausible
from exhibit.combine.facespace.flow import Reshaping, bend_to, eased, flow_of, inverted
from exhibit.combine.facespace.offsets import face_mask
from exhibit.combine.facespace.paths import loop
from exhibit.combine.facespace.space import Space
from exhibit.core.geometry import Region
from exhibit.core.picture import Plate
from tests.combine.layered import composites, folder_of, noise, save, scenes, show_of
from tests.regions import check_regions
from tests.support import DATA, needs_data

IMAGES = noise(9) // 4 + 96  # so that three times an offset still fits
MEAN = IMAGES.mean(axis=0) / 255
REFERENCE = Face().reference([], None).shape


@pytest.fixture
def folder(tmp_path):
    return folder_of(IMAGES, tmp_path / "all")


@pytest.fixture
def teams(tmp_path):
    rows = [f"{n:04}.png,{'red' if n < 4 else 'blue'},{'red' if n else 'tan'}" for n in range(9)]
    (tmp_path / "teams.csv").write_text("\n".join(["file,team,coat", *rows]))
    return {"metadata": tmp_path / "teams.csv"}


def drawn(folder, method, box=None, series=None, **work):
    found = composites(folder, box, series, method=method, **work)
    return {each.label or each.group: each.draw().colour for each in found}


def test_the_space_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    colours, shapes = random.random((20, 6, 5, 3)), random.random((20, 7, 2)) / 50
    space = Space.fit(colours, shapes, 0.8, 12)
    square = (shapes * [0.8, 1]).reshape(20, -1)
    square *= np.sqrt(colours.var(axis=0).sum() / square.var(axis=0).sum())
    theirs = PCA(12, svd_solver="full").fit(np.hstack([colours.reshape(20, -1), square]))
    axes = space.components.axes
    assert np.allclose(axes @ axes.T, np.eye(12))
    assert np.allclose(np.abs(axes @ theirs.components_.T), np.eye(12), atol=1e-8)
    assert np.allclose(space.explained, theirs.explained_variance_ratio_)


def test_eigenfaces_are_the_components_with_their_negatives(folder):
    theirs = PCA(3, svd_solver="full").fit(IMAGES.reshape(9, -1) / 255)
    found = composites(folder, method={"eigen": {"count": 3, "show": "negatives"}})
    for number, axis in enumerate(theirs.components_):
        plus, minus = found[2 * number : 2 * number + 2]
        assert abs(np.corrcoef(plus.draw().colour.ravel(), axis)[0, 1]) > 0.999
        assert np.allclose(plus.draw().colour + minus.draw().colour, 1, atol=1e-5)
        assert plus.caption.endswith(f" {theirs.explained_variance_ratio_[number]:.1%}")


def test_the_mean_plus_and_minus_lie_so_many_deviations_out(folder):
    found = drawn(folder, {"eigen": {"count": 1, "show": "mean", "amount": 1.5}})
    deviation = PCA(1, svd_solver="full").fit_transform(IMAGES.reshape(9, -1) / 255).std()
    assert np.allclose(found["1 plus"] + found["1 minus"], 2 * MEAN, atol=1e-5)
    assert np.linalg.norm(found["1 plus"] - MEAN) == pytest.approx(1.5 * deviation, 1e-4)


def test_a_member_comes_into_focus_at_a_size_beyond_the_thumbnails(tmp_path):
    images = scenes(11, (300, 200))
    found = drawn(folder_of(images, tmp_path / "all"), {"reconstruct": "0003.png"})
    assert list(found) == ["0", "1", "2", "4", "8", "10"]
    errors = [np.sqrt(np.square(each * 255 - images[3]).mean()) for each in found.values()]
    assert errors == sorted(errors, reverse=True) and errors[-1] < 0.25


def test_fine_detail_that_thumbnails_miss_never_makes_the_error_rise(tmp_path):
    stripes = np.arange(1, 7)[:, None, None, None] * np.tile([-12, 12], 96)[:, None]
    images = (scenes(6, (192, 192)) // 16 + 120 + stripes).astype(np.uint8)
    for number, image in enumerate(images):
        found = drawn(folder_of(images, tmp_path / "all"), {"reconstruct": f"{number:04}"})
        errors = [np.square(each - image / 255).mean() for each in found.values()]
        assert (np.diff(errors) < 1e-9).all()


def test_an_outsider_is_projected_and_joins_no_group(folder, tmp_path):
    outsider = noise(1, seed=5)[0] // 4 + 96
    save(tmp_path / "guest.png", outsider)
    found = composites(folder, method={"reconstruct": str(tmp_path / "guest.png")})
    theirs = PCA(8, svd_solver="full").fit(IMAGES.reshape(9, -1) / 255)
    expected = theirs.inverse_transform(theirs.transform(outsider.reshape(1, -1) / 255))
    assert found[-1].count == 9
    assert np.allclose(found[-1].draw().colour.ravel(), expected, atol=1e-5)


def test_a_large_group_is_fitted_on_a_sample(folder, monkeypatch):
    monkeypatch.setattr("exhibit.combine.methods.eigen.Eigen.most_members", 4)
    assert list(drawn(folder, {"eigen": 8})) == ["1", "2", "3"]


def test_a_caricature_lies_on_the_line_through_the_mean(folder):
    found = drawn(folder, {"caricature": {"of": "0002", "amount": [-1, 0, 1, 2]}})
    for label, amount in {"minus 1": -1, "0": 0, "1": 1, "2": 2}.items():
        assert np.allclose(found[label], MEAN + amount * (IMAGES[2] / 255 - MEAN), atol=1e-5)


def test_groups_can_be_named_three_ways(folder, teams):
    expected = 2 * IMAGES[4:].mean(axis=0) / 255 - MEAN
    for found in (
        drawn(folder, {"caricature": {"of": {"team": "blue"}}}, series=teams)[""],
        drawn(folder, {"caricature": "blue"}, series=teams)[""],
        drawn(folder, "caricature", series=teams, by="team")["blue"],
    ):
        assert np.allclose(found, expected, atol=1e-5)


def test_a_transfer_sets_the_offset_on_another_mean(folder, teams):
    red, blue, face = IMAGES[:4].mean(axis=0) / 255, IMAGES[4:].mean(axis=0) / 255, IMAGES[1] / 255
    options = {"of": "0001.png", "from": {"team": "red"}}
    named = drawn(folder, {"transfer": options | {"to": "blue"}}, series=teams)
    each = drawn(folder, {"transfer": options}, series=teams, by="team")
    assert np.allclose([named[""], each["blue"]], blue + face - red, atol=1e-5)
    assert np.allclose(each["red"], face, atol=1e-5)


@pytest.mark.parametrize(
    ("of", "words"),
    [
        ("00001.png", "Did you mean '0001.png'"),
        ("red", r"\{coat: red\} or \{team: red\}"),
        ({"team": "green"}, "no image of 'all' is in the group"),
        (__file__, "cannot be used"),
        ([], "expected a file"),
        ("x" * 5000, "is no file"),
    ],
    ids=range(6),
)
def test_a_sitter_that_cannot_be_found_is_explained(folder, teams, of, words):
    with pytest.raises(Mistake, match=words):
        drawn(folder, {"caricature": {"of": of}}, series=teams)


def test_a_playing_show_waits_for_a_guest_and_follows_its_file(folder, tmp_path):
    guest = tmp_path / "guest.png"
    works = {"guest": {"method": {"caricature": {"of": str(guest), "amount": 1}}}, "mean": {}}
    with Studio(show_of(folder, works), live=True) as studio:
        collection = studio.settle("all")
        assert studio.subjects("mean") and not studio.subjects("guest")
        assert "guest.png" in collection.problems()[0]
        for pixels in (noise(1, seed=1)[0], noise(1, seed=2)[0]):
            save(guest, pixels)
            collection.pass_time(collection.layering.now)
            assert not studio.settle("all").problems()
            (composite,) = studio.subjects("guest")[0].develop()
            assert np.array_equal(composite.pixels(), pixels)


@pytest.mark.parametrize("method", ["eigen", "walk", {"reconstruct": "0000"}, {"transfer": "0000"}])
def test_one_grey_image_spans_only_itself(tmp_path, method):
    image = noise(1, (8, 8))[0]
    found = drawn(folder_of([image], tmp_path / "all"), method)
    assert found and np.allclose(list(found.values()), image[..., None] / 255, atol=1e-5)


def test_a_loop_closes_at_an_even_pace_and_turns_gently():
    points = loop(30, 24, 0)
    steps = np.roll(points, -1, axis=0) - points
    lengths = np.linalg.norm(steps, axis=1)
    assert np.allclose(lengths, lengths[0]) and np.allclose(np.square(points).mean(axis=1), 1)
    assert ((steps * np.roll(steps, 1, axis=0)).sum(axis=1) / lengths**2 > 0.75).all()
    assert not np.allclose(points, loop(30, 24, 1))


def test_a_walk_circles_the_mean_and_is_not_held(folder):
    assert np.allclose(np.mean(list(drawn(folder, {"walk": 6}).values()), axis=0), MEAN, atol=1e-5)
    show = show_of(folder, {"walk": {"method": "walk"}, "mean": {}})
    assert [entry.timing(show.display)[1] for entry in show.playlist] == [0, 12]


def test_a_far_point_is_drawn_in_along_its_weak_components_first():
    deviations = np.array([10, 1.0])
    assert np.allclose(plausible(np.array([5, 0.5]), deviations), 0.5)
    strong, weak = plausible(np.array([10, 50.0]), deviations)
    assert strong > 0.5 and weak < 1.3


def areas(bend):
    """Of each cell of a fine grid, over its area at rest."""
    xs, ys = Region.whole((200, 250)).axes()
    places = (np.dstack(np.meshgrid(xs, ys)) + bend.offsets(xs, ys)) * [200, 250]
    along, down = np.diff(places, axis=1)[:-1], np.diff(places, axis=0)[:, :-1]
    return along[..., 0] * down[..., 1] - along[..., 1] * down[..., 0]


def test_landmarks_that_cross_never_fold_the_picture():
    wild = REFERENCE.anchors + np.random.default_rng(0).normal(0, 0.02, REFERENCE.anchors.shape)
    plain = type(REFERENCE)(wild, REFERENCE.anchors, REFERENCE.aspect, REFERENCE.stiffness)
    assert areas(plain).min() < 0 < areas(Reshaping.of(REFERENCE, wild)).min()


def test_a_gentle_shape_is_reached_exactly():
    own = REFERENCE.anchors + 0.02 * np.sin(9 * REFERENCE.anchors[:, ::-1])
    bend = Reshaping.of(REFERENCE, own)
    for point, origin in zip(own[:-12], REFERENCE.anchors, strict=False):
        assert np.allclose(point + bend.offsets(point[:1], point[1:]), origin, atol=1e-3)
    flow = flow_of(bend, REFERENCE.aspect)
    assert eased(flow) is flow
    assert np.allclose(inverted(inverted(flow))[8:-8, 8:-8], flow[8:-8, 8:-8], atol=3e-4)


@pytest.mark.parametrize("bent", [bend_to, Reshaping.of])
def test_a_region_of_a_bent_picture_is_that_part_of_the_whole(bent):
    shape = 0.5 + 1.08 * (REFERENCE.anchors - 0.5)
    colour = scenes(1, (160, 200))[0].astype(np.float32) / 255
    picture = Plate(colour, np.tri(200, 160, dtype=np.float32), bent(REFERENCE, shape))
    check_regions(picture, (70, 150, 330, 600))


def test_a_mean_of_small_faces_is_never_drawn_from_beyond_its_canvas():
    bend = bend_to(REFERENCE, 0.5 + 0.9 * (REFERENCE.anchors - 0.5))
    xs, ys = Region.whole((80, 100)).axes()
    sources = np.dstack(np.meshgrid(xs, ys)) + bend.offsets(xs, ys)
    assert sources.min() > 0 and sources.max() < 1
    assert sources[50, 60, 0] == pytest.approx(0.5 + (xs[60] - 0.5) / 0.9, abs=0.002)


def test_the_mask_holds_the_face_and_no_more():
    mask = face_mask(REFERENCE)
    x, y = (np.median(REFERENCE.anchors, axis=0) * mask.shape[::-1]).astype(int)
    assert mask[y, x] > 0.99 and 0.1 < mask.mean() < 0.3 and mask[-20:].max() < 0.01


@needs_data
def test_a_real_face_comes_back_with_its_own_shape():
    faces, series = f"{DATA}/london/neutral_front/01*.jpg", {"align": "face"}
    rebuilt = composites(faces, (160, 200), series, method={"reconstruct": "013_03"})[-1]
    method = {"caricature": {"of": "013_03", "amount": [-1, 0, 1]}}
    anti, mean, face = composites(faces, (160, 200), series, method=method)
    shapes = [each.picture.bend.anchors for each in (anti, mean, face)]
    assert np.allclose(shapes[0] + shapes[2], 2 * shapes[1])
    assert np.abs(rebuilt.draw().colour - face.draw().colour).mean() < 0.5 / 255

    ((_, group),) = face.origins
    (member,) = [each for each in group.members if "013_03" in each.item.file]
    matrix = np.linalg.inv(Region.whole((640, 800)).to_canvas) @ member.placed.placement.matrix
    unbent = cv2.warpAffine(cv2.imread(member.item.file)[..., ::-1], matrix[:2], (640, 800))
    unbent = cv2.resize(unbent, (160, 200), interpolation=cv2.INTER_AREA)
    assert np.abs(face.draw().colour * 255 - unbent)[60:140, 50:110].mean() < 3
