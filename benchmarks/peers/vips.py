"""libvips, through pyvips. It streams, on all cores."""

import pyvips

from benchmarks.peers.task import Task

_PRINT_WIDTH = 24 * 300  # pixels


def _opened(task: Task) -> list[pyvips.Image]:
    return [pyvips.Image.new_from_file(file, access="sequential") for file in task.files]


def _mean(images: list[pyvips.Image]) -> pyvips.Image:
    return pyvips.Image.sum(images) / len(images)


def _save(picture: pyvips.Image, task: Task) -> None:
    picture.rint().cast("uchar").write_to_file(task.file(), compression=2)


def fit(task: Task) -> None:
    width, height = task.size
    covering = {"height": height, "crop": "centre"}
    _save(_mean([pyvips.Image.thumbnail(file, width, **covering) for file in task.files]), task)


def mean(task: Task) -> None:
    _save(_mean(_opened(task)), task)


def median(task: Task) -> None:
    first, *others = _opened(task)
    _save(first.bandrank(others), task)


def enlarged(task: Task) -> None:
    """A print in 16 bits, of the mean from NumPy, which sums more quickly."""
    from benchmarks.peers.arrays import mean_picture

    picture = pyvips.Image.new_from_array((mean_picture(task)[..., ::-1] * 257).astype("uint16"))
    picture = picture.copy(interpretation="rgb16", xres=300 / 25.4, yres=300 / 25.4)
    picture.resize(_PRINT_WIDTH / picture.width, kernel="cubic").write_to_file(task.file())
