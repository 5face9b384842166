"""Faces found by MediaPipe's face mesh, and bent triangle by triangle with OpenCV."""

import threading
from collections.abc import Callable, Iterator

import cv2
import mediapipe
import numpy as np

from benchmarks.peers.arrays import mean_of, means_by, save
from benchmarks.peers.task import Task, threads

_EYES = [33, 263]  # their outer corners
_COARSE = 4  # the bend is worked out on a grid of so many pixels
_own = threading.local()


def face(task: Task) -> None:
    save(task, mean_of(Sitting(task).bent()))


def pair(task: Task) -> None:
    save(task, mean_of(Sitting(task, faces=2).bent()))


def caricature(task: Task) -> None:
    sitting = Sitting(task)
    colours, shapes = sitting.by_decade()
    colour, shape = np.mean([*colours.values()], axis=0), sitting.shape
    further = ((1.2 * colours[n] - 0.2 * colour, 2 * shapes[n] - shape) for n in colours)
    save(task, *(bender(to, task)(picture, shape) for picture, to in further))


def transfer(task: Task) -> None:
    sitting = Sitting(task)
    colours, shapes = sitting.by_decade()
    colour = bender(sitting.shape, task)(sitting.images[0], sitting.places[0])
    colour = colour + colours["2000"] - colours["1960"]
    shape = sitting.shapes[0] + shapes["2000"] - shapes["1960"]
    save(task, bender(shape, task)(colour, sitting.shape))


class Sitting:
    """The images that hold so many faces, with their points in the image and on the canvas."""

    def __init__(self, task: Task, faces: int = 1) -> None:
        found = list(task.each(lambda file: _located(file, faces, task)))
        self.task, self.kept = task, [n for n, each in enumerate(found) if each]
        self.images, self.places, self.shapes = zip(*filter(None, found), strict=True)
        self.shape = np.mean(self.shapes, axis=0)

    def bent(self) -> Iterator[np.ndarray]:
        return threads.map(bender(self.shape, self.task), self.images, self.places)

    def by_decade(self) -> tuple[dict, dict]:
        """Each decade's mean colours, and its mean shape."""
        decades = np.array(self.task.column("decade"))[self.kept]
        return means_by(self.bent(), decades), means_by(self.shapes, decades)


def _located(file: str, faces: int, task: Task) -> tuple | None:
    if not hasattr(_own, "mesh"):
        _own.mesh = mediapipe.solutions.face_mesh.FaceMesh(True, max_num_faces=faces)
    image = cv2.imread(file)
    found = _own.mesh.process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB)).multi_face_landmarks or []
    if len(found) < faces:
        return None
    meshes = np.array([[(point.x, point.y) for point in each.landmark] for each in found])
    meshes = meshes[meshes[:, 0, 0].argsort()] * image.shape[1::-1]
    anchors = meshes[0, _EYES] if faces == 1 else meshes[:, _EYES].mean(axis=1)
    spread = 0.13 if faces == 1 else 0.22
    wanted = np.array([(0.5 - spread, 0.4), (0.5 + spread, 0.4)]) * task.size
    matrix, _ = cv2.estimateAffinePartial2D(anchors, wanted)
    points = meshes[:, ::3].reshape(-1, 2)
    rim = np.array([(x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1) if (x, y) != (0.5, 0.5)])
    rim *= task.size
    places = np.vstack([points, cv2.transform(rim[None], cv2.invertAffineTransform(matrix))[0]])
    shape = np.vstack([cv2.transform(points[None], matrix)[0], rim])
    return image, places.astype(np.float32), shape.astype(np.float32)


def bender(shape: np.ndarray, task: Task) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """A function that bends an image from its own points to this shape."""
    width, height = task.size
    mesh = cv2.Subdiv2D((-width, -height, 3 * width, 3 * height))
    mesh.insert(shape.tolist())
    corners = mesh.getTriangleList().reshape(-1, 3, 2)
    triangles = np.abs(corners[:, :, None] - shape).sum(axis=3).argmin(axis=2)
    which = np.zeros((height // _COARSE, width // _COARSE), np.int32)
    for number, triangle in enumerate(corners):
        cv2.fillConvexPoly(which, np.rint(triangle / _COARSE).astype(np.int32), number)
    y, x = (np.indices(which.shape) + 0.5) * _COARSE - 0.5
    inverses = np.linalg.pinv(np.dstack([corners, np.ones((len(corners), 3))]))
    weights = np.einsum("yxi,yxij->yxj", np.dstack([x, y, np.ones_like(x)]), inverses[which])
    weights, which = weights.astype(np.float32)[:, :, None], triangles[which]

    def bend(image: np.ndarray, points: np.ndarray) -> np.ndarray:
        where = cv2.resize((weights @ points.take(which, axis=0))[:, :, 0], task.size)
        return cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    return bend
