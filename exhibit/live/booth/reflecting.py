"""Shows a visitor their own face in the space of a curated series, and keeps none of it."""

import threading
import time

import cv2

from exhibit.align.face.aligner import Portrait
from exhibit.core import system
from exhibit.core.errors import ExhibitError
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import dithered
from exhibit.core.pixels import Loaded
from exhibit.core.units import Size, fitted
from exhibit.live.process import log
from exhibit.show.kiosk import FaceSpace
from exhibit.show.model import Show
from exhibit.stage.kiosk.messages import Reflection
from exhibit.stage.morph import Form
from exhibit.store.data import DataFolder
from exhibit.studio.mirror import Mirror, MirrorMaker
from exhibit.studio.workshop import Guard

_LOOK_EVERY = 60  # seconds, at the curated series


class Reflecting:
    """The space is fitted in the background. Until it is ready, a visit goes on without it."""

    def __init__(
        self, show: Show, options: FaceSpace, data: DataFolder, guard: Guard | None
    ) -> None:
        self.mirror: Mirror | None = None
        self._maker, self._series = MirrorMaker(show, options, data, guard), options.series
        threading.Thread(target=self._follow, daemon=True).start()

    def of(self, pixels: Array, portrait: Portrait, box: Size) -> tuple[Reflection, ...]:
        """Flipped, like the live view."""
        if not (mirror := self.mirror):
            return ()
        region, found = Region.whole(fitted(mirror.reference.aspect, box)), []
        for kind, count, picture in mirror.reflections(Loaded(pixels), portrait):
            flipped = cv2.flip(dithered(picture.draw(region).colour, region), 1)
            form = Form.of(picture)
            found.append(Reflection(kind, count, flipped, form and form.mirrored()))
        return tuple(found)

    def _follow(self) -> None:
        system.lower_thread_priority()
        trouble = ""
        while True:
            try:
                mirror = self._maker.latest()
                if mirror and not self.mirror:
                    log.info("%s: the face space is ready", self._series)
                self.mirror, trouble = mirror, ""
            except (ExhibitError, OSError) as error:
                if str(error) != trouble:
                    log.warning("%s: %s", self._series, trouble := str(error))
            time.sleep(_LOOK_EVERY)
