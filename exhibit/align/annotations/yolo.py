"""Boxes from YOLO text files: a line for each, `class x y width height`, in image fractions."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from exhibit.align.annotations.box_table import Mark
from exhibit.align.annotations.reading import (
    MAX_SIDECAR_BYTES,
    coordinate,
    lines_of,
    sidecar_places,
)
from exhibit.core.errors import Mistake, suggestion
from exhibit.core.files import read_text
from exhibit.core.names import folded

NAMES_DEPTH = 4  # folders searched upwards for class names, as from set/labels/train/part
_NAME_LISTS = ("classes.txt", "*.names", "*.yaml", "*.yml")


def yolo_boxes(
    files: Sequence[Path], named: Path | None, labels: Sequence[str]
) -> dict[Path, list[Mark]]:
    names_in = cache(_class_names)
    marks = {}
    for file in files:
        paths = (place / f"{file.stem}.txt" for place in _places(file, named))
        if path := next(filter(Path.is_file, paths), None):
            names = names_in(path.parent)
            wanted = {_class_number(label, names, path.parent) for label in labels}
            marks[file] = [
                Mark(edges, True, names.get(kind, str(kind)))
                for kind, edges in _boxes(path)
                if not wanted or kind in wanted
            ]
    return marks


def _places(image: Path, named: Path | None) -> list[Path]:
    folders = image.absolute().parent.parts
    twins = [
        Path(*folders[:depth], "labels", *folders[depth + 1 :])
        for depth in range(len(folders) - 1, 0, -1)
        if folded(folders[depth]) == "images" or depth == len(folders) - 1
    ]
    return ([] if named else [*twins, image.parent / "labels"]) + sidecar_places(image, named)


def _boxes(path: Path) -> Iterator[tuple[int, tuple[float, float, float, float]]]:
    for line, words in lines_of(path):
        where = f"{path}:{line}"
        if len(words) not in (5, 6):  # a detector adds its confidence
            raise Mistake(f"{where}: expected five numbers: class, centre x and y, width, height")
        kind, x, y, width, height = (coordinate(word, where) for word in words[:5])
        if kind < 0 or not kind.is_integer():
            raise Mistake(f"{where}: the class, '{words[0]}', is not a whole number")
        if min(width, height) < 0 or max(abs(x), abs(y), width, height) > 1.5:
            raise Mistake(f"{where}: a YOLO box is given in fractions of the image, from 0 to 1")
        yield int(kind), (x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _class_number(label: str, names: dict[int, str], folder: Path) -> int:
    numbers = {folded(name): kind for kind, name in names.items()}
    if folded(label) in numbers:
        return numbers[folded(label)]
    if label.isdecimal():
        return int(label)
    if not names:
        raise Mistake(
            f"{folder}: no classes.txt or data set YAML here or above says which class "
            f"'{label}' is. Give its number"
        )
    raise Mistake(f"{folder}: no class is named '{label}'. {suggestion(label, names.values())}")


def _class_names(folder: Path) -> dict[int, str]:
    folder = folder.absolute()
    for place in [folder, *folder.parents][:NAMES_DEPTH]:
        for pattern in _NAME_LISTS:
            for path in sorted(place.glob(pattern)):
                if not path.name.startswith(".") and (names := _names_listed(path)):
                    return names
    return {}


def _names_listed(path: Path) -> dict[int, str]:
    if path.suffix in (".txt", ".names"):
        return {line - 1: " ".join(words) for line, words in lines_of(path)}
    import yaml

    try:
        document = yaml.load(read_text(path, MAX_SIDECAR_BYTES), yaml.BaseLoader)
    except (yaml.YAMLError, Mistake, RecursionError):  # any YAML file may lie near
        return {}
    names = document.get("names") if isinstance(document, dict) else None
    if isinstance(names, list):
        names = {str(kind): name for kind, name in enumerate(names)}
    listed = names.items() if isinstance(names, dict) else ()
    return {int(kind): name for kind, name in listed if kind.isdecimal() and isinstance(name, str)}
