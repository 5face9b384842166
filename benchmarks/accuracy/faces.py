"""How many faces are found, and how closely they are aligned."""

import csv
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy.images import image, images
from exhibit.align.aligner import Hints
from exhibit.align.face import Face
from exhibit.align.face.find import faces_in, find_faces
from exhibit.core.draw import draw
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, Region
from exhibit.core.pixels import Loaded, Source, as_grey, as_rgb, to_linear
from exhibit.core.placement import Placement

NATURAL_SCENES = ["coast", "forest", "mountain", "Opencountry"]
INNER_FACE = 109  # the first so many of the London authors' landmarks


def rows(data: Path) -> Iterator[tuple[str, str, str]]:
    any_turn = Face(max_turn=90, min_size=0)
    yield "Faces found: `congress`", "99%", found(Face(), images(data / "congress"))
    for name, target in ("congress-historic", "90%"), ("met-paintings", "all"):
        measured = found(Face(max_turn=90), images(data / name))
        yield f"Faces found: `{name}`, `max_turn: 90`", target, measured

    groups = data / "groups-and-noface"
    with (groups / "metadata.csv").open(newline="") as file:
        counts = {groups / row["file"]: int(row["faces"]) for row in csv.DictReader(file)}
    empty = (image(path) for path, count in counts.items() if not count)
    yield "Faces found: pictures with no face", "none", found(any_turn, empty)
    scenes = (each for name in NATURAL_SCENES for each in images(data / "scenes8" / name))
    yield "Faces found: natural scenes of `scenes8`", "none", found(any_turn, scenes)
    right = [len(find_faces(image(path))) == count for path, count in counts.items() if count]
    yield "Groups whose faces match the model-labelled count", "", f"{sum(right)} of {len(right)}"

    fronts = sorted((data / "london").glob("*_front/*.jpg"))
    darker = (two_stops_darker(image(path)) for path in fronts)
    yield "Faces found: `london` front views, two stops darker", "all", found(Face(), darker)

    marked = sorted((data / "london" / "neutral_front").glob("*.jpg"))
    eyes, mesh = (aligned_marks(Face(warp=warp), marked) for warp in ("eyes", "mesh"))
    pupils, ratio = scatter(eyes[:, :2]), scatter(mesh) / scatter(eyes)
    yield "`london` pupil scatter, `warp: eyes`", "under 1% of the eye distance", f"{pupils:.2%}"
    yield "`london` inner-face scatter, `mesh` over `eyes`", "at most 0.62", f"{ratio:.3f}"
    drift = f"{worst_drift(images(data / 'same-person')):.1%} of the eye distance"
    yield "`same-person`: furthest of the four from their mean", "coincide", drift


def found(aligner: Face, sources: Iterable[Source]) -> str:
    def has_face(source: Source) -> bool:
        try:
            return bool(aligner.locate(source, Hints()))
        except Unusable:
            return False

    with ThreadPoolExecutor(cpu_count()) as pool:
        results = list(pool.map(has_face, sources))
    return f"{sum(results)} of {len(results)} ({np.mean(results):.1%})"


def two_stops_darker(source: Source) -> Source:
    """A quarter of the light, by the sRGB curve."""
    light = to_linear(np.linspace(0, 1, 256))
    darker = np.interp(light / 4, light, np.arange(256)).round().astype(np.uint8)
    return Loaded(darker[source.raster().pixels])


def placed(aligner: Face, source: Source) -> Placement:
    return aligner.place(aligner.locate(source, Hints())[0], aligner.reference([], 1))


def aligned_marks(aligner: Face, paths: list[Path]) -> Array:
    """The authors' landmarks after alignment, in their own mean eye distance."""
    marks = np.array(
        [
            placed(aligner, image(path)).carry(
                np.loadtxt(path.with_suffix(".tem"), skiprows=1, max_rows=INNER_FACE)
            )
            for path in paths
        ]
    )
    return marks / np.linalg.norm(marks[:, 0] - marks[:, 1], axis=1).mean()


def scatter(marks: Array) -> float:
    """The root mean square distance of each landmark from its mean place."""
    return float(np.sqrt(((marks - marks.mean(axis=0)) ** 2).sum(axis=-1).mean()))


def worst_drift(sources: list[Source]) -> float:
    """By optical flow over the eyes, nose and mouth, which owes nothing to our landmarks."""
    canvas = Region.whole((400, 400))
    drawn = [draw(each, placed(Face(), each), canvas).pixels for each in sources]
    mean = np.mean([as_rgb(each) for each in drawn], axis=0).astype(np.uint8)
    face = faces_in(mean)[0]
    (left, top), (right, _), (_, bottom) = face.marks.astype(int)
    flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    steps = (flow.calc(as_grey(mean), as_grey(each), None) for each in drawn)
    drifts = (np.linalg.norm(step[top:bottom, left:right], axis=-1).mean() for step in steps)
    return float(max(drifts) / (right - left))
