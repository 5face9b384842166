import av
import cv2
import numpy as np
import pytest

import exhibit
from exhibit.output.film import film
from exhibit.sources.formats import is_composite

RED, BLUE = np.array([200, 40, 30]), np.array([20, 90, 220])


@pytest.fixture
def two_colours(tmp_path, show_file):
    for name, colour in {"red": RED, "blue": BLUE}.items():
        cv2.imwrite(str(tmp_path / f"{name}.png"), np.full((36, 64, 3), colour[::-1], np.uint8))
    return lambda more: show_file(f"series: {{red: red.png, blue: blue.png}}\n{more}")


def filmed(show, fps=10):
    film(show, show.with_suffix(".mp4"), size="64x36", fps=fps)
    with av.open(show.with_suffix(".mp4")) as container:
        frames = list(container.decode(video=0))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(len(frames)) / fps, abs=1e-4)
    return frames


def colours(frames):
    """By the equations of BT.709, in limited range."""
    rows = []
    for frame in frames:
        y, u, v = (bytes(plane)[8] for plane in frame.planes)
        y, u, v = (y - 16) * 255 / 219, (u - 128) * 255 / 224, (v - 128) * 255 / 224
        rows.append([y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u])
    return np.array(rows)


def test_one_lap_frame_for_frame(two_colours):
    show = two_colours(
        "display: {hold: 2.5s, fade: 1s}\nplaylist: [red, {work: blue, hold: 0.3s, fade: 2s}]"
    )
    frames = filmed(show)
    rising, falling = np.arange(20) / 20, 1 - np.arange(10) / 10
    part = np.concatenate([np.zeros(25), rising, np.ones(3), falling])
    expected = RED + np.outer(3 * part**2 - 2 * part**3, BLUE - RED)
    np.testing.assert_allclose(colours(frames), expected, atol=4)
    assert (frames[0].colorspace, frames[0].color_range) == (1, 1)
    assert is_composite(show.with_suffix(".mp4"))


@pytest.mark.parametrize(
    ("more", "fps", "count"),
    [
        ("display: {hold: 0s, fade: 2s}", 10, 40),
        ("display: {hold: 1s, fade: 1.01s}", 30000 / 1001, 122),
        ("display: {hold: 1s, fade: 0s}\nplaylist: [red]", 10, 10),
    ],
)
def test_the_loop_has_no_seam(two_colours, more, fps, count):
    seen = colours(filmed(two_colours(more), fps))
    assert len(seen) == count
    np.testing.assert_allclose(seen[0], RED, atol=3)
    assert np.abs(seen[-1] - seen[0]).max() <= np.abs(np.diff(seen, axis=0)).max() + 2


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.mp4", {"size": "101x100"}, "even numbers"),
        ("a.mp4", {"fps": 0}, "from 1 to 240"),
        ("a.gif", {}, "a film is an MP4"),
        ("wedding.mp4", {}, "not made by exhibit"),
    ],
)
def test_mistakes(two_colours, tmp_path, name, options, message):
    (tmp_path / "wedding.mp4").write_text("mine")
    with pytest.raises(exhibit.Mistake, match=message):
        film(two_colours(""), tmp_path / name, **options)
