from datetime import datetime, timedelta
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exhibit import Mistake, make_show
from exhibit.stage.controls import CLOSE, TOUCH, Press
from exhibit.stage.director import Director
from exhibit.stage.kiosk.attendant import Remove, Reply, Review
from exhibit.stage.kiosk.messages import Joined, Missed, Sight, Take, Undo, Undone, View
from exhibit.stage.playlist import Hanging, Rehang
from exhibit.stage.slides import Screen, Slide, Tile
from tests.stage.tiles import box, overlap

MONDAY_NOON = datetime(2030, 1, 7, 12)
MOOD = {
    "mood": {"question": "How was your day?", "answers": ["good", {"en": "long", "fr": "longue"}]}
}


class Room:
    """A director with a camera that always succeeds."""

    def __init__(self, size=(480, 270), show=None, **series):
        show = make_show({"series": {"us": {"camera": "0", **series}}, **(show or {})})
        self.director = Director(show, Screen(size, show.lettering), in_window=False)
        self.kiosk = self.director.kiosks["us"]
        self.now, self.taken, self.undone = 0.0, [], []
        picture = Slide((Tile(0, 0, np.full((50, 40, 3), 99, np.uint8)),))
        self.director.rehang(Rehang("us", {"": Hanging((picture,), 1203)}))

    @property
    def step(self):
        return self.director.visit_step

    def hear(self, news):
        self.director.hear("us", news, self.now)

    def see(self, track, guidance=None):
        self.hear(Sight(track, guidance if track else "step_up", is_still=True))

    def press(self, key="space", **more):
        self.director.press(Press(key, **more), self.now)
        self.director.press(Press("", released=True), self.now)

    def touch(self, button):
        tile = self.kiosk.screens.panel.buttons[button]
        self.press(TOUCH, at=(tile.x + 3, tile.y + 3))

    def wait(self, seconds, tick=0.1):
        for _ in range(round(seconds / tick)):
            self.now += tick
            self.shot = self.director.at(self.now, MONDAY_NOON + timedelta(seconds=self.now))
            while self.kiosk.visit.outbox:
                order = self.kiosk.visit.outbox.pop(0)
                if isinstance(order, Take):
                    self.taken.append(order)
                    self.hear(Joined(f"CDF34{len(self.taken)}", 1203 + len(self.taken)))
                elif isinstance(order, Undo):
                    self.undone.append(order.code)
                    self.hear(Undone(True))

    def join(self, track):
        self.see(track)
        self.wait(2)
        self.press()
        self.wait(8)


def test_a_visit_from_stepping_up_to_leaving():
    room, steps = Room(), []
    for act in (
        lambda: None,
        lambda: room.see(1),
        room.press,
        *[lambda: None] * 3,
        lambda: room.see(None),
    ):
        act()
        room.wait(2)
        steps.append(room.step)
    room.wait(4)
    assert [*steps, room.step] == [
        None,
        "invite",
        "countdown",
        "melt",
        "melt",
        "thanks",
        "thanks",
        None,
    ]
    assert room.taken == [Take(1, {})]


def test_nobody_joins_without_pressing_and_a_loiterer_gives_the_screen_back():
    room = Room()
    room.see(1)
    room.wait(120)
    assert (room.taken, room.step) == ([], None)


def test_a_press_before_the_notice_is_read_or_while_guided_is_no_consent():
    room = Room()
    room.see(1)
    room.press()
    room.press()
    room.wait(2)
    room.see(1, "one_at_a_time")
    room.press()
    room.wait(10)
    assert (room.taken, room.step) == ([], "invite")


def test_consent_is_not_handed_on_to_whoever_steps_in():
    room = Room()
    room.see(1)
    room.wait(2)
    room.press()
    room.wait(2)
    room.see(2)
    room.wait(20)
    assert room.taken == []


@pytest.mark.parametrize("trigger", ["button", "auto"])
def test_one_visit_counts_once_however_often_they_press(trigger):
    room = Room(trigger=trigger)
    room.see(1)
    for _ in range(300):
        room.wait(0.3)
        room.press()
    room.join(2)
    room.wait(10)
    room.join(2)
    assert [order.track for order in room.taken] == [1, 2]
    assert room.undone == []


def test_auto_takes_whoever_holds_still():
    room = Room(trigger="auto")
    room.hear(Sight(1, None, is_still=False))
    room.wait(10)
    assert room.taken == []
    room.see(1)
    room.wait(7)
    assert len(room.taken) == 1


@pytest.mark.parametrize("how", ["key", "touch", "hold"])
def test_undo(how):
    room = Room()
    room.join(1)
    if how == "hold":
        room.director.press(Press("button 1"), room.now)
    else:
        room.press("backspace") if how == "key" else room.touch("undo")
    room.wait(2)
    assert (room.undone, room.kiosk.visit.message) == (["CDF341"], "undone")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (lambda room: room.press("2"), {"mood": "long"}),
        (lambda room: room.touch("1"), {"mood": "good"}),
        (lambda room: (room.wait(1.5), room.press("button 1")), {"mood": "good"}),
        (lambda room: (room.press("left"), room.press("return")), {"mood": "long"}),
        (lambda room: room.touch("3"), {}),
        (lambda room: room.press(), {}),
        (lambda room: room.wait(25), {}),
    ],
)
def test_a_question_is_answered_or_skipped(answer, expected):
    room = Room(ask=MOOD)
    room.see(1)
    room.wait(2)
    room.press()
    room.wait(1)
    answer(room)
    room.wait(4)
    assert room.taken == [Take(1, expected)]


def test_an_average_that_is_taken_down_leaves_the_kiosk_too():
    room = Room()
    room.join(1)
    assert any((tile.pixels == 99).all() for tile in room.shot.slide.tiles)
    room.director.rehang(Rehang("us", order=[]))
    room.wait(0.1)
    assert room.step == "thanks"
    assert not any((tile.pixels == 99).all() for tile in room.shot.slide.tiles)


def test_a_missed_picture_invites_again():
    room = Room()
    room.see(1)
    room.wait(2)
    room.hear(Missed())
    room.wait(4)
    assert room.step == "invite"


def test_a_fault_is_told_while_the_playlist_goes_on():
    room = Room()
    room.see(1)
    room.wait(2)
    room.hear(Sight(fault="no_camera"))
    room.wait(1)
    room.press()
    room.wait(1)
    assert room.step is None and room.shot.slide.tiles and room.director.notice()
    room.see(None)
    assert not room.director.notice()


@given(
    st.lists(
        st.sampled_from(
            [
                "escape",
                "q",
                CLOSE,
                "space",
                "1",
                "up",
                "u",
                "y",
                "return",
                TOUCH,
                1,
                2,
                None,
                0.3,
                4.0,
            ]
        ),
        max_size=40,
    )
)
def test_no_key_of_a_visitor_quits_or_breaks_the_show(events):
    room = Room(ask=MOOD)
    for event in events:
        if isinstance(event, str):
            assert room.director.press(
                Press(event, at=(5, 5) if event == TOUCH else None), room.now
            )
        elif isinstance(event, float):
            room.wait(event)
        else:
            room.see(event)
    assert not room.director.press(Press("q", control=True), room.now)


def test_the_attendant_removes_and_reviews():
    room = Room()
    room.press("z", control=True)
    room.press("r", control=True)
    for key in ("c", "x", "backspace", "3", "return"):
        room.press(key, text=key if len(key) == 1 else "")
    room.director.attendant.hear(Reply("one", ("us", "CDF"), np.zeros((5, 4, 3), np.uint8)), 0)
    room.press("y")
    assert room.director.attendant.outbox == [
        Remove(None),
        Remove("C3"),
        Review(("us", "CDF"), True),
    ]
    assert room.step is None


@pytest.mark.parametrize(
    ("hours", "open_at"),
    [
        ("10:00-18:00", [12, 36, 60]),
        ("Tue-Sun 10am to 6pm", [36, 60]),
        ({"from": "20:00", "to": "2:00", "days": "monday"}, [24]),
        (["Mon, Wed 11.00-13.00", "Tue 0:00-1:00"], [12, 24, 60]),
    ],
)
def test_out_of_hours_the_screen_is_dark(hours, open_at):
    room, lit = Room(show={"display": {"hours": hours}}), []
    for hour in range(12, 72, 12):
        if room.director.at(hour, MONDAY_NOON + timedelta(hours=hour - 12)).slide.tiles:
            lit.append(hour)
    assert lit == open_at


def test_wording_is_replaced_and_translated():
    wording = {"join": {"cy": "Pwyswch"}, "Hold Still": "Freeze!"}
    speech = make_show(
        {"series": {"us": {"camera": "0"}}, "languages": ["en", "cy", "de"], "wording": wording}
    ).speech
    assert speech.line("join") == ["Press to join", "Pwyswch", "Zum Mitmachen drücken"]
    assert speech.line("hold_still") == ["Freeze!"]
    assert speech.line("thanks", number=1204) == [
        "You are visitor 1,204",
        "Sie sind Gast Nr. 1.204",
    ]
    with pytest.raises(Mistake, match="Did you mean 'notice'"):
        make_show({"series": {"us": {"camera": "0"}}, "wording": {"notise": "x"}})


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280), (800, 600), (600, 600)])
@pytest.mark.parametrize("languages", [["en"], ["de", "fr", "es"]])
def test_every_screen_fits_with_its_buttons_low(size, languages):
    answers = [f"answer number {n}" for n in range(4)]
    room = Room(
        size, {"languages": languages}, ask={"q": {"question": "Which?", "answers": answers}}
    )
    room.see(1)
    for frame in range(14):
        room.hear(View(np.zeros((50, 40, 3), np.uint8), is_taken=room.step == "melt"))
        room.wait(1)
        room.press() if frame < 3 else None
        tiles = room.shot.slide.tiles
        for left, top, right, bottom in map(box, tiles):
            assert 0 <= left < right <= size[0] and 0 <= top < bottom <= size[1]
        assert not any(overlap(*pair) for pair in combinations(tiles, 2))
        assert all(tile.y > 0.4 * size[1] for tile in room.kiosk.screens.panel.buttons.values())
    assert room.step == "thanks"
