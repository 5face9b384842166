import os
from fractions import Fraction

import av
import numpy as np
import pytest

from exhibit.core.errors import Unusable
from exhibit.core.pixels import eight_bit
from exhibit.sources.folders import Stamp
from exhibit.sources.formats import ImageFile, is_composite, read_headers
from exhibit.sources.formats.reader import XMP_NAMESPACE
from exhibit.sources.survey import survey

GRAIN = np.random.default_rng(0).integers(0, 12, (40, 48, 64, 1))
FRAMES = [(20 + 5 * n + grain).repeat(3, axis=2).astype(np.uint8) for n, grain in enumerate(GRAIN)]
KINDS = [
    *(("mp4", "libx264"), ("mkv", "libx264"), ("mts", "libx264"), ("avi", "libx264")),
    *(("avi", "mpeg4"), ("mpg", "mpeg2video"), ("webm", "libvpx-vp9")),
]


def filmed(file, codec="libx264", frames=FRAMES, times=None, prepare=None, **conversion):
    early_index = {"movflags": "faststart"} if file.suffix == ".mp4" else {}
    with av.open(str(file), "w", options=early_index) as container:
        stream = container.add_stream(codec, 25, {"g": "10", "bf": "2", "threads": "1"})
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        stream.codec_context.bit_rate = 2_000_000
        if prepare:
            prepare(stream)
        for time, pixels in zip(times or range(len(frames)), frames, strict=True):
            frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
            frame = frame.reformat(format=stream.codec_context.pix_fmt, **conversion)
            frame.pts, frame.time_base = time, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return file


def frame(file, header):
    return eight_bit(ImageFile(file, header).raster().pixels)


@pytest.mark.parametrize(("kind", "codec"), KINDS)
def test_every_frame_in_any_order(tmp_path, kind, codec):
    file = filmed(tmp_path / f"a.{kind}", codec)
    headers = read_headers(file)
    assert len(headers) == 40
    for n in [*range(40), 25, 3, 39, 0, 11, 10, 9]:
        assert frame(file, headers[n]).mean() == pytest.approx(FRAMES[n].mean(), abs=2.4), n


@pytest.mark.parametrize(("kind", "codec"), KINDS)
def test_a_truncated_video_gives_only_whole_frames(tmp_path, kind, codec):
    file = filmed(tmp_path / f"a.{kind}", codec)
    whole = {frame(file, header).tobytes() for header in read_headers(file)}
    os.truncate(file, int(file.stat().st_size * 0.6))
    kept = 0
    for header in read_headers(file):
        try:
            assert frame(file, header).tobytes() in whole
            kept += 1
        except Unusable:
            pass
    assert 10 < kept < 40


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_video_is_upright(tmp_path, degrees):
    pixels = np.zeros((48, 64, 3), np.uint8)
    pixels[:16, :16] = 255
    file = filmed(
        tmp_path / "a.mp4", frames=[pixels], prepare=lambda s: s.set_display_rotation(degrees)
    )
    upright = np.rot90(pixels, degrees // 90)  # the display matrix counts anticlockwise too
    assert np.abs(frame(file, read_headers(file)[0]) - upright.astype(int)).mean() < 2


def test_wide_pixels_are_made_square(tmp_path):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    file = filmed(tmp_path / "a.mp4", frames=FRAMES[:2], prepare=prepare)
    assert frame(file, read_headers(file)[0]).shape == (48, 96, 3)


@pytest.mark.parametrize("layout", ["yuv420p", "yuv420p10le"])
@pytest.mark.parametrize("colour_range", [1, 2])
def test_colour_follows_the_matrix_and_range_of_the_video(tmp_path, layout, colour_range):
    def prepare(stream):
        stream.codec_context.pix_fmt = layout
        stream.codec_context.colorspace, stream.codec_context.color_range = 1, colour_range

    pixels = np.full((48, 64, 3), [30, 200, 60], np.uint8)
    file = filmed(
        tmp_path / "a.mp4",
        frames=[pixels],
        prepare=prepare,
        dst_colorspace="ITU709",
        dst_color_range=colour_range,
    )
    raster = ImageFile(file, read_headers(file)[0]).raster()
    assert raster.pixels.dtype == (np.uint8 if layout == "yuv420p" else np.uint16)
    assert eight_bit(raster.pixels)[9, 9].tolist() == pytest.approx([30, 200, 60], abs=3)


def test_a_phones_hdr_video_is_brought_to_srgb(tmp_path):
    def prepare(stream):
        codec, stream.codec_context.pix_fmt = stream.codec_context, "yuv420p10le"
        codec.colorspace, codec.color_primaries, codec.color_trc = 9, 9, 18

    white_sheet = np.full((48, 64, 3), 191, np.uint8)  # 75% of the HLG signal
    file = filmed(tmp_path / "a.mp4", frames=[white_sheet], prepare=prepare)
    assert 225 < frame(file, read_headers(file)[0]).mean() < 240


def test_steps_through_a_video_whose_rate_varies(tmp_path):
    times = [0, 1, 2, 3, 24, 25, 26, 90, 99, 100]
    file = filmed(tmp_path / "a.mkv", frames=FRAMES[:10], times=times)
    record = survey(file, Stamp.of(file.stat()))
    assert list(record.positions(1, seconds=1)) == [0, 5, 7, 9]
    assert list(record.positions(4, seconds=0)) == [0, 4, 8]


def test_our_own_films_are_known(tmp_path):
    def prepare(stream):
        stream.container.metadata["comment"] = XMP_NAMESPACE

    assert is_composite(filmed(tmp_path / "a.mp4", frames=FRAMES[:2], prepare=prepare))
    assert not is_composite(filmed(tmp_path / "b.mp4", frames=FRAMES[:2]))


def test_a_video_with_an_odd_name(tmp_path):
    file = filmed(tmp_path / "a.mp4", frames=FRAMES[:2])
    file = file.rename(tmp_path / os.fsdecode(b"10:30 caf\xe9 [1].MP4"))
    assert frame(file, read_headers(file)[1]).mean() == pytest.approx(FRAMES[1].mean(), abs=2)


def test_a_tag_that_is_not_utf_8(tmp_path):
    def prepare(stream):
        stream.container.metadata["title"] = "cafX"

    file = filmed(tmp_path / "a.avi", "mpeg4", FRAMES[:2], prepare=prepare)
    file.write_bytes(file.read_bytes().replace(b"cafX", b"caf\xe9"))
    assert len(read_headers(file)) == 2


def test_each_frame_knows_the_key_frame_that_it_builds_on(tmp_path):
    headers = read_headers(filmed(tmp_path / "a.mp4", "mpeg4", [FRAMES[0]] * 15))
    assert all(header.key_frame <= header.position for header in headers)
    assert len({header.key_frame for header in headers}) == 2
