"""Finds the faces in an image, trying harder only when a quick look is unsure."""

from exhibit.align.face.detect import sightings
from exhibit.align.face.landmarks import Landmarks
from exhibit.align.face.mesh import read_mesh
from exhibit.align.face.networks import FAR_DETECTOR, NEAR_DETECTOR
from exhibit.align.face.window import Lens, Window
from exhibit.core.pixels import Source


def find_faces(source: Source) -> list[Landmarks]:
    lens = Lens(source)
    width, height = source.size
    whole = Window(width / 2, height / 2, max(width, height))
    for detector in NEAR_DETECTOR, FAR_DETECTOR:
        seen = [each for each in sightings(lens, whole, detector) if each.score > 0.6]
        read = [read_mesh(lens, each.window) for each in seen]
        if faces := [Landmarks(points) for points, presence in read if presence > 0]:
            return faces
    return []
