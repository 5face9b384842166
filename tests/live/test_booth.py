import cv2
import numpy as np
import pytest

from exhibit import make_show
from exhibit.align.face.find import faces_in
from exhibit.align.face.landmarks import Landmarks
from exhibit.live.booth.portraits import Portraits, alone
from exhibit.live.booth.stand import Stand
from exhibit.live.booth.tracking import Tracker
from exhibit.sources.camera import Frame
from exhibit.sources.formats import read_headers
from exhibit.stage.kiosk.messages import Take
from exhibit.store.data import DataFolder
from exhibit.studio.visitors import Guestbook
from tests.support import DATA, needs_data

SIZE = (640, 480)


def face(x, eyes=40, y=200):
    return Landmarks.from_marks(np.array([[x - eyes / 2, y], [x + eyes / 2, y]], float))


@pytest.mark.parametrize(
    ("faces", "guidance"),
    [
        ([face(320)], None),
        ([face(320), face(500, 20)], None),
        ([face(320), face(500, 38)], "one_at_a_time"),
        ([face(320, 18)], "closer"),
        ([face(20)], "step_back"),
        ([face(320, 8)], "step_up"),
        ([], "step_up"),
    ],
)
def test_guidance(faces, guidance):
    assert Tracker(22, 28).see(faces, SIZE, 0).guidance == guidance


def test_a_track_survives_a_glance_away_but_not_a_change_of_person():
    tracker = Tracker(22, 28)
    behind = face(500, 24)
    looks = [[face(300), behind], [face(310), behind], [behind], [face(315), behind], [face(120)]]
    tracks = [tracker.see(faces, SIZE, n * 0.7).track for n, faces in enumerate(looks)]
    assert len(set(tracks[:4])) == 1 and tracks[4] != tracks[0]
    assert tracker.see([], SIZE, 6).track is None
    assert tracker.see([face(120)], SIZE, 6.1).track not in (None, *tracks)


def portrait(name="003_03"):
    pixels = cv2.imread(str(DATA / f"london/neutral_front/{name}.jpg"))
    return cv2.resize(pixels, (540, 540), interpolation=cv2.INTER_AREA)[..., ::-1].copy()


@needs_data
def test_whoever_stands_behind_is_melted_away():
    pixels = portrait()
    pixels[20:140, :100] = cv2.resize(portrait("005_03")[90:450, 120:420], (100, 120))
    visitor, _ = faces_in(pixels)
    solitary = alone(pixels, visitor, [])
    assert len(faces_in(solitary)) == 1
    x, y = visitor.centre.astype(int)
    assert (solitary == pixels)[y - 60 : y + 60, x - 60 : x + 60].all()


@needs_data
def test_the_sharpest_frame_is_kept_unmirrored_and_can_be_undone(tmp_path):
    show, data = make_show({"series": {"us": {"camera": "0"}}}), DataFolder(tmp_path / "data")
    booth, sharp = Portraits(show, "us", data), portrait()
    sharp[300:330, 200:230] = (0, 255, 0)
    blurred = cv2.GaussianBlur(portrait(), None, 3)
    for number, pixels in enumerate([blurred, sharp, blurred]):
        sight = booth.observe(frame := Frame(pixels, number / 10))
    assert booth.take(Take(sight.track + 1, {})) is None
    booth.view(frame, (200, 250))
    taken = booth.take(Take(sight.track, {}))
    joined, guestbook = taken.keep(), Guestbook(show, "us", data)

    def green_is_left(pixels):
        columns = np.nonzero(pixels[..., 1].astype(int) - pixels[..., 0] > 150)[1]
        assert len(columns)
        return columns.mean() < pixels.shape[1] / 2

    assert green_is_left(guestbook.picture(joined.code))
    assert not green_is_left(taken.view(0, (200, 250))) and not green_is_left(
        taken.view(1, (200, 250))
    )
    assert (joined.number, booth.undo(joined.code), guestbook.count()) == (1, True, 0)


def test_a_copy_stand_notices_a_page_and_saves_a_dated_file(tmp_path):
    stand = Stand(tmp_path / "pages")
    bare = np.full((240, 320, 3), 40, np.uint8)
    page = cv2.rectangle(bare.copy(), (80, 20), (240, 220), (250, 250, 250), cv2.FILLED)
    sights = [stand.observe(Frame(pixels, n)) for n, pixels in enumerate([bare, bare, page, page])]
    assert [(each.track is not None, each.is_still) for each in sights] == [
        (False, False),
        (False, False),
        (True, False),
        (True, True),
    ]
    joined = stand.take(Take(sights[-1].track, {})).keep()
    (file,) = (tmp_path / "pages").iterdir()
    assert read_headers(file)[0].taken and abs(cv2.imread(str(file)).mean() - page.mean()) < 1
    assert not any(
        stand.observe(Frame(each, 4 + n)).is_still for n, each in enumerate([page, bare, bare])
    )
    assert not stand.undo("../other.jpg") and stand.undo(joined.code) and not file.exists()
