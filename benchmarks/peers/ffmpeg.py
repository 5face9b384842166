"""A film, by FFmpeg's filters."""

import subprocess

from benchmarks.peers.task import Task

_FFMPEG = ["ffmpeg", "-v", "error", "-y"]
_HOLD, _FADE, _RATE = 2, 1, 30  # seconds, and frames a second


def film(task: Task) -> None:
    """The decades' means from NumPy, crossfaded in a loop, with exhibit's settings for x264."""
    from benchmarks.peers.arrays import save
    from benchmarks.peers.groupings import decades

    stills, means = Task(task.folder, task.output.with_suffix(""), task.size), decades(task)
    save(stills, *means.values())
    inputs, filters, last = [], [], "still0"
    for n in range(len(means) + 1):
        inputs += ["-framerate", str(_RATE), "-i", stills.file(n % len(means))]
        seconds = _FADE * (n > 0) + (_HOLD + _FADE) * (n < len(means))
        filters.append(f"[{n}]format=yuv420p,loop={seconds * _RATE - 1}:1[still{n}]")
        if n:
            start = n * (_HOLD + _FADE) - _FADE
            filters.append(f"[{last}][still{n}]xfade=duration={_FADE}:offset={start}[faded{n}]")
            last = f"faded{n}"
    graph = ["-filter_complex", ";".join(filters), "-map", f"[{last}]"]
    x264 = ["-pix_fmt", "yuv420p", "-preset", "veryfast", "-qp", "14", "-bf", "0"]
    subprocess.run([*_FFMPEG, *inputs, *graph, *x264, task.file()], check=True)
