"""The frames of a video, through FFmpeg."""

import threading
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from exhibit.core.errors import Unusable
from exhibit.core.limits import MAX_FRAMES
from exhibit.core.pixels import CLOCKWISE, Raster
from exhibit.sources.formats.colour import conventional
from exhibit.sources.formats.reader import Header, check_count, check_size, is_ours, version_of

_WORTH_SKIPPING = 0.25  # seconds, for which a seek is quicker than decoding onward
_LEADS = (0, 2, 20)  # seconds before a frame at which to seek
_last = threading.local()  # the video that each thread has open


class _Video:
    """An open video that remembers its place, since frames are mostly wanted in order."""

    def __init__(self, path: Path) -> None:
        self.version, self._path = version_of(path), str(path.absolute())
        self._at: int | None = None
        self.reformatter = VideoReformatter()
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

    def frame(self, timestamp: int, key_frame: int | None) -> av.VideoFrame:
        for _ in self._approaches(timestamp, key_frame):
            for frame in self._frames:
                self._at = frame.pts
                if frame.pts == timestamp and not frame.is_corrupt:
                    return frame
                if frame.pts is not None and frame.pts >= timestamp:
                    break
        self._at = None
        raise Unusable("the frame is damaged")

    def _approaches(self, timestamp: int, key_frame: int | None) -> Iterator[None]:
        """Winds ever further back: some containers seek past the frame, and some cannot seek."""
        if self._at is not None and self._at < timestamp:
            skipped = 0 if key_frame is None else (key_frame - self._at) * self.tick
            if skipped < _WORTH_SKIPPING:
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
    video = _Video(path)
    with video.container as container:
        check_size((video.stream.codec_context.width, video.stream.codec_context.height))
        check_count(video.stream.frames, MAX_FRAMES, "frames")
        first, timestamps, keys = None, set(), []
        for packet in container.demux(video.stream):
            first = first or _first_frame(video.stream, packet)
            if packet.size and packet.pts is not None and not packet.is_discard:
                timestamps.add(packet.pts)
                keys += [packet.pts] if packet.is_keyframe else []
                check_count(len(timestamps), MAX_FRAMES, "frames")
        ours = any(map(is_ours, container.metadata.values()))
        stretch = float(video.stream.sample_aspect_ratio or 1)  # DV and DVD pixels are not square
    if not first or not timestamps:
        raise Unusable("the video's frames are damaged, or too large to decode")
    orientation = CLOCKWISE[round(-first.rotation / 90) % 4 * 90]
    size, start = (round(first.width * stretch), first.height), min(timestamps)
    keys.sort()
    return [
        Header(
            "video",
            size,
            orientation,
            at,
            seconds=(at - start) * video.tick,
            key_frame=keys[earlier - 1] if (earlier := bisect_right(keys, at)) else None,
            composite=ours,
        )
        for at in sorted(timestamps)
    ]


def _first_frame(stream: av.VideoStream, packet: av.Packet) -> av.VideoFrame | None:
    try:
        return next(iter(stream.decode(packet)), None)
    except av.FFmpegError:  # a recording may begin between key frames
        return None


def decode(path: Path, header: Header, halvings: int) -> Raster:
    video = getattr(_last, "video", None)
    if not video or video.version != version_of(path):
        if video:
            video.container.close()  # now, with its frames, and not at some later collection
        _last.video = None
        video = _last.video = _Video(path)
    frame, codec = video.frame(header.position, header.key_frame), video.stream.codec_context
    layout = "rgb48le" if frame.format.components[0].bits > 8 else "rgb24"
    pixels = video.reformatter.reformat(frame, *header.stored_size, layout).to_ndarray()
    return conventional(pixels, None, (codec.color_primaries, codec.color_trc))
