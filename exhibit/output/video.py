"""Writes an MP4 of H.264 at a constant frame rate, in which a still stretch is nearly free.

A still second is encoded once and its packets repeated. So each stretch has an encoder of its own,
all set alike, and no frame refers to a later one.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import cycle, islice, repeat
from pathlib import Path
from typing import Any

import av
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from exhibit.core.errors import ExhibitError
from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.sources.formats.reader import XMP_NAMESPACE
from exhibit.store.files import replacing

_X264 = {"preset": "superfast", "qp": "14", "bf": "0"}  # a slower one saves only a few percent
_BT709, _SRGB_CURVE = 1, 13  # code points of ITU-T H.273
_STILL_RUN = 1  # seconds between key frames, in a still stretch
_EXACTLY = Interpolation.AREA | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INP


class Video:
    def __init__(self, container: Any, size: Size, fps: Fraction) -> None:
        self._container, self._size, self._fps = container, size, fps
        self._stream = container.add_stream("libx264", fps)
        self._set_up(self._stream.codec_context)
        self._reformatter = VideoReformatter()
        self.frames = 0

    def add(self, frames: Iterable[Array]) -> None:
        """Each is BGRA, and is read before the next is asked for."""
        self._mux(self._encoded(map(self._converted, frames)))

    def hold(self, frame: Array, count: int) -> None:
        run = min(count, max(2, round(_STILL_RUN * self._fps)))
        self._mux(islice(cycle(list(self._encoded(repeat(self._converted(frame), run)))), count))

    def _converted(self, frame: Array) -> av.VideoFrame:
        return self._reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(frame, format="bgra"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation=_EXACTLY,
        )

    def _set_up(self, encoder: Any) -> None:
        encoder.width, encoder.height = self._size
        encoder.pix_fmt, encoder.options = "yuv420p", dict(_X264)
        encoder.framerate, encoder.time_base = self._fps, 1 / self._fps
        encoder.colorspace = encoder.color_primaries = _BT709
        encoder.color_trc, encoder.color_range = _SRGB_CURVE, ColorRange.MPEG
        encoder.thread_type = "FRAME"
        encoder.flags |= av.codec.context.Flags.global_header

    def _encoded(self, frames: Iterable[av.VideoFrame]) -> Iterator[av.Packet]:
        encoder = av.CodecContext.create("libx264", "w")
        self._set_up(encoder)
        for number, frame in enumerate(frames):
            frame.pts = number
            yield from encoder.encode(frame)
        yield from encoder.encode(None)

    def _mux(self, packets: Iterable[av.Packet]) -> None:
        for encoded in packets:
            packet = av.Packet(bytes(encoded))
            packet.stream, packet.is_keyframe = self._stream, encoded.is_keyframe
            packet.time_base, packet.duration = 1 / self._fps, 1
            packet.pts = packet.dts = self.frames
            self._container.mux(packet)
            self.frames += 1


@contextmanager
def recording(file: Path, size: Size, fps: Fraction) -> Iterator[Video]:
    with replacing(file) as draft:
        try:
            options = {"movflags": "+faststart+write_colr"}
            with av.open(str(draft.absolute()), "w", "mp4", options) as container:
                container.metadata["comment"] = XMP_NAMESPACE
                yield Video(container, size, fps)
        except av.FFmpegError as error:
            raise ExhibitError(f"cannot write {file}: {error.strerror}") from None
