import numpy as np
import pytest

from exhibit import Mistake, make_show
from exhibit.stage.kiosk.messages import Reflected, Reflection
from tests.stage.test_visit import Room

AVERAGE = 99
KINDS = ["reconstruction"] * 3 + ["caricature", "antiface"]
REFLECTIONS = tuple(
    Reflection(kind, level, np.full((50, 40, 3), level, np.uint8), None)
    for level, kind in enumerate(KINDS)
)


def reflected(code="CDF341"):
    room = Room()
    room.join(1)
    room.hear(Reflected(code, REFLECTIONS))
    return room


def levels(room, seconds):
    """Of each picture in turn."""
    seen = []
    for _ in range(seconds * 10):
        room.wait(0.1)
        level = room.shot.slide.tiles[0].pixels[0, 0, 0]
        seen += [level] if seen[-1:] != [level] else []
    return seen


def test_each_reflection_has_its_turn_and_the_visit_then_ends():
    room = reflected()
    assert levels(room, 30) == [AVERAGE, 0, 1, 2, 3, 4, AVERAGE] and room.step is None
    room.press()
    assert levels(room, 10) == [AVERAGE]


@pytest.mark.parametrize(
    "interrupt",
    [lambda room: room.see(None), lambda room: room.see(2), lambda room: room.touch("undo")],
)
def test_they_go_at_once_with_their_visitor(interrupt):
    room = reflected()
    assert levels(room, 4) == [AVERAGE, 0]
    interrupt(room)
    assert levels(room, 1) == [AVERAGE] and not room.kiosk.visit.turn(np.inf)


def test_nobody_is_shown_those_of_an_earlier_visitor():
    assert levels(reflected("EARLY1"), 10) == [AVERAGE]


@pytest.mark.parametrize("space", ["us", "flat", "nothing"])
def test_the_space_must_be_of_curated_and_bent_faces(space):
    flat = {"images": ".", "align": {"face": "eyes"}}
    with pytest.raises(Mistake, match="is no series of `images`"):
        make_show({"series": {"us": {"camera": "0", "face_space": space}, "flat": flat}})
