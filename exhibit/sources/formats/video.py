"""The frames of a video, through FFmpeg."""

import threading
from collections.abc import Iterator
from pathlib import Path

import av

from exhibit.core.errors import Unusable
from exhibit.core.pixels import CLOCKWISE, Raster
from exhibit.sources.formats.reader import MAX_FRAMES, Header, check_count, check_size

_READ_AHEAD = 2  # seconds within which decoding onward beats seeking
_reels = threading.local()


class _Reel:
    """An open video that remembers its place, since frames are mostly wanted in order."""

    def __init__(self, path: Path) -> None:
        self.key = path, path.stat().st_mtime_ns
        # Only local files: a playlist in disguise must not reach the network.
        self.container = av.open(str(path.absolute()), options={"protocol_whitelist": "file"})
        if not self.container.streams.video:
            raise Unusable("the file holds no video")
        self.stream = self.container.streams.video[0]
        self.tick = float(self.stream.time_base or 0)
        self._frames: Iterator[av.VideoFrame] = iter(())
        self._at: int | None = None

    def frame(self, timestamp: int) -> av.VideoFrame:
        if self._at is None or not 0 < (timestamp - self._at) * self.tick < _READ_AHEAD:
            self._seek(timestamp)
        for start_over in (False, True):
            if start_over:  # some containers seek past the frame asked for
                self._seek(0)
            for frame in self._frames:
                self._at = frame.pts
                if frame.pts == timestamp and not frame.is_corrupt:
                    return frame
                if frame.pts is not None and frame.pts >= timestamp:
                    break
        self._at = None
        raise Unusable("the frame is damaged")

    def _seek(self, timestamp: int) -> None:
        self.container.seek(timestamp, stream=self.stream)
        self._frames = self.container.decode(self.stream)


def headers(path: Path) -> list[Header]:
    reel = _Reel(path)
    with reel.container as container:
        check_size((reel.stream.width, reel.stream.height))
        first, timestamps = None, []
        for packet in container.demux(reel.stream):
            first = first or next(iter(packet.decode()), None)
            if packet.size and packet.pts is not None and not packet.is_discard:
                timestamps.append(packet.pts)
                check_count(len(timestamps), MAX_FRAMES, "frames")
    if not isinstance(first, av.VideoFrame) or not timestamps:
        raise Unusable("the video has no frames that can be read")
    orientation = CLOCKWISE[round(-first.rotation / 90) % 4 * 90]
    timestamps.sort()
    size = first.width, first.height
    return [
        Header(
            "video", size, orientation, timestamp, seconds=(timestamp - timestamps[0]) * reel.tick
        )
        for timestamp in timestamps
    ]


def decode(path: Path, header: Header, halvings: int) -> Raster:
    reel = getattr(_reels, "open", None)
    if not reel or reel.key != (path, path.stat().st_mtime_ns):
        reel = _reels.open = _Reel(path)
    width, height = header.stored_size
    return Raster(
        reel.frame(header.position).to_ndarray(format="rgb24", width=width, height=height)
    )
