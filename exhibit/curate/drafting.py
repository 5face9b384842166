"""Writes a short show that suits a folder."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from exhibit.core.errors import ExhibitError, Mistake
from exhibit.core.names import safe_name
from exhibit.curate.draft.holding import Holding, holdings
from exhibit.curate.schema import SCHEMA_FILE, schema_text
from exhibit.output.rendering import Pathlike
from exhibit.output.stills import SHARP_AT_ARMS_LENGTH
from exhibit.show.loading import load_show
from exhibit.show.model import Show
from exhibit.store.cache import cache_folder, fingerprint
from exhibit.store.files import replacing
from exhibit.studio.workshop import Progress, Workshop

_PAPERS = ((20, 25), (24, 30), (30, 40), (40, 50))  # cm: frames that any shop stocks
_BARE = re.compile(r"[^\W\d]([\w./ -]*[\w/])?|\.\.?/[\w./-]*|/[\w./-]+")
_SMALL_WORDS = ("a", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to")
_YAML_WORDS = ("null", "yes", "no", "on", "off", "true", "false")


@dataclass(frozen=True)
class Draft:
    show: Show
    holdings: dict[str, Holding]
    """What was found, by series."""


def new(
    folder: Pathlike, output: Pathlike = "show.yaml", *, progress: Progress | None = None
) -> Draft:
    """Writes a show for a folder, PDF or video, and beside it the schema. It overwrites nothing."""
    file = Path(output)
    if file.is_dir():
        raise Mistake(f"{file} is a folder. Give the show file's name, such as -o show.yaml")
    if os.path.lexists(file):
        raise Mistake(f"{file} exists, and will not be written over. Choose another name with -o")
    text, found = _drafted(Path(folder), file.absolute().parent, progress)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        _create(file, text)
        with suppress(FileExistsError):
            _create(file.with_name(SCHEMA_FILE), schema_text())
    except OSError as error:
        raise ExhibitError(f"cannot write {file}: {error.strerror}") from None
    return Draft(load_show(file), found)


def show_of(folder: Pathlike, *, progress: Progress | None = None) -> Show:
    """The show that `new` would write. Its file, and so its data folder, lie in the cache."""
    text, _ = _drafted(Path(folder), None, progress)
    file = cache_folder() / "folders" / fingerprint(os.path.realpath(folder)) / "show.yaml"
    with replacing(file) as draft:
        draft.write_text(text, encoding="utf-8")
    return load_show(file)


def _create(file: Path, text: str) -> None:
    with file.open("x", encoding="utf-8") as stream:
        stream.write(text)


def _drafted(
    folder: Path, home: Path | None, progress: Progress | None
) -> tuple[str, dict[str, Holding]]:
    """Paths are written as seen from `home`, or whole if there is none."""
    from jinja2 import Environment, StrictUndefined

    root = Path(os.path.normpath(folder.expanduser().absolute()))
    if re.search("[\0-\x1f\ud800-\udfff]", str(root)):
        raise Mistake(f"a show file cannot hold the name {str(root)!r}. Rename the folder")
    with closing(Workshop(progress)) as workshop:
        found = holdings(root, workshop)
    series: dict[str, Holding] = {}
    for holding in found:
        name = safe_name(_stem(holding.root)).lower() or "images"
        series[f"{name}-{len(series)}" if name in series else name] = holding

    environment = Environment(trim_blocks=True, undefined=StrictUndefined)
    environment.filters |= {
        "scalar": scalar,
        "one_or_many": _one_or_many,
        "comment": _comment,
        "titled": _titled,
        "written": lambda path: _written(path, home),
    }
    template = files("exhibit.curate").joinpath("draft/show.yaml.j2").read_text(encoding="utf-8")
    text = environment.from_string(template).render(
        title=_titled(root), series=series, schema=home and SCHEMA_FILE, **_printing(found)
    )
    return text + "\n", series


def _printing(found: Sequence[Holding]) -> dict[str, object]:
    """The largest stock frame that the smallest sources can fill."""
    width, height = min((holding.size for holding in found), key=max)
    longest = 2.54 * max(width, height) / SHARP_AT_ARMS_LENGTH
    filled = [paper for paper in _PAPERS if paper[1] <= longest]
    short, long = filled[-1] if filled else _PAPERS[0]
    is_wide = width > height and all(each.kind not in ("faces", "crowds") for each in found)
    paper = f"{long}x{short}cm" if is_wide else f"{short}x{long}cm"
    return {"paper": paper, "dpi": 300 if filled else 150, "is_soft": not filled}


def scalar(text: str) -> str:
    """The text as YAML, in quotes only if it needs them."""
    if _BARE.fullmatch(text) and text.lower() not in _YAML_WORDS:
        return text
    return json.dumps(text, ensure_ascii=False)


def _one_or_many(texts: Sequence[str]) -> str:
    return scalar(texts[0]) if len(texts) == 1 else f"[{', '.join(map(scalar, texts))}]"


def _comment(text: str, longest: int = 90) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return line if len(line) <= longest else f"{line[:longest]}..."


def _stem(root: Path) -> str:
    return root.name if root.is_dir() else root.stem


def _titled(root: Path) -> str:
    words = re.sub(r"[_{}]|(?<!\d)-|-(?!\d)", " ", _stem(root)).split()
    capitals = (
        word if place and word in _SMALL_WORDS else word[0].upper() + word[1:]
        for place, word in enumerate(words)
    )
    return " ".join(capitals) or "Untitled"


def _written(path: Path, home: Path | None) -> str:
    """Relative if it is near, so that the show and its images can move together."""
    if home:
        home = Path(os.path.normpath(home))
        if path.is_relative_to(home.parent if len(home.parts) > 2 else home):
            relative = Path(os.path.relpath(path, home)).as_posix()
            return f"./{relative}" if relative.startswith("~") else relative
    return path.as_posix()
