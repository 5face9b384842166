import csv
import subprocess
import sys
from collections import Counter
from functools import cache
from typing import get_args

import cv2
import numpy as np
import pytest
from PIL import Image

from exhibit.sources.samples import SampleName, draw_sample

# Count, size, and how many values each field takes.
EXPECTED = {
    "portraits": (96, (480, 600), {"era": 4, "year": 40}),
    "pages": (48, (1000, 1500), {"chapter": 4, "side": 2}),
    "score": (24, (1200, 1550), {"movement": 3}),
    "skies": (120, (720, 480), {"light": 6}),
}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """Draws a set once, and gives its metadata rows with `file` as a full path."""

    @cache
    def rows(name):
        folder = tmp_path_factory.mktemp(name)
        draw_sample(name, folder)
        with (folder / "metadata.csv").open(newline="") as stream:
            return [{**row, "file": folder / row["file"]} for row in csv.DictReader(stream)]

    return rows


def pixels(row, mode="RGB"):
    with Image.open(row["file"]) as image:
        return np.asarray(image.convert(mode))


def straightened_ink(row):
    """The page's ink, turned by the angle of the tightest box around its body."""
    ink = (pixels(row, "L") < 170).astype(np.uint8)
    centre, _, angle = cv2.minAreaRect(cv2.findNonZero(ink))
    skew = (angle + 45) % 90 - 45
    assert abs(skew) < 2.2
    return cv2.warpAffine(ink, cv2.getRotationMatrix2D(centre, skew, 1), ink.shape[::-1])


@pytest.mark.parametrize("name", get_args(SampleName))
def test_every_image_is_distinct_and_has_a_row(sample, name):
    count, size, fields = EXPECTED[name]
    rows = sample(name)
    files = [row["file"] for row in rows]
    assert files == sorted(files[0].parent.glob("*.jpg"))
    assert len({file.read_bytes() for file in files}) == count
    assert pixels(rows[-1]).shape[1::-1] == size
    assert {key: len({row[key] for row in rows}) for key in rows[0]} == {"file": count, **fields}


@pytest.mark.parametrize("name", get_args(SampleName))
def test_a_set_is_the_same_every_time(sample, name, tmp_path, monkeypatch):
    first_rows = sample(name)[:2]
    monkeypatch.setattr(f"exhibit.sources.samples.{name}.COUNT", len(first_rows))
    draw_sample(name, tmp_path)
    for row in first_rows:
        assert (tmp_path / row["file"].name).read_bytes() == row["file"].read_bytes()


def test_importing_loads_no_drawing_library():
    code = "import sys, exhibit.sources.samples; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "cv2", "PIL"} & set(loaded)


def test_every_face_is_found_with_landmarks_on_its_pupils(sample):
    from mediapipe import solutions

    pupils, cheek = (468, 473), 50  # landmark numbers
    cheek_tones = []
    with (
        solutions.face_mesh.FaceMesh(static_image_mode=True, refine_landmarks=True) as mesh,
        solutions.face_detection.FaceDetection(model_selection=0) as near,
        solutions.face_detection.FaceDetection(model_selection=1) as far,
    ):
        for row in sample("portraits"):
            image, grey = pixels(row), pixels(row, "L")
            assert len(near.process(image).detections) == len(far.process(image).detections) == 1
            marks = mesh.process(image).multi_face_landmarks[0].landmark
            left, right, skin = (
                cv2.getRectSubPix(grey, (5, 5), (marks[i].x * 480, marks[i].y * 600))
                for i in (*pupils, cheek)
            )
            assert max(left.min(), right.min()) < 0.6 * skin.mean()
            cheek_tones.append(skin.mean())
    assert max(cheek_tones) > 2 * min(cheek_tones)


@pytest.mark.parametrize(("name", "field"), [("portraits", "era"), ("skies", "light")])
def test_colour_alone_tells_the_kinds_apart(sample, name, field):
    rows = sample(name)
    kinds = np.array([row[field] for row in rows])
    colours = np.array([cv2.imread(row["file"], cv2.IMREAD_REDUCED_COLOR_8) for row in rows])
    means = {kind: colours[kinds == kind].mean(axis=0) for kind in set(kinds)}
    nearest = [min(means, key=lambda kind: np.linalg.norm(c - means[kind])) for c in colours]
    assert np.mean(kinds == nearest) > 0.9
    assert len(set(Counter(kinds).values())) == 1


def test_text_keeps_to_one_grid_and_the_margins_alternate(sample):
    lefts = {"left": [], "right": []}
    for row in sample("pages")[:12]:
        ink = straightened_ink(row)
        left, _, width, _ = cv2.boundingRect(ink)
        lefts[row["side"]].append(left)
        spectrum = abs(np.fft.rfft(ink.sum(axis=1)))
        assert len(ink) / (20 + spectrum[20:].argmax()) == pytest.approx(35, abs=0.5)
        assert width == pytest.approx(730, abs=4)
    assert np.mean(lefts["left"]) > np.mean(lefts["right"]) + 25


def test_a_score_page_has_twelve_staves_of_five_lines(sample):
    ink = (pixels(sample("score")[1], "L") < 170).astype(np.float32)
    turns = (cv2.getRotationMatrix2D((600, 775), angle, 1) for angle in np.arange(-2, 2, 0.05))
    profiles = (cv2.warpAffine(ink, turn, (1200, 1550)).sum(axis=1) for turn in turns)
    ruled = max(profiles, key=np.var) > 750
    assert np.count_nonzero(ruled[1:] & ~ruled[:-1]) == 60
