"""Facer's average face, as its README gives it. It runs in an environment of its own."""

import os

from benchmarks.peers.task import Task

os.environ.setdefault(
    "FACER_PREDICTOR_PATH", "/usr/share/dlib/shape_predictor_68_face_landmarks.dat"
)


def face(task: Task) -> None:
    from facer import facer  # which loads the predictor

    images = facer.load_images(str(task.folder / "images"))
    landmarks, faces = facer.detect_face_landmarks(images, save_landmarks=False)
    facer.create_average_face(faces, landmarks, task.size, output_file=task.file())
