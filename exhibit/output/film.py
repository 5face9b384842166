"""The playlist as a film that loops: one lap of what the wall shows."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from pathlib import Path

from exhibit.core import units
from exhibit.core.errors import Mistake
from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.output.destination import check_free
from exhibit.output.rendering import Pathlike, note_empty_works
from exhibit.show.loading import check_sources, load_show
from exhibit.show.model import Show
from exhibit.stage.compositor import Compositor
from exhibit.stage.playlist import Hanging, Playlist, Rehang, Shot
from exhibit.stage.slides import Screen, Slide
from exhibit.store.data import DataFolder
from exhibit.studio.darkroom import Composite
from exhibit.studio.report import Report, Written
from exhibit.studio.studio import Studio
from exhibit.studio.workshop import Progress

_LARGEST_SIDE = 8192  # that of H.264's highest level
_LONGEST = 24 * 3600  # seconds
_NUDGE = 1 + 1e-9  # so that rounding never makes a fade that is due on a frame miss it

Moment = tuple[Shot, float]


def film(
    show: Show | Pathlike,
    output: Pathlike,
    *,
    size: str | Size = (1920, 1080),
    fps: float = 30,
    data: Pathlike | None = None,
    progress: Progress | None = None,
) -> Report:
    """Writes an MP4 that opens on the first picture, and ends as it has faded in again."""
    from exhibit.output.video import recording

    show = show if isinstance(show, Show) else load_show(show)
    file, window, rate = Path(output), _window(size), _rate(fps)
    if file.suffix.lower() not in (".mp4", ".m4v"):
        raise Mistake(f"a film is an MP4. Name it {file.stem or 'film'}.mp4")
    check_free(file, show)
    compositor = Compositor(window, show.display.background, show.display.rotate)
    screen = Screen(compositor.upright, show.lettering)
    works = list(dict.fromkeys(entry.work for entry in show.playlist))
    slides: dict[str, list[Slide]] = {}
    written = []

    def hang(each: Composite) -> tuple[Written, Slide]:
        row = Written(each.work, each.group or None, each.label or None, file.name, each.count)
        return row, screen.picture_slide(each.picture, each.caption)

    kept = DataFolder.of(show.file, data)
    with Studio(show, screen.size, works=works, data=kept, progress=progress) as studio:
        check_sources(studio.show)
        for row, slide in studio.workshop.run(hang, studio.composites()):
            written.append(row)
            slides.setdefault(row.work, []).append(slide)
        report = studio.report()
    note_empty_works(report, show, works, set(slides))
    report.pictures = written

    def frames(moments: Iterable[Moment]) -> Iterator[Array]:
        for moment in moments:
            compositor.show(*moment)
            yield compositor.frame

    opening = next(slides[work][0] for work in works if work in slides)
    compositor.show(Shot(opening), 0)  # with no hold, the first frame is already fading from it
    moments, total = _lap(show, slides, rate)
    with recording(file, window, rate) as video:
        for (_, is_still), stretch in groupby(moments, _stretch_of):
            if is_still:
                video.hold(next(frames(stretch)), 1 + sum(1 for _ in stretch))
            else:
                video.add(frames(stretch))
            studio.workshop.progress(f"Filming {file.name}", video.frames, total)
    return report


def _lap(
    show: Show, slides: dict[str, list[Slide]], rate: Fraction
) -> tuple[Iterator[Moment], int]:
    """The wall at each frame of one lap, and how many frames that is."""
    playlist = Playlist(show.playlist, show.display, Slide())
    for work, own in slides.items():
        playlist.rehang(Rehang(work, {"": Hanging(tuple(own), len(own))}))
    timings = [
        entry.timing(show.display) for entry in show.playlist for _ in slides.get(entry.work, ())
    ]
    if sum(map(sum, timings)) > _LONGEST:
        raise Mistake("one lap of the playlist takes over a day, which is too long for a film")
    length = sum(max(1, math.ceil((fade + hold) * rate / _NUDGE)) for fade, hold in timings)

    def moments() -> Iterator[Moment]:
        # As if the wall had long been playing, and at 0 leaves its last picture for the first.
        playlist.at(-2 * _LONGEST)
        playlist.skip(-1, -2 * _LONGEST)
        start = math.ceil(timings[0][0] * rate / _NUDGE)
        for number in range(start + length):
            now = number / float(rate) * _NUDGE
            shot = playlist.at(now)
            if number >= start:
                yield shot, now

    return moments(), length


def _stretch_of(moment: Moment) -> tuple[Shot, bool]:
    shot, now = moment
    return shot, shot.mix(now) == 1


def _window(size: str | Size) -> Size:
    try:
        width, height = units.screen_size(size)
    except ValueError as error:
        raise Mistake(f"size: {error}") from None
    if width % 2 or height % 2 or min(width, height) < 16 or max(width, height) > _LARGEST_SIDE:
        raise Mistake(
            f"size: a film's width and height are even numbers from 16 to {_LARGEST_SIDE:,}, "
            f"not {width}x{height}"
        )
    return width, height


def _rate(fps: float) -> Fraction:
    if not 1 <= fps <= 240:
        raise Mistake(f"fps: expected from 1 to 240, not {fps:g}")
    broadcast = Fraction(1000 * round(fps), 1001)  # what 23.976, 29.97 and 59.94 stand for
    if fps != round(fps) and abs(fps - broadcast) < 0.005:
        return broadcast
    return Fraction(fps).limit_denominator(1000)
