"""A kept visitor's own picture: the part of a camera frame that lies on the canvas."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from exhibit.core.draw import Layer, draw, magnification
from exhibit.core.geometry import Array, Region, corners, moved, shift
from exhibit.core.pixels import Loaded, Raster, as_rgb, size_of
from exhibit.core.placement import Placement, Spline
from exhibit.core.units import Size
from exhibit.store.visitors.arrays import packed, unpacked

PIECE = "picture"
_MARGIN = 4  # pixels around the canvas, which the filters that draw it still reach
_PROBES = np.linspace(0, 1, 17)  # across the canvas, to find where a bend carries its edges


@dataclass(frozen=True, eq=False)
class Portrait:
    pixels: Array
    placement: Placement

    @classmethod
    def cut(cls, frame: Array, placement: Placement, master: Size) -> "Portrait":
        """Leaves out whatever, and whoever, is beyond the canvas."""
        probes = np.stack(np.meshgrid(_PROBES, _PROBES), axis=-1)
        if placement.bend:
            probes = probes + placement.bend.offsets(_PROBES, _PROBES)
        reached = moved(np.linalg.inv(placement.matrix), probes).reshape(-1, 2)
        size = np.array(size_of(frame))
        left, top = np.clip(reached.min(axis=0) - 2 * _MARGIN, 0, size - 1).astype(int)
        right, bottom = np.clip(reached.max(axis=0) + 2 * _MARGIN, 1, size).astype(int)
        raster = Raster(as_rgb(frame[top:bottom, left:right]), None, shift(left, top))
        for _ in range(int(-np.log2(magnification(placement, Region.whole(master))))):
            raster = raster.halved()

        to_cut = np.linalg.inv(raster.to_source)
        hull = cv2.convexHull(np.rint(moved(to_cut, reached)).astype(np.int32))
        inside = cv2.fillConvexPoly(np.zeros(raster.pixels.shape[:2], np.uint8), hull, 255)
        cv2.polylines(inside, [hull], True, 255, 2 * _MARGIN)
        outline = corners(size_of(frame)) if placement.outline is None else placement.outline
        return cls(
            cv2.copyTo(raster.pixels, inside),
            replace(
                placement,
                matrix=placement.matrix @ raster.to_source,
                outline=moved(to_cut, outline),
            ),
        )

    def drawn(self, size: Size) -> Layer:
        return draw(Loaded(self.pixels), self.placement, Region.whole(size))

    def packed(self) -> bytes:
        placement, bend = self.placement, self.placement.bend
        arrays = {
            "pixels": self.pixels,
            "matrix": placement.matrix,
            "outline": placement.outline,
            "feather": np.array(placement.feather),
            "shape": placement.shape,
        }
        if bend:
            assert isinstance(bend, Spline)
            arrays |= {"anchors": bend.anchors, "origins": bend.origins}
            arrays["plate"] = np.array([bend.aspect, bend.stiffness])
        return packed({name: array for name, array in arrays.items() if array is not None})

    @classmethod
    def unpacked(cls, content: bytes) -> "Portrait":
        arrays, bend = unpacked(content), None
        if "plate" in arrays:
            bend = Spline(arrays["anchors"], arrays["origins"], *arrays["plate"].tolist())
        placement = Placement(
            arrays["matrix"],
            bend,
            outline=arrays["outline"],
            feather=float(arrays["feather"]),
            shape=arrays.get("shape"),
        )
        return cls(arrays["pixels"], placement)
