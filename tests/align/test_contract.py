"""What every aligner owes the studio, whose workers may be other processes."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from exhibit.align import ALIGNERS
from exhibit.align.aligner import Hints
from exhibit.align.fit import Fit
from exhibit.core.draw import draw
from exhibit.core.geometry import Region, corners, moved, shift
from exhibit.core.pixels import Loaded
from tests.align.test_congeal import cart
from tests.align.test_features import shot
from tests.align.test_page import BOOK, raw

EYES = np.array([[40.0, 50], [70, 52], [110, 55], [140, 54]])
WORKER = """
import pickle, sys, cv2
from tests.align.test_contract import drawn
cv2.setRNGSeed(7)
cv2.setNumThreads(3)
pickle.dump([drawn(*job) for job in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
"""


def example(keyword, n):
    if keyword == "page":
        return Loaded(raw(BOOK[n])), Hints()
    if keyword == "features":  # the last is zoomed, so it needs keypoints
        return shot(np.diag([1 + n // 2 * 0.3] * 2 + [1]) @ shift(-100 - 5 * n, -60)), Hints()
    points = EYES[: 2 if keyword == "face" else 4] + 3 * n
    return cart(n)[0], Hints(points=points, corners=corners((60, 40)) + 20 + n)


@threadpool_limits.wrap(1, "blas")  # as every worker has it: the count changes how sums round
def drawn(aligner, reference, source, hints):
    placement = aligner.place(aligner.locate(source, hints)[0], reference)
    return placement, draw(source, placement, Region.whole((90, 70))).pixels


def test_a_fresh_process_places_and_draws_a_newcomer_exactly_alike():
    jobs = []
    for kind in ALIGNERS:
        aligner = kind()
        found = [aligner.locate(*example(kind.keyword, n))[0] for n in range(2)]
        reference = aligner.reference(pickle.loads(pickle.dumps(found)), None)
        jobs.append((aligner, reference, *example(kind.keyword, 2)))
    run = subprocess.run(
        [sys.executable, "-c", WORKER], input=pickle.dumps(jobs), capture_output=True, check=True
    )
    for job, (placement, pixels) in zip(jobs, pickle.loads(run.stdout), strict=True):
        ours, our_pixels = drawn(*job)
        assert np.array_equal(placement.matrix, ours.matrix), job[0]
        assert np.array_equal(pixels, our_pixels), job[0]
        assert placement.fields == ours.fields
        assert set(placement.fields or ()) <= set(job[0].measures)
        assert len(pickle.dumps(placement)) < 20_000
        if job[1].shape:
            assert placement.bend.anchors is job[1].shape.anchors


@pytest.mark.parametrize(
    ("mode", "extent"), [("cover", [2, 1]), ("contain", [1, 0.5]), ("stretch", [1, 1])]
)
def test_fit_centres_a_wide_image_on_a_square(mode, extent):
    fit = Fit(mode=mode)
    matrix = fit.place((200, 100), fit.reference([(200, 100)], 1)).matrix
    start, _, end, _ = moved(matrix, corners((200, 100)))
    assert (end - start, end + start) == (pytest.approx(extent), pytest.approx([1, 1]))
