"""How exactly the `page` aligner straightens, stacks and finds pages."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy.images import image
from exhibit.align.aligner import Hints
from exhibit.align.page import Page
from exhibit.core.draw import draw
from exhibit.core.geometry import Array, Region, corners, moved, rotation, shift
from exhibit.core.pixels import Loaded, Source, as_grey, size_of
from exhibit.core.placement import Placement
from exhibit.sources.formats import IMAGE_NAME, ImageFile, read_headers

SCANS = ("book-goethe", "book-colour-arsace", "score-beethoven", "pdf-scan")
PAGES_OF_EACH = 24
FILLS = (255, 0, 40)


def rows(data: Path) -> Iterator[tuple[str, str, str]]:
    books = {name: _pages(data / name) for name in SCANS}
    yield from _turned_pages([page for pages in books.values() for page in pages])
    yield _baselines(data / "book-colour-arsace")
    yield _photographs(data / "page-photos")
    for name, pages in books.items():
        yield _stacking(name, pages)


def _pages(folder: Path) -> list[Loaded]:
    files = sorted(path for path in folder.iterdir() if IMAGE_NAME.search(path.name))
    found = [(path, header) for path in files for header in read_headers(path)]
    chosen = found[:: -(-len(found) // PAGES_OF_EACH)]
    return [Loaded(ImageFile(*page).view(1800).pixels) for page in chosen]


def _placed(sources: Sequence[Source]) -> tuple[list[Placement], float]:
    page = Page()
    found = [page.locate(source, Hints())[0] for source in sources]
    reference = page.reference(found, None)
    return [page.place(leaf, reference) for leaf in found], reference.aspect


def _angle(source: Source) -> float:
    """How far clockwise the page lay, read from its matrix as anyone with a report would."""
    (placement,), aspect = _placed([source])
    return -float(np.degrees(np.arctan2(placement.matrix[1, 0], placement.matrix[0, 0] * aspect)))


def _turned(pixels: Array, degrees: float, fill: int, enlarge: bool) -> Loaded:
    size = np.array(size_of(pixels))
    frame = np.ptp(moved(rotation(degrees), corners(size_of(pixels))), axis=0) if enlarge else size
    matrix = shift(*frame / 2) @ rotation(degrees) @ shift(*-size / 2)
    width, height = np.rint(frame).astype(int)
    return Loaded(cv2.warpAffine(pixels, matrix[:2], (width, height), borderValue=(fill,) * 3))


def _turned_pages(pages: Sequence[Loaded]) -> Iterator[tuple[str, str, str]]:
    random = np.random.default_rng(0)
    errors, upright, righted = [], [], []
    for number, page in enumerate(pages):
        pixels, own = page.raster().pixels, _angle(page)
        upright.append(abs(own) < 45)
        for fill in FILLS:
            degrees = random.uniform(-15, 15)
            copy = _turned(pixels, degrees, fill, enlarge=bool(random.integers(2)))
            errors.append(abs(_angle(copy) - own - degrees))
        quarter = 90 if number % 2 else -90
        righted.append(abs(_angle(_turned(pixels, quarter, 255, True)) - own - quarter) < 1)
    yield (
        "Pages turned by up to 15°: skew within 0.1°",
        "98%",
        f"{np.mean(np.array(errors) <= 0.1):.1%} of {len(errors)}; median {np.median(errors):.3f}°",
    )
    yield "Upright pages left upright", "all", f"{sum(upright)} of {len(pages)}"
    yield "Pages on their side set the right way up", "-", f"{sum(righted)} of {len(pages)}"


def _baselines(folder: Path) -> tuple[str, str, str]:
    errors = []
    for alto in sorted(folder.glob("*.xml")):
        lines = re.findall(r'BASELINE="([^"]+)"', alto.read_text(encoding="utf-8"))
        points = [np.array(line.replace(",", " ").split(), float).reshape(-1, 2) for line in lines]
        spans = np.array([line[-1] - line[0] for line in points])
        across, down = spans[spans[:, 0] > 0.7 * spans[:, 0].max()].T
        path = next(folder.glob(f"{alto.stem}.*.jpeg"))
        found = _angle(image(path))
        errors.append(abs(found - np.degrees(np.median(np.arctan2(down, across)))))
    measured = f"median {np.median(errors):.2f}°, worst {max(errors):.2f}°"
    return f"`{folder.name}`: skew against the published baselines", "-", measured


def _photographs(folder: Path) -> tuple[str, str, str]:
    errors = []
    for truth in sorted(folder.glob("*.corners.json")):
        given = json.loads(truth.read_text(encoding="utf-8"))
        path = folder / given["image"]
        source = image(path)
        (placement,), _ = _placed([source])
        found = moved(np.linalg.inv(placement.matrix), [[0, 0], [1, 0], [1, 1], [0, 1]])
        misses = np.linalg.norm(found[:, None] - given["corners"], axis=2).min(axis=0)
        errors.append(misses.max() / np.hypot(*source.size))
    measured = f"worst {max(errors):.2%} in {len(errors)} photographs"
    return f"`{folder.name}`: corners, as a share of the diagonal", "1.5%", measured


def _stacking(name: str, pages: Sequence[Loaded]) -> tuple[str, str, str]:
    """How much of the single pages' contrast between line and gap is left in their mean."""
    placements, aspect = _placed(pages)
    region = Region.whole((round(1200 * aspect), 1200))
    profiles = [
        np.diff(
            as_grey(draw(page, placement, region).pixels)[
                :, region.width // 4 : -region.width // 4
            ].mean(axis=1)
        )
        for page, placement in zip(pages, placements, strict=True)
    ]
    thirds = np.split(np.array(profiles)[:, 120:1080], 3, axis=1)
    kept = [part.mean(axis=0).std() / part.std(axis=1).mean() for part in thirds]
    what = f"`{name}`: line contrast kept by the mean at the top, middle and foot"
    return what, "-", ", ".join(f"{share:.0%}" for share in kept)
