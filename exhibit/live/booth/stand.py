"""Takes pages on a copy stand, or a view at intervals, and saves them as ordinary files."""

import os
import shutil
from collections import deque
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import cv2
from PIL import ExifTags, Image

from exhibit.core import system
from exhibit.core.geometry import Array
from exhibit.core.pixels import Loaded, as_grey
from exhibit.core.units import Size, fitted
from exhibit.live.booth.photographer import Taken
from exhibit.sources.camera import Frame
from exhibit.stage.kiosk.messages import Joined, Sight, Take
from exhibit.store.files import replacing

RESERVE = 200_000_000  # bytes left free on the disk
_CANDIDATES = 0.8  # seconds
_GLANCE = 96  # pixels: coarse enough that sensor noise is no movement
_CHANGED_LEVELS = 18
_MOVING = 0.01  # of the view
_LINGER = 12  # seconds after the last movement, for which a page counts as present


def differs(one: Array, other: Array) -> bool:
    return one.shape != other.shape or (cv2.absdiff(one, other) > _CHANGED_LEVELS).mean() > _MOVING


class Stand:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._candidates: deque[tuple[float, Frame]] = deque()
        self._glance: Array | None = None
        self._known: deque[Array] = deque(maxlen=2)
        """The bare stand, and the page last taken."""
        self._track, self._moved = int.from_bytes(os.urandom(6)), -1e9
        self._is_taken = False
        self._saved: Path | None = None

    def has_room(self) -> bool:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            return shutil.disk_usage(self._folder).free > RESERVE
        except OSError:
            return False

    def observe(self, frame: Frame) -> Sight:
        source = Loaded(frame.pixels)
        glance = as_grey(source.view(_GLANCE).pixels)
        if self._glance is None:
            self._known.append(glance)
        elif differs(glance, self._glance):
            if self._is_taken or frame.time - self._moved > _LINGER:
                self._track, self._is_taken = self._track + 1, False
            self._moved = frame.time
        self._glance = glance
        sharpness = cv2.Laplacian(
            as_grey(source.raster(len(frame.pixels) / 500).pixels), cv2.CV_16S
        ).var()
        self._candidates.append((sharpness, frame))
        while frame.time - self._candidates[0][1].time > _CANDIDATES:
            self._candidates.popleft()
        rest = frame.time - self._moved
        is_new = all(differs(glance, known) for known in self._known)
        return Sight(self._track if rest < _LINGER else None, None, is_new and rest > 0.5)

    def view(self, frame: Frame, size: Size) -> Array:
        """Not a mirror, so that the page can be read."""
        height, width = frame.pixels.shape[:2]
        size = fitted(width / height, size)
        return cv2.resize(Loaded(frame.pixels).raster(height / size[1]).pixels, size)

    def take(self, order: Take) -> Taken | None:
        if not self._candidates or self._glance is None:
            return None
        _, frame = max(list(self._candidates), key=lambda candidate: candidate[0])
        self._known = deque([self._known[0], self._glance], maxlen=2)
        self._is_taken = True
        return Taken(lambda part, size: self.view(frame, size), lambda: self._save(frame))

    def _save(self, frame: Frame) -> Joined:
        now, exif = datetime.now(), Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{now:%Y:%m:%d %H:%M:%S}"
        file = self._folder / f"{now:%Y-%m-%d_%H-%M-%S}_{os.urandom(2).hex()}.jpg"
        with replacing(file, durable=True) as draft:
            Image.fromarray(frame.pixels).save(draft, quality=95, subsampling=0, exif=exif)
        self._saved = file
        return Joined(file.name)

    def undo(self, code: str) -> bool:
        """Only ever the file that this stand has just saved."""
        if self._saved and self._saved.name == code:
            with suppress(OSError):
                system.remove_file(self._saved)
                return True
        return False
