"""Keeps the wall's slides on disk, so that a restart has its pictures back at once."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from exhibit.core.errors import ExhibitError
from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.show.model import Show
from exhibit.stage.morph import Form
from exhibit.stage.playlist import Hanging, Rehang
from exhibit.stage.slides import Slide, Tile
from exhibit.store.cache import fingerprint
from exhibit.store.files import replacing


class SavedSlides:
    """They are only a convenience, so a failure to read or write one is passed over."""

    def __init__(self, folder: Path, show: Show, size: Size) -> None:
        self._folder = folder / fingerprint((repr(show), size))[:16]

    def take_over(self, earlier: "SavedSlides") -> None:
        """After a revision. What has changed is soon saved anew."""
        with suppress(OSError):
            earlier._folder.rename(self._folder)

    def discard_all_but(self, works: Iterable[str]) -> None:
        """A work that is no longer played would hold on to visitors who have been forgotten."""
        wanted = {self._folder, *(self._folder / _name(work) for work in works)}
        for folder in {*self._folder.parent.glob("*"), *self._folder.glob("*")} - wanted:
            shutil.rmtree(folder, ignore_errors=True)

    def save(self, news: Rehang) -> None:
        folder = self._folder / _name(news.work)
        with suppress(ExhibitError, OSError):
            self._folder.parent.mkdir(mode=0o700, exist_ok=True)
            for group, hanging in news.changed.items():
                if hanging.is_complete:
                    _save(folder / f"{_name(group)}.npz", hanging)
            if news.order is not None:
                with replacing(folder / "order.json") as draft:
                    draft.write_text(json.dumps(news.order), "ascii")
                wanted = {"order", *map(_name, news.order)}
                for file in folder.iterdir():
                    if file.stem not in wanted:
                        file.unlink()

    def load(self, work: str) -> Iterator[Rehang]:
        folder = self._folder / _name(work)
        with suppress(OSError, ValueError):
            for group in json.loads((folder / "order.json").read_bytes()):
                with suppress(Exception):  # missing, or damaged in any way
                    yield Rehang(work, {group: _load(folder / f"{_name(group)}.npz")})


def _name(text: str) -> str:
    return fingerprint(text)[:16]


def _save(file: Path, hanging: Hanging) -> None:
    tiles = [(n, tile) for n, slide in enumerate(hanging.slides) for tile in slide.tiles]
    with replacing(file) as draft:
        places = [(n, tile.x, tile.y) for n, tile in tiles]
        forms = {
            f"{part}_{n}": values
            for n, slide in enumerate(hanging.slides)
            for part, values in (vars(slide.form) if slide.form else {}).items()
        }
        np.savez(
            draft,
            *(tile.pixels for _, tile in tiles),
            places=places,
            about=[hanging.count, hanging.has_picture],
            **forms,
        )


def _form(stored: Mapping[str, Array], n: int) -> Form | None:
    return Form(stored[f"reference_{n}"], stored[f"flow_{n}"]) if f"flow_{n}" in stored else None


def _load(file: Path) -> Hanging:
    with np.load(file) as stored:
        slides: dict[int, list[Tile]] = {}
        for position, (n, x, y) in enumerate(stored["places"].tolist()):
            slides.setdefault(n, []).append(Tile(x, y, stored[f"arr_{position}"]))
        count, has_picture = stored["about"].tolist()
        return Hanging(
            tuple(Slide(tuple(tiles), _form(stored, n)) for n, tiles in slides.items()),
            count,
            has_picture=bool(has_picture),
        )
