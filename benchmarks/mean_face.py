"""Derives the reference shape of the `face` aligner from a folder of portraits.

    python -m benchmarks.mean_face DATA/congress

The shape in the package is the symmetrised mean of 560 public-domain portraits of members of the
US Congress. Changing it changes every cached placement and every sum of faces.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.accuracy.images import image
from exhibit.align.face.detect import sightings
from exhibit.align.face.landmarks import MEAN_FACE_FILE, counterparts, rigid_fit
from exhibit.align.face.mesh import PUPILS, read_mesh, window_around
from exhibit.align.face.networks import NEAR_DETECTOR
from exhibit.align.face.window import Lens, Window
from exhibit.core.geometry import Array, moved, similarity


def shapes(folder: Path) -> Iterator[Array]:
    """Each portrait's landmarks, with its pupils a unit apart on the x axis."""
    for path in sorted(folder.glob("*.jpg")):
        lens = Lens(image(path))
        width, height = lens.size
        whole = Window(width / 2, height / 2, max(width, height))
        for seen in sightings(lens, whole, NEAR_DETECTOR)[:1]:
            points, _ = read_mesh(lens, window_around(read_mesh(lens, seen.window)[0]))
            matrix = similarity(points[PUPILS, :2], [[-0.5, 0], [0.5, 0]])
            depths = (points[:, 2] - points[PUPILS, 2].mean()) * np.hypot(*matrix[:2, 0])
            yield np.column_stack([moved(matrix, points[:, :2]), depths])


def symmetrised_mean(faces: list[Array]) -> Array:
    rough = np.mean(faces, axis=0)
    mirror = counterparts(rough)
    for _ in range(3):  # each round faces the front more squarely, and so pairs more surely
        rough = (rough + rough[mirror] * [-1, 1, 1]) / 2
        fits = [rigid_fit(rough, face) for face in faces]
        mean = np.mean([f @ turn / size for f, (turn, size) in zip(faces, fits, strict=True)], 0)
        mean -= mean[PUPILS].mean(axis=0)
        rough, mirror = mean, counterparts(mean)
    assert (mirror[mirror] == np.arange(len(mirror))).all(), "some landmark has no twin"
    mean = (mean + mean[mirror] * [-1, 1, 1]) / 2
    return mean / np.ptp(mean[PUPILS, 0])


if __name__ == "__main__":
    shape = symmetrised_mean(list(shapes(Path(sys.argv[1]))))
    header = "x, y and depth of each landmark, in eye distances. Made by benchmarks/mean_face.py."
    np.savetxt(MEAN_FACE_FILE, shape, fmt="%.4f", delimiter=",", header=header)
