"""How well scenes and objects align."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy.images import images
from exhibit.align.aligner import Aligner, Hints
from exhibit.align.congeal import Congeal
from exhibit.align.features import Features
from exhibit.align.fit import Fit
from exhibit.core.draw import draw
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, Region, moved, rotation, scale, shift
from exhibit.core.pixels import Loaded, Source, as_grey
from exhibit.core.placement import Placement
from exhibit.core.units import Size

Row = tuple[str, str, str]


def rows(data: Path) -> Iterator[Row]:
    yield from _boat(data / "homography-boat")
    yield from _places(data)
    yield from _objects(data / "objects-caltech")
    yield from _aeroplane_boxes(data / "objects-caltech")


def _placed(aligner: Aligner, sources: Sequence[Source]) -> tuple[float, dict[int, Placement]]:
    """The canvas's aspect, and by position the placements of those that are not set aside."""
    found = [aligner.locate(source, Hints())[0] for source in sources]
    reference = aligner.reference(found[: aligner.sample_size], None)
    placements = {}
    for index, each in enumerate(found):
        try:
            placements[index] = aligner.place(each, reference)
        except Unusable:
            continue
    return reference.aspect, placements


def _distance(one: Array, other: Array, size: Size) -> float:
    """The mean distance between where two matrices put a grid over an image."""
    grid = np.stack(np.meshgrid(*(np.linspace(0, side - 1, 20) for side in size)), axis=-1)
    return float(np.linalg.norm(moved(one, grid) - moved(other, grid), axis=-1).mean())


def _boat(folder: Path) -> Iterator[Row]:
    sources = images(folder, "*.pgm")
    placed = _placed(Features(), sources)[1]
    for index in range(1, 5):
        measured = "set aside"
        if index in placed:
            found = np.linalg.inv(placed[index].matrix) @ placed[0].matrix
            published = np.loadtxt(folder / f"H1to{index + 1}p")
            measured = f"{_distance(found, published, sources[0].size):.2f} px"
        yield f"`homography-boat` image {index + 1}, mean error", "within 1 px", measured


def _places(data: Path) -> Iterator[Row]:
    burst, forest = images(data / "burst-handheld"), images(data / "webcam-forest-year")
    yield (
        "`burst-handheld` registered",
        "all",
        f"{len(_placed(Features(), burst)[1])} of {len(burst)}",
    )

    strangers = images(data / "scenes8" / "forest")[:10]
    placed = _placed(Features(), forest + strangers)[1]
    joined = sum(index < len(forest) for index in placed)
    yield "`webcam-forest-year` registered", "all", f"{joined} of {len(forest)}"
    yield "other forests taken for it", "none", f"{len(placed) - joined} of {len(strangers)}"

    random, size = np.random.default_rng(0), forest[0].size
    centre = np.divide(size, 2)
    knocks = [np.eye(3)] + [
        shift(*centre + random.uniform(-15, 15, 2))
        @ rotation(random.uniform(-4, 4))
        @ shift(*-centre)
        for _ in forest[1:]
    ]
    knocked = [
        Loaded(cv2.warpAffine(source.raster().pixels, knock[:2], size, flags=cv2.INTER_CUBIC))
        for source, knock in zip(forest, knocks, strict=True)
    ]
    again = _placed(Features(), knocked)[1]
    back = np.linalg.inv(placed[0].matrix)
    errors = [
        _distance(back @ again[index].matrix @ knocks[index], back @ placed[index].matrix, size)
        for index in again.keys() & placed.keys() - {0}
    ]
    yield (
        "`webcam-forest-year`, shifted up to 15 px and turned up to 4 degrees",
        "all",
        f"{len(again)} of {len(forest)}; they land {np.median(errors):.1f} px (median) and at most "
        f"{max(errors):.1f} px from the unmoved frames",
    )


def _objects(folder: Path) -> Iterator[Row]:
    for kind in ("airplanes", "watch", "car_side"):
        sources = images(folder / kind)
        runs = [_placed(aligner, sources) for aligner in (Fit(), Congeal(), Congeal(bend=0))]
        fit, bent, rigid = (_sharpness(sources, *run) for run in runs)
        yield (
            f"`congeal` on `{kind}`: edge strength of the mean, against `fit`",
            "sharper",
            f"{bent / fit:.2f}x ({rigid / fit:.2f}x with `bend: 0`)",
        )


def _aeroplane_boxes(folder: Path) -> Iterator[Row]:
    """These pictures were cropped around their boxes, so they are also tried out of register."""
    sources = images(folder / "airplanes")
    with (folder / "Airplanes.csv").open() as file:
        table = {row[1]: row[2:6] for row in csv.reader(file)}
    truths = np.array([table[source.path.name] for source in sources], float)
    random = np.random.default_rng(0)
    for what, amount in (("as they come", 0), ("shifted and scaled by up to 12%", 0.12)):
        knocks, knocked = [], []
        for source in sources:
            centre, (x, y, zoom) = np.divide(source.size, 2), random.uniform(-amount, amount, 3)
            knock = shift(*centre + source.size * np.array([x, y])) @ scale(1 + zoom)
            knocks.append(knock @ shift(*-centre))
            pixels = source.raster().pixels
            knocked.append(
                Loaded(cv2.warpAffine(pixels, knocks[-1][:2], source.size, borderValue=(255,) * 3))
            )
        fit, congealed = (
            _overlap([each.matrix @ knocks[index] for index, each in placed.items()], truths)
            for _, placed in (_placed(Fit(), knocked), _placed(Congeal(), knocked))
        )
        yield (
            f"`congeal` on `airplanes`, {what}: overlap of the true boxes with their median",
            f"`fit` gives {fit:.2f}",
            f"{congealed:.2f}",
        )


def _sharpness(sources: Sequence[Source], aspect: float, placed: dict[int, Placement]) -> float:
    """The mean gradient in the middle of the mean, clear of any borders and above its grain."""
    width, height = round(280 * aspect**0.5), round(280 / aspect**0.5)
    total, weights = np.zeros((2, height, width))
    for index, placement in placed.items():
        layer = draw(sources[index], placement, Region.whole((width, height)))
        weight = 1 if layer.weight is None else layer.weight / 255
        total, weights = total + as_grey(layer.pixels) * weight, weights + weight
    mean = cv2.GaussianBlur(total / np.maximum(weights, 1e-9), (0, 0), 1.5)
    middle = mean[height // 5 : -height // 5, width // 5 : -width // 5]
    return float(np.hypot(*np.gradient(middle)).mean())


def _overlap(matrices: Sequence[Array], truths: Array) -> float:
    """The mean intersection over union."""
    boxes = []
    for matrix, (top, bottom, left, right) in zip(matrices, truths, strict=True):
        x, y = (left + right) / 2, (top + bottom) / 2
        sides = moved(matrix, [[left, y], [x, top], [right, y], [x, bottom]])
        boxes.append(sides[range(4), [0, 1, 0, 1]].reshape(2, 2))
    starts, ends = np.transpose(boxes, (1, 0, 2))
    start, end = np.median(boxes, axis=0)
    shared = (np.minimum(ends, end) - np.maximum(starts, start)).clip(0).prod(axis=1)
    return float((shared / ((ends - starts).prod(axis=1) + (end - start).prod() - shared)).mean())
