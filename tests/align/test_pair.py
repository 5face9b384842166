import numpy as np
import pytest

from exhibit.align.aligner import Hints
from exhibit.align.pair import Pair
from exhibit.core.errors import Unusable
from exhibit.core.geometry import moved, shift
from exhibit.core.pixels import Loaded, Turned, orienting
from tests.support import DATA, aligned, needs_data, opened

BLANK = Loaded(np.full((300, 400, 3), 128, np.uint8))


def together(*people):
    """London sitters, each given as (index, x, y), and the authors' marks on their pupils."""
    paths = sorted((DATA / "london" / "neutral_front").glob("*.jpg"))
    picture, pupils = np.full((420, 560, 3), 220, np.uint8), []
    for index, x, y in people:
        raster = opened(paths[index]).halvings(2)
        picture[y : y + 200, x : x + 150] = raster.pixels[60:260, 94:244]
        marks = np.loadtxt(paths[index].with_suffix(".tem"), skiprows=1, max_rows=2)
        pupils.extend(moved(shift(x - 94, y - 60) @ np.linalg.inv(raster.to_source), marks))
    return Loaded(picture), np.array(pupils)


@needs_data
def test_each_keeps_their_side_and_all_four_eyes_coincide():
    couples = [
        together((0, 60, 40), (1, 230, 90)),
        together((1, 100, 100), (0, 300, 50)),
        together((2, 200, 120), (3, 355, 120)),
    ]
    source, pupils = couples[0]
    couples.append((Turned(source, 180), moved(orienting(3, source.size), pupils)))
    _, placements = aligned(Pair(), [source for source, _ in couples])
    landed = np.array([p.carry(eyes) for p, (_, eyes) in zip(placements, couples, strict=True)])
    eye_distance = np.mean(landed[:, 1, 0] - landed[:, 0, 0])
    assert np.abs(landed - landed.mean(axis=0)).max() < 0.08 * eye_distance
    assert (np.diff(landed[..., 0]) > 0).all()
    assert all(np.linalg.det(each.matrix) > 0 for each in placements)


@needs_data
@pytest.mark.parametrize(
    ("people", "reason"),
    [
        ([(0, 60, 40)], "only one face"),
        ([(0, 20, 40), (1, 200, 40), (2, 380, 40)], "more than two"),
        ([(0, 100, 0), (1, 160, 210)], "above the other"),
    ],
)
def test_what_is_not_a_pair_is_set_aside(people, reason):
    with pytest.raises(Unusable, match=reason):
        Pair().locate(together(*people)[0], Hints())


@needs_data
def test_an_override_picks_two_of_three():
    source, pupils = together((0, 20, 40), (1, 200, 40), (2, 380, 40))
    (couple,) = Pair().locate(source, Hints(face=2))
    assert np.vstack([couple.left.eyes, couple.right.eyes]) == pytest.approx(pupils[2:], abs=2)


def test_points_by_hand_may_name_either_person_first():
    left, right = [[80, 100], [110, 100]], [[220, 120], [250, 120]]
    pair = Pair(warp="rigid", framing="whole")
    found = [pair.locate(BLANK, Hints(points=np.array(p)))[0] for p in (left + right, right + left)]
    reference = pair.reference(found, None)
    for couple in found:
        placement = pair.place(couple, reference)
        assert moved(placement.matrix, [[-0.5, -0.5], [399.5, 299.5]]) == pytest.approx(
            np.array([[0, 0], [1, 1]])
        )
        assert placement.fields["gap"] == pytest.approx(np.hypot(140, 20) / 30, abs=0.05)
    with pytest.raises(Unusable, match="four points"):
        pair.locate(BLANK, Hints(points=np.array(left)))


@pytest.mark.parametrize("right", [[[130, 100], [160, 100]], [[370, 230], [390, 215]]])
def test_the_bend_never_folds_however_unlike_the_usual_pair(right):
    def couple(points):
        return Pair().locate(BLANK, Hints(points=np.array([[80, 100], [110, 100], *points])))[0]

    reference = Pair().reference([couple([[200, 100], [230, 100]])], None)
    bend = Pair().place(couple(right), reference).bend
    along = np.linspace(0, 1, 121)
    reached = np.stack(np.meshgrid(along, along), -1) + bend.offsets(along, along)
    assert np.linalg.det(np.stack(np.gradient(reached, along, along, axis=(1, 0)), -1)).min() > 0
