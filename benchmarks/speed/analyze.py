"""How many images of 256 px `analyze` measures in a second, from start to finish."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.timing import EXHIBIT, timed

COPIES = 4


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    files, many = sorted(data.glob("scenes8/*/*.jpg")), scratch / "many-scenes"
    for file in files:
        folder = many / file.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        for copy in range(COPIES):  # marked, since equal files count once
            (folder / f"{copy}-{file.name}").write_bytes(file.read_bytes() + b"%d" % copy)
    for folder, count in (data / "scenes8", len(files)), (many, COPIES * len(files)):
        run = timed(*EXHIBIT, "analyze", folder, "-o", scratch / "analysis", repeats=2)
        what = f"`analyze` on {count:,} images of 256 px, with start-up and the page"
        yield what, "300 a second", f"{count / run.seconds:.0f} a second"
