"""The middle value at each pixel, or any other percentile."""

from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from exhibit.combine.bands import bands
from exhibit.combine.group import Group, Stack
from exhibit.combine.methods.method import Method
from exhibit.combine.ranking import percentile, ranked
from exhibit.core.geometry import Array
from exhibit.core.options import plain
from exhibit.core.pixels import as_grey, as_rgb

_BLOCK_BYTES = 96_000_000  # of the stack, held by each worker
_READ_BYTES = 250_000  # of one member: enough to read quickly, and little enough to stay in cache
_HALF_COVERED = 128


def _percent(given: Any) -> Any:
    ends = {"darkest": 0, "lightest": 100}
    return ends.get(plain(given), given.removesuffix("%")) if isinstance(given, str) else given


class Median(Method):
    """Each pixel is the middle one of the images that reach it, which clears passers-by."""

    keyword = "median"
    shorthand = "percentile"
    rereads = True

    percentile: Annotated[float, BeforeValidator(_percent)] = Field(
        50, ge=0, le=100, description="From 0, or `darkest`, to 100, or `lightest`."
    )
    channels: Literal["separate", "together"] = Field(
        "separate",
        description="`together` ranks whole pixels by lightness, "
        "so that no colour appears that no image had.",
    )

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        depth = np.min_scalar_type(max(lane.white for lane in group.sums.lanes))
        read = min(_READ_BYTES, _BLOCK_BYTES // len(stack.members))
        parts = list(bands(group.size, 1 + read // (group.channels * depth.itemsize)))
        colours = stack.run(partial(self._band, group, stack, depth), parts)
        return {"": group.joined(zip(parts, colours, strict=True))}

    def _band(self, group: Group, stack: Stack, depth: np.dtype, rows: slice) -> Array:
        block, absent = _block(group, stack, depth, rows)
        count, white = len(block), np.iinfo(depth).max
        counts = count if absent is None else count - absent.sum(axis=0)
        share = self.percentile / 100
        if self.channels == "together" and group.channels == 3:
            lightness = as_grey(block.reshape(count, -1, 3))
            ranks = np.broadcast_to(share * np.maximum(counts - 1, 0), block.shape[1:3]).ravel()
            holders = lightness == ranked(lightness, np.rint(ranks))[0]
            if absent is not None:
                holders &= ~absent.reshape(count, -1)
            found = block.reshape(count, -1, 3)[holders.argmax(axis=0), np.arange(len(ranks))]
        else:
            counts = counts if absent is None else np.repeat(counts, group.channels)
            found = percentile(block.reshape(count, -1), counts, share)
        return np.divide(found.reshape(block.shape[1:]), white, dtype=np.float32)


def _block(group: Group, stack: Stack, depth: np.dtype, rows: slice) -> tuple[Array, Array | None]:
    """A band of every member, white where it is absent, and a mask of those places."""
    shape = len(stack.members), rows.stop - rows.start, group.size[0]
    block = np.empty(shape if group.channels == 1 else (*shape, 3), depth)
    weights = np.full(shape, 255, np.uint8) if group.sums.coverage else None
    for index in range(len(block)):
        layer = stack.layer(index, rows)
        pixels = layer.pixels if layer.pixels.dtype == depth else layer.pixels * np.uint16(257)
        block[index] = pixels if group.channels == 1 else as_rgb(pixels)
        if weights is not None and layer.weight is not None:
            weights[index] = layer.weight
    if weights is None:
        return block, None
    # At a soft rim that no member half covers, those that cover most still count.
    absent = weights < np.clip(weights.max(axis=0), 1, _HALF_COVERED)
    for pixels, missing in zip(block, absent, strict=True):
        if missing.any():
            white = missing * depth.type(np.iinfo(depth).max)
            pixels |= white if group.channels == 1 else as_rgb(white)
    return block, absent
