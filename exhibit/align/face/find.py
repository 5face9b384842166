"""Finds the faces in an image, looking harder only while a face that matters may be unseen."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from exhibit.align.face.confirm import CERTAIN, Finding, Glimpse, confirmed
from exhibit.align.face.detect import MESH_MARGIN, Sighting, sightings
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
    for looks, reach in _closer_looks(search):
        search.look(looks)
        if RIVAL * search.size_to_beat() >= reach:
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

    def size_to_beat(self) -> float:
        """Of the least of the largest faces wanted, or 0 while there are too few."""
        sizes = [face.size for face in self.faces if isinstance(face, Landmarks)]
        return sizes[self._largest - 1] if self._largest and len(sizes) >= self._largest else 0

    def fills_the_image(self) -> bool:
        """Whether the one face wanted is certain, and leaves no room for a larger head."""
        if self._largest != 1 or not self._findings:
            return False
        best = max(self._findings, key=lambda finding: finding.face.size)
        centre, size = best.face.centre, best.face.size
        room = max(*centre, *(self.size - centre)) - size / 2
        return best.strength >= CERTAIN and room < HEAD_ROOM * size

    def _worth_reading(self, seen: Sighting) -> bool:
        window = seen.window
        size = window.side / MESH_MARGIN
        if size < RIVAL * self.size_to_beat():
            return False
        here = Glimpse(np.array([window.x, window.y]), size)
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
    apart = math.dist(face.centre, other.centre)
    return apart < 0.55 * max(face.size, other.size) and (
        other.size < 3 * face.size or apart < face.size / 2
    )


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
        tilts = {round(face.tilt / 90) % 4 * 90 for face in faces if isinstance(face, Landmarks)}
        tilts = set(TILTS) if level == 1 else tilts or {0}
        tiles = _tiles(search.size, side)
        looks = [
            (replace(tile, tilt=tilt), FAR_DETECTOR, exposed)
            for tile in tiles
            for tilt in sorted(tilts)
        ]
        yield looks + [(tile, FAR_DETECTOR, evened) for tile in tiles], FAR_REACH * side


def _tiles(size: Size, side: float) -> list[Window]:
    def centres(length: int) -> Array:
        spare = max(0, length - side)
        count = 1 + math.ceil(spare / (side * (1 - TILE_OVERLAP)) - 0.05)
        return (length - 1) / 2 + np.linspace(-spare / 2, spare / 2, count)

    return [Window(x, y, side) for y in centres(size[1]) for x in centres(size[0])]
