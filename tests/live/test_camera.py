import time

import cv2
import numpy as np
import pytest

from exhibit.sources import camera
from exhibit.sources.camera import BLACK, FROZEN, NOT_CONNECTED, Camera, Setup
from tests.gallery import until, write_video


class Device:
    """Stands in for OpenCV's capture of a webcam. Red tells the time of each frame."""

    def __init__(self):
        self.state, self.opened, self.settings, self.count = "live", [], {}, 0

    def __call__(self, number, backend):
        self.opened.append(number)
        return self

    def isOpened(self):
        return self.state != "unplugged"

    def grab(self):
        time.sleep(0.005)
        self.count += self.state != "frozen"
        return self.isOpened()

    def retrieve(self):
        level = self.count % 3 if self.state == "black" else 100 + self.count % 101
        return True, np.full((24, 32, 3), level, np.uint8)

    def set(self, setting, value):
        self.settings[setting] = value

    def release(self):
        pass


@pytest.fixture
def plugged(monkeypatch):
    cameras = [(0, "Built-in", 200), (2, "Studio Cam", 200)]
    monkeypatch.setattr(camera, "connected", lambda: list(cameras))
    monkeypatch.setattr(camera, "_FAULT_AFTER", 0.6)
    monkeypatch.setattr(camera, "_RETRY", (0.05,))
    return cameras


@pytest.mark.parametrize(
    ("state", "fault"), [("unplugged", NOT_CONNECTED), ("frozen", FROZEN), ("black", BLACK)]
)
def test_a_fault_is_named_and_passes_by_itself(plugged, state, fault):
    device = Device()
    opened = Camera(Setup("studio"), device)
    assert opened.after(None, 5) and device.opened == [2]
    assert device.settings[cv2.CAP_PROP_FRAME_WIDTH] > 4000
    device.state = state
    until(lambda: opened.fault == fault, 10)
    time.sleep(0.4)
    assert opened.fault == fault
    device.state = "live"
    until(lambda: opened.fault is None and opened.after(opened.frame, 1), 10)
    opened.close()


def test_a_camera_is_found_again_by_name_under_another_number(plugged):
    device = Device()
    opened = Camera(Setup("2"), device)
    assert opened.after(None, 5)
    plugged[:] = [(2, "Built-in", 200), (5, "Studio Cam", 200)]
    device.state = "unplugged"
    until(lambda: device.opened[-1] == 5, 10)
    assert device.opened.count(2) == 1
    opened.close()


def test_a_video_loops_at_its_own_speed_turned_and_cropped(tmp_path):
    frames = [np.full((48, 64, 3), (0, 0, 50 + 20 * n), np.uint8) for n in range(10)]
    write_video(tmp_path / "reel.avi", frames, rate=10)
    opened = Camera(Setup(tmp_path / "reel.avi", rotate=90, crop=(0, 0, 1, 0.5)))
    opened.interval, seen = 0, [opened.after(None, 5)]
    while seen[-1].time - seen[0].time < 1.5:
        seen.append(opened.after(seen[-1], 5))
    opened.close()
    assert seen[0].pixels.shape == (32, 48, 3)
    reds = [round((frame.pixels[..., 0].mean() - 50) / 20) for frame in seen]
    advanced = sum(np.diff(reds) % 10)
    assert (
        min(np.diff(reds)) < 0 and 10 <= advanced <= 1 + 10.5 * (seen[-1].time - seen[0].time) + 2
    )
