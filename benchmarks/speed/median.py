"""The exact median against NumPy's, and its memory on a long film."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.speed.timing import EXHIBIT, frames_1080p, script, timed

NUMPY = """
import pathlib, sys, cv2, numpy
stack = numpy.stack([cv2.imread(str(file)) for file in sorted(pathlib.Path(sys.argv[1]).iterdir())])
cv2.imwrite(sys.argv[2], numpy.median(stack, axis=0).round().astype(numpy.uint8))
"""


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    ours, theirs = scratch / "median.png", scratch / "median-numpy.png"
    median = [*EXHIBIT, "average", "--method", "median", "-o", ours]
    frames = frames_1080p(data, scratch, 200)
    peer, run = timed(*script(NUMPY), frames, theirs), timed(*median, frames, repeats=2)
    yield (
        "Median of 200 frames of 1080p, against `numpy.median`",
        "5x faster",
        f"{peer.seconds / run.seconds:.1f}x",
    )
    difference = np.max(cv2.absdiff(cv2.imread(str(ours)), cv2.imread(str(theirs))))
    yield "Its largest difference from NumPy's, in levels", "1, by rounding", str(difference)
    run = timed(*median, frames_1080p(data, scratch, 2000))
    yield "Median of 2,000 frames of 1080p, peak memory", "1,000 MB", f"{run.megabytes:,.0f} MB"
