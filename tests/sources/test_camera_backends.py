"""OpenCV's camera backends differ in what a number means."""

from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from exhibit.sources import camera
from exhibit.sources.camera import Camera, Setup


def first_frame(setup, **behaviour):
    device = Mock(**{"retrieve.return_value": (True, np.full((8, 8, 3), 99, np.uint8))} | behaviour)
    opened = Camera(setup, lambda *_: device)
    frame = opened.after(None, 10)
    opened.close()
    return frame, device


@pytest.mark.parametrize(("backend", "manual"), [(cv2.CAP_V4L2, 1), (cv2.CAP_MSMF, 0)])
def test_a_fixed_exposure_turns_the_automatic_one_off(monkeypatch, backend, manual):
    monkeypatch.setattr(camera, "connected", lambda: [(0, "Built-in", backend)])
    _, device = first_frame(Setup("0", exposure=-6))
    device.set.assert_any_call(cv2.CAP_PROP_AUTO_EXPOSURE, manual)


@pytest.mark.parametrize("unknown", [0, -1])
def test_a_rehearsal_of_unknown_rate_plays_at_the_usual_one(tmp_path, unknown):
    (tmp_path / "a.mp4").touch()
    frame, device = first_frame(Setup(tmp_path / "a.mp4"), **{"get.return_value": unknown})
    assert frame and device.grab.call_count < 300
