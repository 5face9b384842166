"""`exhibit average`, on real portraits, on 39-megapixel pages, and on thousands of frames."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.speed.timing import EXHIBIT, decoding, frames_1080p, script, timed

LANDMARKING = """
import sys, threading, cv2, mediapipe
from pathlib import Path
cv2.setNumThreads(1)
def landmark(files):
    mesh = mediapipe.solutions.face_mesh.FaceMesh(static_image_mode=True)
    for file in files:
        mesh.process(cv2.cvtColor(cv2.imread(str(file)), cv2.COLOR_BGR2RGB))
files = sorted(Path(sys.argv[1]).glob("*.jpg"))
for half in (files[::2], files[1::2]):
    threading.Thread(target=landmark, args=(half,)).start()
"""
PLAIN_LOOP = """
import sys, cv2, numpy as np
from pathlib import Path
files = sorted(Path(sys.argv[1]).glob("*.jpg"))
total = np.zeros((1080, 1920, 3))
for file in files:
    total += cv2.imread(str(file))
cv2.imwrite(sys.argv[2], np.rint(total / len(files)).astype(np.uint8))
"""


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    yield from _faces(data, scratch)
    yield from _frames(data, scratch)
    yield from _pages(data, scratch)


def _average(folder: Path, scratch: Path, *options: str, repeats: int = 2):
    return timed(*EXHIBIT, "average", folder, "-o", scratch / "ours.png", *options, repeats=repeats)


def _faces(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    floor = timed(*script(LANDMARKING), data / "congress", repeats=2)
    ours = _average(data / "congress", scratch, "--align", "face", "--size", "600x750")
    yield (
        "`congress` at 600x750, over only decoding and landmarking it on two threads",
        "at most 2x",
        f"{ours.seconds / floor.seconds:.2f}x ({ours.seconds:.1f} s)",
    )


def _frames(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    folder = frames_1080p(data, scratch, 1000)
    plain = timed(*script(PLAIN_LOOP), folder, scratch / "plain.png", repeats=2)
    ours = _average(folder, scratch)
    pictures = (cv2.imread(str(scratch / name)) for name in ("ours.png", "plain.png"))
    yield (
        "Mean of 1,000 JPEGs of 1080p: speed against a plain OpenCV and NumPy loop",
        "at least 2x",
        f"{plain.seconds / ours.seconds:.2f}x ({ours.seconds:.1f} s)",
    )
    yield (
        "The same, largest difference from the loop",
        "1 level",
        f"{np.max(cv2.absdiff(*pictures))}",
    )
    many = frames_1080p(data, scratch, 10_000)
    large = _average(many, scratch, repeats=1)
    shutil.rmtree(many)
    yield (
        "Peak memory for 1,000 and for 10,000 of them",
        "under 1 GB, and flat",
        f"{ours.megabytes:.0f} MB and {large.megabytes:.0f} MB",
    )


def _pages(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    """What a page costs is the difference between the score once and the score four times over."""
    once, many = data / "score-beethoven", scratch / "pages"
    many.mkdir()
    for copy in range(4):
        for file in once.glob("*.tif"):
            (many / f"{copy}-{file.name}").write_bytes(file.read_bytes() + bytes(copy))
    floor = [timed(*decoding(folder), repeats=2).seconds for folder in (once, many)]
    for size, options in (("the default size", ()), ("840x1080", ("--size", "840x1080"))):
        ours = [
            _average(each, scratch, "--align", "page", *options).seconds for each in (once, many)
        ]
        yield (
            f"A 39-megapixel page, aligned and summed at {size}, over its decoding",
            "at most 1.5x",
            f"{(ours[1] - ours[0]) / (floor[1] - floor[0]):.2f}x for each further page; "
            f"{ours[0] / floor[0]:.2f}x for the whole command on 42",
        )
