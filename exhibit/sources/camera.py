"""Frames from a camera, a stream, or a video that stands in for one."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import CLOCKWISE, Raster, size_of
from exhibit.core.units import Size

# Faults are told in our own words, once, and not at every attempt.
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

NOT_CONNECTED = "camera not connected"
FROZEN = "picture has frozen"
BLACK = "camera sees only black"

_FAULT_AFTER = 3  # seconds; the first frames of a healthy camera are dark
_REHEARSAL_FROZEN_AFTER = 20  # a rehearsal may be a reel of still photographs
_RETRY = (0.5, 1, 2, 4)  # seconds before each attempt in a row
_BLACK_LEVEL = 16
_LARGEST = (10_000, 10_000)  # drivers answer with the nearest mode that they have
_STREAM_TIMEOUT = 5000  # milliseconds
_USUAL_RATE = 30  # frames a second, for a video that does not say


@dataclass(frozen=True)
class Setup:
    device: str | Path
    """A number, part of a name, a device's path or a URL. A `Path` is a video file."""
    resolution: Size | None = None
    rotate: int = 0
    crop: tuple[float, float, float, float] = (0, 0, 1, 1)
    exposure: float | None = None
    white_balance: float | None = None


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Array
    time: float


def connected() -> list[tuple[int, str, int]]:
    """The number, name and OpenCV backend of each camera."""
    from cv2_enumerate_cameras import enumerate_cameras, supported_backends

    backend = cv2.CAP_V4L2 if cv2.CAP_V4L2 in supported_backends else supported_backends[0]
    return sorted((each.index, each.name, backend) for each in enumerate_cameras(backend))


def _frame_period(capture: cv2.VideoCapture) -> float:
    rate = capture.get(cv2.CAP_PROP_FPS)  # if unknown, 0 in OpenCV 4 and -1 in OpenCV 5
    return 1 / (rate if rate > 0 else _USUAL_RATE)


class Health:
    """Tells a live picture from a black or repeated one. Real sensors never repeat exactly."""

    def __init__(self, frozen_after: float, now: float) -> None:
        self._frozen_after = frozen_after
        self._last: Array | None = None
        self._changed = self._lit = now

    def note(self, frame: Frame) -> None:
        sample = frame.pixels[::8, ::8].copy()
        if self._last is None or not np.array_equal(sample, self._last):
            self._changed = frame.time
        if np.count_nonzero(sample > _BLACK_LEVEL) > sample.size / 200:
            self._lit = frame.time
        self._last = sample

    def fault(self, now: float) -> str | None:
        if (
            now - self._lit > _FAULT_AFTER
            and self._last is not None
            and self._last.mean() < _BLACK_LEVEL
        ):
            return BLACK
        return FROZEN if now - self._changed > self._frozen_after else None

    def is_good(self, now: float) -> bool:
        return now - self._lit < 0.5 and not self.fault(now)


class Camera:
    """Drains the device on a thread of its own, so it never lags, and reopens it after a fault."""

    def __init__(self, setup: Setup, opener: Callable[..., cv2.VideoCapture] | None = None) -> None:
        self._setup, self._opener = setup, opener or cv2.VideoCapture
        self._is_rehearsal = isinstance(setup.device, Path)
        self._name: str | None = None
        self._health: Health | None = None
        self._fault: str | None = None
        self._arrived = threading.Condition()
        self._closed = threading.Event()
        self.frame: Frame | None = None
        self.interval = 0.2
        """The least time between frames that are decoded. The rest are only drained."""
        self.last_stir = time.monotonic()
        """When the thread was last seen alive. A driver can block it for ever."""
        threading.Thread(target=self._run, daemon=True).start()

    @property
    def fault(self) -> str | None:
        health = self._health
        return self._fault or (health.fault(time.monotonic()) if health else None)

    def after(self, seen: Frame | None, timeout: float) -> Frame | None:
        """The latest frame, waiting a while for one that is newer than `seen`."""
        with self._arrived:
            is_new = self._arrived.wait_for(lambda: self.frame not in (None, seen), timeout)
            return self.frame if is_new else None

    def close(self) -> None:
        self._closed.set()

    def _run(self) -> None:
        failures = 0
        while not self._closed.is_set():
            self.last_stir, fault = time.monotonic(), NOT_CONNECTED
            with suppress(cv2.error, OSError):
                if capture := self._open():
                    try:
                        fault = self._drain(capture)
                    finally:
                        capture.release()
            failures = failures + 1 if self._fault else 0
            self._fault, self._health, self.frame = fault, None, None
            self._closed.wait(_RETRY[min(failures, len(_RETRY) - 1)])

    def _open(self) -> cv2.VideoCapture | None:
        device = str(self._setup.device)
        if self._is_rehearsal or "://" in device:
            timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _STREAM_TIMEOUT]
            timeouts += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, _STREAM_TIMEOUT]
            capture = self._opener(device, cv2.CAP_FFMPEG, timeouts)
        elif found := self._find(device):
            capture = self._opener(*found)
            self._configure(capture, found[1])
        else:
            return None
        return capture if capture.isOpened() else None

    def _find(self, device: str) -> tuple[int, int] | None:
        """Numbers change when a cable is pulled, so a camera once seen is sought by its name."""
        if device.startswith("/dev/"):
            device = os.path.realpath(device).removeprefix("/dev/video")
        cameras = sorted(connected(), key=lambda camera: str(camera[0]) != device)
        for number, name, backend in cameras:
            asked = str(number) == device if device.isdigit() else device.lower() in name.lower()
            if name == self._name if self._name else asked:
                self._name = name
                return number, backend
        return None

    def _configure(self, capture: cv2.VideoCapture, backend: int) -> None:
        setup = self._setup
        width, height = setup.resolution or _LARGEST
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # raw is slow over USB
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        if setup.exposure is not None:
            # 1 is manual in V4L2's menu, and automatic on Windows.
            capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, int(backend == cv2.CAP_V4L2))
            capture.set(cv2.CAP_PROP_EXPOSURE, setup.exposure)
        if setup.white_balance is not None:
            capture.set(cv2.CAP_PROP_AUTO_WB, 0)
            capture.set(cv2.CAP_PROP_WB_TEMPERATURE, setup.white_balance)

    def _drain(self, capture: cv2.VideoCapture) -> str:
        """Reads until something is wrong, and returns what."""
        due = decoded = time.monotonic()
        frozen_after = _REHEARSAL_FROZEN_AFTER if self._is_rehearsal else _FAULT_AFTER
        self._health = health = Health(frozen_after, due)
        period = _frame_period(capture) if self._is_rehearsal else 0.002
        first: Frame | None = None
        while not self._closed.is_set() and self._grab(capture):
            self.last_stir = now = time.monotonic()
            if now - decoded >= self.interval - period / 2:
                read, pixels = capture.retrieve()
                if not read:
                    break
                decoded, frame = now, Frame(self._framed(pixels), now)
                health.note(frame)
                if (fault := health.fault(now)) == FROZEN:
                    return fault
                first = first or frame
                if health.is_good(now):
                    # After a freeze, only a picture that moves is a recovery.
                    if self._fault != FROZEN or not np.array_equal(first.pixels, frame.pixels):
                        self._fault = None
                        with self._arrived:
                            self.frame = frame
                            self._arrived.notify_all()
                elif fault:
                    self._fault = None
            due = max(due + period, now - 0.2)  # also keeps a dead device from spinning a core
            time.sleep(max(0, due - time.monotonic()))
        return NOT_CONNECTED

    def _grab(self, capture: cv2.VideoCapture) -> bool:
        if not self._is_rehearsal:
            return capture.grab()
        if not os.path.exists(self._setup.device):
            return False  # moving the file away rehearses a pulled cable
        return capture.grab() or (
            capture.open(str(self._setup.device), cv2.CAP_FFMPEG) and capture.grab()
        )

    def _framed(self, bgr: Array) -> Array:
        pixels = Raster(bgr).oriented(CLOCKWISE[self._setup.rotate], size_of(bgr)).pixels
        left, top, right, bottom = np.rint(
            np.multiply(self._setup.crop, size_of(pixels) * 2)
        ).astype(int)
        return cv2.cvtColor(pixels[top:bottom, left:right], cv2.COLOR_BGR2RGB)
