"""Small collections whose modes are known, and an explorer driven without a window."""

import cv2
import numpy as np

from exhibit.show.loading import make_show
from exhibit.stage import controls
from exhibit.stage.controls import Press
from exhibit.studio.originals import Originals
from exhibit.studio.studio import Studio

SIDE = 96
ORANGE, BLUE = (240, 140, 44), (60, 120, 210)


def scene(number):
    """Every third sky is orange. A disc or a bar wanders below, and every fourth has a mast."""
    random = np.random.default_rng(number)
    pixels = np.full((SIDE, SIDE, 3), 150, np.uint8)
    pixels[:30] = BLUE if number % 3 else ORANGE
    x, y = np.array([40, 64]) + random.integers(-4, 5, 2)
    if number % 2:
        cv2.circle(pixels, (x, y), 6, (20, 20, 20), cv2.FILLED)
    else:
        pixels[y - 2 : y + 3, x - 26 : x + 26] = 250
    if not number % 4:
        pixels[36:90, 84:87] = 10
    return cv2.add(pixels, random.integers(0, 5, pixels.shape, np.uint8))


def write_scenes(folder, numbers):
    folder.mkdir(exist_ok=True)
    for number in numbers:
        cv2.imwrite(str(folder / f"{number}.png"), scene(number)[..., ::-1])
    return folder


def studio_of(folder, **series):
    show = make_show({"series": {"s": {"images": str(folder), **series}}})
    return Studio(show.model_copy(update={"works": {}}))


def sheet_of(folder):
    """With the number of each row's file."""
    with studio_of(folder) as studio:
        sheet = Originals(studio, "s", (SIDE, SIDE)).sheet
        members = studio.collection("s").layering.members
    numbers = {member.key: int(member.item.path.stem) for member in members}
    return sheet, np.array([numbers[key] for key in sheet.keys.astype(str)])


def point_in(box, x=0.5, y=0.5):
    return box.x + int(x * box.width), box.y + int(y * box.height)


def stroke(box, *points):
    first, *rest = (point_in(box, *point) for point in points)
    return [
        Press(controls.TOUCH, at=first),
        *(Press(controls.DRAG, at=at) for at in rest),
        Press("", at=first, released=True),
    ]


def drag(room, box, *points):
    """With a real pointer."""
    first, *rest = (point_in(box, *point) for point in points)
    moves = [word for point in rest for word in ("mousemove", *point)]
    room.do("mousemove", *first, "mousedown", 1, *moves, "mouseup", 1)
