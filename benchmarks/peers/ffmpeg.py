"""A film, blended by OpenCV and piped to FFmpeg. That is quicker than FFmpeg's own `xfade`."""

import subprocess

import cv2

from benchmarks.peers.arrays import to_bytes
from benchmarks.peers.groupings import decades
from benchmarks.peers.task import Task

_HOLD, _FADE, _RATE = 60, 30, 30  # frames
_X264 = "-preset veryfast -qp 14 -bf 0"  # as exhibit has it


def film(task: Task) -> None:
    means = decades(task).values()
    stills = [cv2.cvtColor(to_bytes(mean), cv2.COLOR_BGR2YUV_I420) for mean in means]
    frames = "-f rawvideo -pix_fmt yuv420p -s {}x{} -r {} -i -".format(*task.size, _RATE)
    command = [*f"ffmpeg -v error -y {frames} {_X264}".split(), task.file()]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        for still, following in zip(stills, [*stills[1:], stills[0]], strict=True):
            ffmpeg.stdin.writelines([still] * _HOLD)
            for step in range(1, _FADE + 1):
                share = step / _FADE
                ffmpeg.stdin.write(cv2.addWeighted(still, 1 - share, following, share, 0))
    raise SystemExit(ffmpeg.returncode)
