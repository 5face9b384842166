"""Checks a gallery's machine, and gives a remedy for each fault."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from exhibit.core.errors import ExhibitError
from exhibit.core.pixels import size_of
from exhibit.live.status import status
from exhibit.show.kiosk import Camera as CameraOptions
from exhibit.show.loading import check_sources, load_show
from exhibit.show.model import Show
from exhibit.sources import camera
from exhibit.store.data import DataFolder

ENOUGH_DISK = 5_000_000_000  # bytes
_CAMERA_WATCH = 4.5  # seconds: long enough to tell a frozen or black picture
_ASK_SCREEN = "from exhibit.display.window import screens; print(*screens(), sep=', ')"
_CAMERA_REMEDIES = {
    camera.NOT_CONNECTED: "Check its cable, close any other program that uses it, and check that "
    "this user may use cameras (on Linux, the group `video`).",
    camera.FROZEN: "Unplug it and plug it in again, straight into the machine and not by a hub.",
    camera.BLACK: "Open its shutter, put on the lights, or remove `exposure` from the show.",
}


@dataclass(frozen=True)
class Finding:
    what: str
    found: str
    remedy: str | None = None
    """None when all is well."""


def doctor(
    show: Show | str | os.PathLike[str] | None = None, *, data: str | os.PathLike[str] | None = None
) -> Iterator[Finding]:
    """Without a show, checks the screen and the disk, and lists the cameras."""
    show = None if show is None else load_show(show)
    yield _screen(show.display.screen if show else 1)
    folder = DataFolder.of(show.file if show else None, data)
    yield _disk(folder.path)
    if not show:
        yield Finding("cameras", _cameras())
        return
    try:
        check_sources(show)
        yield Finding("show", "its files and folders are all there")
    except ExhibitError as error:
        yield Finding("show", str(error), "Mend that line, or connect the disk or share it names.")
    for name, series in show.series.items():
        if series.has_visitors:
            yield _visitors(show, name, folder)
        if series.camera and not folder.is_playing():
            yield _camera(f"camera of {name}", series.camera, show.folder)
    if folder.is_playing():  # the player holds the cameras, so it is asked
        found = status(show, data=data)
        for problem in [
            *found.problems,
            *(each for one in found.series.values() for each in one.problems),
        ]:
            known = (
                remedy for fault, remedy in _CAMERA_REMEDIES.items() if fault in problem.lower()
            )
            yield Finding("player", problem, next(known, f"See {folder.log}."))
        yield Finding("player", f"playing, {found.frames:,} frames drawn")


def _screen(wanted: int) -> Finding:
    """In another process, as a broken display driver can take its caller down."""
    asked = subprocess.run(
        [sys.executable, "-P", "-c", _ASK_SCREEN], capture_output=True, text=True
    )
    if asked.returncode or not (sizes := asked.stdout.strip()):
        remedy = "Run this from the desktop itself. Over SSH on Linux, set DISPLAY=:0 first."
        return Finding("screen", "none was found", remedy)
    if wanted > sizes.count(",") + 1:
        remedy = "Connect it and switch it on, or change `display: screen`."
        return Finding("screen", f"screen {wanted} is missing; found {sizes}", remedy)
    return Finding("screen", sizes)


def _disk(folder: Path) -> Finding:
    nearest = next(each for each in (folder, *folder.parents) if os.path.exists(each))
    if not os.access(nearest, os.W_OK):
        return Finding(
            "disk", f"{nearest} cannot be written", "Give --data DIR, or change its owner."
        )
    free = shutil.disk_usage(nearest).free
    remedy = f"Free {ENOUGH_DISK // 10**9} GB, or give --data DIR on another disk."
    return Finding(
        "disk", f"{free / 1e9:,.1f} GB free for {folder}", None if free > ENOUGH_DISK else remedy
    )


def _cameras() -> str:
    return ", ".join(f"{number}: {name}" for number, name, _ in camera.connected()) or "none"


def _camera(what: str, options: CameraOptions, folder: Path) -> Finding:
    setup = options.setup(folder)
    device = camera.Camera(setup)
    time.sleep(_CAMERA_WATCH)
    fault, frame = device.fault, device.frame
    device.close()
    if frame and not fault:
        return Finding(what, "{}x{}, live".format(*size_of(frame.pixels)))
    fault = fault or camera.NOT_CONNECTED
    if isinstance(setup.device, Path) and fault == camera.NOT_CONNECTED:
        return Finding(what, fault, f"Check that {setup.device} is there, and is a video.")
    return Finding(what, f"{fault} (cameras found: {_cameras()})", _CAMERA_REMEDIES[fault])


def _visitors(show: Show, name: str, folder: DataFolder) -> Finding:
    from exhibit.studio.visitors import Guestbook

    try:
        return Finding(f"visitors of {name}", f"{Guestbook(show, name, folder).count():,} stored")
    except ExhibitError as error:
        return Finding(f"visitors of {name}", str(error), "Undo the change, or restore a backup.")
