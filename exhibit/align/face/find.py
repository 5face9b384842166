"""Finds the faces in an image, looking harder only while a face that matters may be unseen."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from exhibit.align.face.confirm import CERTAIN, Finding, Glimpse, confirmed
from exhibit.align.face.detect import Sighting, sightings
from exhibit.align.face.landmarks import Landmarks
from exhibit.align.face.networks import FAR_DETECTOR, NEAR_DETECTOR, Network
from exhibit.align.face.window import Lens, Window, evened, exposed, softened
from exhibit.core.geometry import Array
from exhibit.core.pixels import Loaded, Source
from exhibit.core.units import Size

Found = Landmarks | Glimpse
Look = tuple[Window, Network, Callable[[Array], Array]]

RIVAL = 0.7  # a search for the largest faces also finds those down to this fraction of their size
NEAR_REACH, FAR_REACH = 1 / 7, 1 / 16  # the narrowest face a detector is sure of, in window sides
TILE_STEP = 2.5  # each level of tiles is this many times finer
TILE_OVERLAP = 0.25
BLIND_LEVELS = 2  # finer tiles are searched only while they turn up small faces
TILTS = (0, 90, 180, 270)  # each detector sees some 45 degrees either way
SAME_HEAD = 0.55  # between centres, in face widths; cheek to cheek is about 0.9
HEAD_ROOM = 1.5  # the space that a head takes up, in widths of its face


def faces_in(pixels: Array, *, quick: bool = False) -> list[Landmarks]:
    """The faces of an RGB or grey array that can be placed, the largest first.

    `quick` suits camera frames: it takes one look, for upright faces over a sixteenth as wide as
    the frame.
    """
    source = Loaded(pixels)
    if quick:
        search = _Search(source, None)
        search.look([(search.whole, FAR_DETECTOR, exposed), (search.whole, NEAR_DETECTOR, evened)])
        found = search.faces
    else:
        found = find_faces(source)
    return [face for face in found if isinstance(face, Landmarks)]


def find_faces(source: Source, largest: int | None = None) -> list[Found]:
    """Every face, the largest first; or at least so many of the largest, which is quicker."""
    search = _Search(source, largest)
    whole = search.whole
    search.look([(whole, NEAR_DETECTOR, exposed)])
    if search.fills_the_image():
        return search.faces
    for closeness, (looks, reach) in enumerate(_closer_looks(search)):
        search.look(looks)
        # A doubtful face may be a better one seen askew, so it waits for the far detector.
        if search.is_done(reach) and (closeness or search.is_certain()):
            break
    return search.faces


def in_reading_order(faces: Sequence[Found]) -> list[Found]:
    """Rows from the top, each from the left. A row may slope, as on a crooked scan."""
    rows: list[list[Found]] = []
    for face in sorted(faces, key=lambda face: face.centre[0]):
        drops = [
            abs(face.centre[1] - row[-1].centre[1]) / max(face.size, row[-1].size) for row in rows
        ]
        if drops and min(drops) < 1:
            rows[np.argmin(drops)].append(face)
        else:
            rows.append([face])
    rows.sort(key=lambda row: np.mean([face.centre[1] for face in row]))
    return [face for row in rows for face in row]


class _Search:
    """What has been found in one image so far."""

    def __init__(self, source: Source, largest: int | None) -> None:
        width, height = self.size = source.size
        self.whole = Window((width - 1) / 2, (height - 1) / 2, max(width, height))
        self._lens, self._largest = Lens(source), largest
        self._findings: list[Finding] = []
        self._tried: list[Window] = []

    @property
    def faces(self) -> list[Found]:
        return sorted((each.face for each in self._findings), key=lambda face: -face.size)

    def look(self, looks: Iterable[Look]) -> None:
        seen = [sighting for look in looks for sighting in sightings(self._lens, *look)]
        for sighting in sorted(seen, key=lambda sighting: -sighting.score):
            if self._worth_reading(sighting):
                self._tried.append(sighting.window)
                if finding := confirmed(self._lens, sighting):
                    self._keep(finding)

    def is_done(self, reach: float) -> bool:
        """Whether enough are found that no face narrower than `reach` could matter."""
        return RIVAL * self._least_wanted(self.faces) >= reach

    def is_certain(self) -> bool:
        return all(finding.strength >= CERTAIN for finding in self._findings)

    def fills_the_image(self) -> bool:
        """Whether the one face wanted is certain, and leaves no room for a larger head."""
        if self._largest != 1 or not self._findings or not self.is_certain():
            return False
        face = self.faces[0]
        room = max(*face.centre, *(self.size - face.centre)) - face.size / 2
        return room < HEAD_ROOM * face.size

    def _least_wanted(self, faces: Sequence[Found]) -> float:
        """The size of the last of the largest faces wanted, or 0 while there are too few."""
        return faces[self._largest - 1].size if self._largest and len(faces) >= self._largest else 0

    def _worth_reading(self, seen: Sighting) -> bool:
        window, here = seen.window, Glimpse.of(seen)
        placed = [face for face in self.faces if isinstance(face, Landmarks)]
        if here.size < RIVAL**2 * self._least_wanted(placed):  # a box gives the size only roughly
            return False
        if any(each.strength >= CERTAIN and _overlap(each.face, here) for each in self._findings):
            return False
        return not any(
            window.distance(tried) < 0.08
            and window.twist(tried) < 15
            and 0.85 < window.side / tried.side < 1.18
            for tried in self._tried
        )

    def _keep(self, finding: Finding) -> None:
        rivals = [each for each in self._findings if _overlap(each.face, finding.face)]
        if all(finding.strength > rival.strength for rival in rivals):
            self._findings = [each for each in self._findings if each not in rivals] + [finding]


def _overlap(face: Found, other: Found) -> bool:
    """Whether two are readings of one head, or one is a part of the other."""
    return math.dist(face.centre, other.centre) < SAME_HEAD * max(face.size, other.size)


def _closer_looks(search: _Search) -> Iterator[tuple[list[Look], float]]:
    """Rounds of looks, each with the width of the narrowest face that it is sure to see."""
    whole = search.whole
    turned = [replace(whole, tilt=tilt) for tilt in TILTS]
    yield [(each, NEAR_DETECTOR, evened) for each in turned], NEAR_REACH * whole.side
    looks: list[Look] = [(each, FAR_DETECTOR, exposed) for each in turned]
    looks += [(whole, FAR_DETECTOR, evened), (whole, FAR_DETECTOR, softened)]
    yield [*looks, (whole, NEAR_DETECTOR, softened)], FAR_REACH * whole.side

    side, level = whole.side, 0
    while side > 2 * FAR_DETECTOR.side:
        faces = search.faces
        if level >= BLIND_LEVELS and not any(face.size < FAR_REACH * side for face in faces):
            return
        side, level = side / TILE_STEP, level + 1
        views = [(tilt, exposed) for tilt in TILTS] + [(0, evened)]
        if level > 1:  # by now it is known which way up the people are
            placed = [face for face in faces if isinstance(face, Landmarks)]
            tilts = {round(face.tilt / 90) % 4 * 90 for face in placed} or {0}
            views = [(tilt, evened) for tilt in sorted(tilts)]
        looks = [
            (replace(tile, tilt=tilt), FAR_DETECTOR, exposure)
            for tile in _tiles(search.size, side)
            for tilt, exposure in views
        ]
        yield looks, FAR_REACH * side


def _tiles(size: Size, side: float) -> list[Window]:
    def centres(length: int) -> Array:
        spare = max(0, length - side)
        count = 1 + math.ceil(spare / (side * (1 - TILE_OVERLAP)) - 0.05)
        return (length - 1) / 2 + np.linspace(-spare / 2, spare / 2, count)

    return [Window(x, y, side) for y in centres(size[1]) for x in centres(size[0])]
