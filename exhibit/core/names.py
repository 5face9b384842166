"""How names are compared and ordered, and how a file is found from what was typed for it."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")

_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


def folded(text: str) -> str:
    """Text without its letter case, stray spaces, or macOS's way of storing accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_INVISIBLE | _STRAIGHT)
    return " ".join(text.split()).casefold()


def field_name(written: object) -> str:
    """The spelling under which fields are compared: `Birth Decade` is `birth_decade`."""
    return re.sub(r"[\s_-]+", "_", folded(str(written)))


def natural(text: str) -> str:
    """A sort key that puts `page_2` before `page_10`, and `Émile` among the Es."""
    text = folded(text)
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)


def safe_name(text: str) -> str:
    """The text as part of a file's name, on any system."""
    composed = unicodedata.normalize("NFC", text)
    # Many scripts write their vowels as marks, which `\w` does not match.
    marks = "".join({each for each in composed if unicodedata.category(each).startswith("M")})
    name = re.sub(rf"[^\w{marks}.+-]+|\.\.+", "-", composed).strip("-.")[:60]
    return _WINDOWS_DEVICE.sub(r"\g<0>_", name)


def split_index(written: str) -> tuple[str, int | None]:
    """`book.pdf#3` is page 3 of `book.pdf`."""
    match = re.fullmatch(r"(.*)#(\d{1,9})", written.strip())
    return (match[1], int(match[2])) if match else (written, None)


def index_in(written: str, file: Path) -> int | None:
    """The page or face that is named, unless `#3` is part of the file's own name."""
    index = split_index(written)[1]
    own = index is not None and folded(written).endswith((folded(file.name), folded(file.stem)))
    return None if own else index


class FileNames:
    """Finds files by what people type for them."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for file in files:
            for name in {folded(file.name), folded(file.stem)}:
                self._by_name[name].append(file)
        self._by_folder: dict[tuple[str, ...], dict[str, list[Path]]] = {}

    def find(self, written: str, base: Path) -> list[Path]:
        """The files whose paths end most like the one written. More than one is a tie."""
        written = written.strip().replace("\\", "/")
        name = written.rpartition("/")[2]
        key = folded(name) if folded(name) in self._by_name else folded(split_index(name)[0])
        namesakes = self._by_name.get(key, [])
        if not namesakes or (len(namesakes) == 1 and name == written):
            return namesakes
        folders = _folders(written)
        found, depth = self._narrowed(key, folders)
        if folders and not depth and (len(found) > 1 or os.path.exists(base / written)):
            return []  # it names a namesake in another folder
        if len(found) == 1:
            return found
        folder = (base / written).parent

        def likeness(file: Path) -> tuple[bool, bool]:
            return file.parent == folder, file.name == name

        best = max(map(likeness, found))
        return [file for file in found if likeness(file) == best]

    def _narrowed(self, name: str, folders: list[str]) -> tuple[list[Path], int]:
        """The namesakes that share most of these folders, from the innermost, and how many.

        By an index, since a data set may have a `1.jpg` in each of a thousand folders.
        """
        found = self._by_name[name]
        for depth, folder in enumerate(folders):
            if (key := (name, *folders[:depth])) not in self._by_folder:
                self._by_folder[key] = defaultdict(list)
                for file in (each for each in found if len(each.parts) > depth + 1):
                    self._by_folder[key][folded(file.parts[-2 - depth])].append(file)
            if folder not in self._by_folder[key]:
                return found, depth
            found = self._by_folder[key][folder]
        return found, len(folders)


def names_other_folder(written: str, file: Path) -> bool:
    return _folders(written)[:1] not in ([], [folded(file.parent.name)])


def _folders(written: str) -> list[str]:
    """From the innermost."""
    parts = folded(written).replace("\\", "/").split("/")[-2::-1]
    return [part for part in parts if part not in ("", ".", "..")]
