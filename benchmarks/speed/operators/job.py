"""One job, said once and given as a show file, a command and a call of the API."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.speed.operators.collections import Collection

_WITHOUT_SHOW = "average", "analyze"
_WITHOUT_SIZE = "proof", "analyze"
_TABLES = {"box": "boxes", "points": "points"}


@dataclass(frozen=True)
class Job:
    name: str
    """Such as `method.median`, which is all that its show needs to say."""
    collection: Collection
    peers: str = ""
    """Names in `benchmarks.peers`, with the likeliest to be quickest first."""
    keys: dict[str, Any] = field(default_factory=dict)
    """The aligner, and keys of the work, where the name does not give them."""
    command: str = "render"
    suffix: str = ""
    """Of the file that it writes. With none, it writes a folder."""
    size: str = ""
    """In place of the collection's canvas."""

    @property
    def kind(self) -> str:
        return self.name.partition(".")[0]

    @property
    def keyword(self) -> str:
        return self.name.partition(".")[2]

    @property
    def plays(self) -> bool:
        return self.kind != "output"

    @property
    def options(self) -> dict[str, str]:
        size = self.size or self.collection.canvas
        return {} if self.command in _WITHOUT_SIZE else {"size": size}

    def show(self, folder: Path, *more_images: Path) -> dict[str, Any]:
        work = ({self.kind: self.keyword} if self.plays else {}) | self.keys
        align = work.pop("align", "fit")
        if table := _TABLES.get(align):
            align = {align: str(folder / f"{table}.csv")}
        series = {
            "images": [str(each) for each in (folder / "images", *more_images)],
            "metadata": str(folder / "metadata.csv"),
            "align": align,
            "aspect": self.collection.canvas.replace("x", ":"),
        }
        return {
            "series": {"all": series},
            "works": {"work": {"series": "all", **work}},
            "display": {"hold": "2s", "fade": "1s"} if self.command == "film" else {},
        }

    def input(self, folder: Path, scratch: Path) -> Path:
        """What the command is given: the folder of images, or a show that is written here."""
        if self.command in _WITHOUT_SHOW:
            return folder / "images"
        (scratch / "show.yaml").write_text(json.dumps(self.show(folder)))
        return scratch / "show.yaml"
