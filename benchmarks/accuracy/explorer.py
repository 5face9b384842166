"""What brushes, pins and splits do to real collections."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from exhibit.combine.explorer.blending import Blend
from exhibit.combine.explorer.outlook import Trail
from exhibit.combine.explorer.steps import Paint, Pin, Sharpen, Split
from exhibit.core.pixels import as_grey
from exhibit.show.loading import make_show
from exhibit.studio.originals import Originals
from exhibit.studio.studio import Studio

SIDE = 384
MOUTH = Sharpen(path=((0.42, 0.6), (0.58, 0.6)), radius=0.045)
SKY = Paint(path=((0.2, 0.3), (0.8, 0.3)), radius=0.045, colour=(0.94, 0.55, 0.17))
PINS = [(x, y) for x in (0.3, 0.5, 0.7) for y in (0.4, 0.6)]
WARM = 15  # CIELAB's a and b together: where a sky starts to look orange


def rows(data: Path) -> Iterator[tuple[str, str, str]]:
    for originals, trail, _ in opened(data / "congress", "face"):
        before, after = (
            contrast(originals, trail.at(steps).blend, (0.5, 0.6)) for steps in ((), (MOUTH,))
        )
        yield (
            "explorer: edges at the mouth, after brushing it",
            "stronger",
            f"{after / before:.2f}x",
        )

    for _, trail, _ in opened(data / "scenes8" / "coast", "fit"):
        skies = trail.sheet.thumbnails[:, 15:40, :, :3].mean(axis=(1, 2), dtype=np.float32)
        warm = cv2.cvtColor(skies[None] / 255, cv2.COLOR_RGB2Lab)[0, :, 1:].sum(axis=1) > WARM
        weighting = trail.at((SKY,)).weighting
        share = np.average(warm[weighting.members], weights=weighting.weights)
        what = "explorer: weight of warm skies, after an orange stroke"
        yield what, "most of it", f"{share:.0%}, from {warm.mean():.0%}"

    for originals, trail, folders in opened(data / "objects-caltech", "fit"):
        modes = trail.at((Split(count=3),)).modes
        pure = sum(np.unique(folders[mode.pool], return_counts=True)[1].max() for mode in modes)
        yield "explorer: purity of a split in three", "at least 90%", f"{pure / len(folders):.1%}"
        gains, alone = [], []
        for at in PINS:
            pinned = trail.at((Pin(at=at),)).blend
            sharpness = contrast(originals, pinned, at)
            gains.append(sharpness / contrast(originals, trail.at(()).blend, at))
            alone.append(sharpness / contrast(originals, Blend(trail.sheet, pinned.weighting), at))
        for what, found in (
            ("edges under a pin", gains),
            ("the same, by registering alone", alone),
        ):
            yield f"explorer: {what}", "stronger", f"{min(found):.1f}x to {max(found):.1f}x"


def opened(folder: Path, align: str) -> Iterator[tuple[Originals, Trail, np.ndarray]]:
    """Once, for as long as its studio is open. With the folder of each row."""
    show = make_show({"series": {"s": {"images": str(folder), "align": align}}})
    with Studio(show.model_copy(update={"works": {}})) as studio:
        originals = Originals(studio, "s", (SIDE, SIDE))
        folders = {m.key: m.item.path.parent.name for m in studio.collection("s").layering.members}
        keys = originals.sheet.keys.astype(str)
        yield originals, Trail(originals.sheet), np.array([folders[key] for key in keys])


def contrast(originals: Originals, blend: Blend, at: tuple[float, float]) -> float:
    """The RMS gradient around a point, smoothed so that the grain of few images does not count."""
    grey = as_grey(originals.developed(blend, lambda: None).whole(SIDE).colour)
    grey = cv2.GaussianBlur(grey, (0, 0), 1.5)
    centre = tuple(np.multiply(at, grey.shape[::-1]))
    patch = cv2.getRectSubPix(grey, (SIDE // 6, SIDE // 8), centre)
    return float(np.sqrt(np.square(np.gradient(patch)).mean()))
