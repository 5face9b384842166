"""A real player on a virtual screen, for the tests and the benchmarks."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import cv2
import numpy as np
import psutil
import pytest
from PIL import ImageGrab

needs_screen = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


def until(condition, seconds=60, every=0.05):
    """The condition's first true value."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "timed out"
        time.sleep(every)
    return value


class Gallery:
    def __init__(self, display, show):
        self.display, self.show = display, show
        self.data = show.with_suffix(".data")
        self.process = None

    def play(self, *options):
        (self.data / "status.json").unlink(missing_ok=True)
        environment = os.environ | {"DISPLAY": self.display, "SDL_VIDEODRIVER": "x11"}
        command = [sys.executable, "-m", "exhibit", "play", self.show, *options]
        self.process = subprocess.Popen(command, env=environment)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def children(self, name=""):
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.Error):
                found += [child] if name in child.cmdline()[-1] else []
        return found

    def status(self):
        try:
            return json.loads((self.data / "status.json").read_bytes())
        except OSError:
            return {}

    def series(self, name):
        return self.status().get("series", {}).get(name, {})

    def settle(self, name, count, seconds=60):
        def is_settled():
            series = self.series(name)
            return series.get("settled") and series["count"] == count

        until(is_settled, seconds)

    def reach(self, step, seconds=60):
        until(lambda: self.status().get("visit", "") == step, seconds)

    def screenshot(self, box=None):
        return np.asarray(ImageGrab.grab(box, xdisplay=self.display))

    def do(self, *words):
        environment = os.environ | {"DISPLAY": self.display}
        subprocess.run(["xdotool", *map(str, words)], env=environment, check=True)


@contextmanager
def gallery(show, size=(640, 360)):
    screen = "{}x{}x24".format(*size)
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    room = Gallery(f":{int(server.stdout.readline())}", show)
    try:
        yield room
    finally:
        if room.process:
            room.kill()
        server.terminate()
        server.communicate()


def write_video(file, frames, rate=15):
    """From BGR frames."""
    writer = None
    for frame in frames:
        codec = cv2.VideoWriter.fourcc(*"MJPG")
        writer = writer or cv2.VideoWriter(str(file), codec, rate, frame.shape[1::-1])
        writer.write(frame)
    writer.release()


def queue_of(clips, stay, gap, rate=15):
    """Frames of one visitor after another: each clip to and fro, then an empty room."""
    for clip in clips:
        capture, frames = cv2.VideoCapture(str(clip)), []
        while (read := capture.read())[0]:
            frames.append(read[1])
        frames = (frames + frames[::-1])[:: 30 // rate]
        yield from (frames[n % len(frames)] for n in range(stay * rate))
        room = cv2.blur(frames[0], (201, 201))
        yield from (cv2.add(room, (n % 3,) * 4) for n in range(gap * rate))
