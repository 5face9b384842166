"""The frames of a video, through FFmpeg."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av

from exhibit.core.errors import Unusable
from exhibit.core.pixels import CLOCKWISE, Raster
from exhibit.sources.formats.colour import conventional
from exhibit.sources.formats.reader import (
    MAX_FRAMES,
    Header,
    check_count,
    check_size,
    is_ours,
    version_of,
)

_READ_AHEAD = 2  # seconds within which decoding onward beats seeking
_LEADS = (0, 2, 20)  # seconds before a frame at which to seek
_reels = threading.local()


class _Reel:
    """An open video that remembers its place, since frames are mostly wanted in order."""

    def __init__(self, path: Path) -> None:
        self.key, self._path = version_of(path), str(path.absolute())
        self._at: int | None = None
        self._open()

    def _open(self) -> None:
        # Only local files: a playlist in disguise must not reach the network.
        options = {"protocol_whitelist": "file", "fflags": "+genpts"}
        self.container = av.open(self._path, options=options)
        stream = self.container.streams.best("video")
        if not isinstance(stream, av.VideoStream):
            raise Unusable("the file holds no video")
        self.stream, self.tick = stream, float(stream.time_base or 0)
        stream.codec_context.options = {"err_detect": "explode"}  # never patch up a broken frame
        self._frames = self._decoded()

    def frame(self, timestamp: int) -> av.VideoFrame:
        for _ in self._approaches(timestamp):
            for frame in self._frames:
                self._at = frame.pts
                if frame.pts == timestamp and not frame.is_corrupt:
                    return frame
                if frame.pts is not None and frame.pts >= timestamp:
                    break
        self._at = None
        raise Unusable("the frame is damaged")

    def _approaches(self, timestamp: int) -> Iterator[None]:
        """Winds ever further back: some containers seek past the frame, and some cannot seek."""
        if self._at is not None and 0 < (timestamp - self._at) * self.tick < _READ_AHEAD:
            yield
        for lead in _LEADS:
            with suppress(av.FFmpegError):
                self.container.seek(timestamp - round(lead / self.tick), stream=self.stream)
                self._frames = self._decoded()
                yield
        self.container.close()
        self._open()
        yield

    def _decoded(self) -> Iterator[av.VideoFrame]:
        """After a broken packet nothing is trusted until the next key frame."""
        broken = False
        for packet in self.container.demux(self.stream):
            broken = packet.is_corrupt or (broken and bool(packet.size) and not packet.is_keyframe)
            try:
                yield from () if broken else self.stream.decode(packet)
            except av.FFmpegError:
                broken = True


def headers(path: Path) -> list[Header]:
    reel = _Reel(path)
    with reel.container as container:
        check_size((reel.stream.codec_context.width, reel.stream.codec_context.height))
        first, timestamps = None, set()
        for packet in container.demux(reel.stream):
            first = first or _first_frame(reel.stream, packet)
            if packet.size and packet.pts is not None and not packet.is_discard:
                timestamps.add(packet.pts)
                check_count(len(timestamps), MAX_FRAMES, "frames")
        ours = any(map(is_ours, container.metadata.values()))
        stretch = float(reel.stream.sample_aspect_ratio or 1)  # DV and DVD pixels are not square
    if not first or not timestamps:
        raise Unusable("the video has no frames that can be read")
    orientation = CLOCKWISE[round(-first.rotation / 90) % 4 * 90]
    size, start = (round(first.width * stretch), first.height), min(timestamps)
    return [
        Header("video", size, orientation, at, seconds=(at - start) * reel.tick, composite=ours)
        for at in sorted(timestamps)
    ]


def _first_frame(stream: av.VideoStream, packet: av.Packet) -> av.VideoFrame | None:
    try:
        return next(iter(stream.decode(packet)), None)
    except av.FFmpegError:  # a recording may begin between key frames
        return None


def decode(path: Path, header: Header, halvings: int) -> Raster:
    reel = getattr(_reels, "open", None)
    if not reel or reel.key != version_of(path):
        reel = _reels.open = _Reel(path)
    frame, codec = reel.frame(header.position), reel.stream.codec_context
    width, height = header.stored_size
    is_deep = frame.format.components[0].bits > 8
    pixels = frame.to_ndarray(format="rgb48le" if is_deep else "rgb24", width=width, height=height)
    return conventional(pixels, None, (codec.color_primaries, codec.color_trc))
