"""What the wall says by itself, in the show's languages."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from exhibit.core.errors import suggestion
from exhibit.core.options import plain
from exhibit.core.text import Words
from exhibit.show.captions import filled
from exhibit.show.document import read_document

_THOUSANDS = {"fr": "\N{NO-BREAK SPACE}", "de": ".", "es": "."}


@cache
def built_in() -> dict[str, dict[str, str]]:
    file = Path(__file__).with_suffix(".yaml")
    return read_document(file.read_text(encoding="utf-8"), file.name).plain()


def known_line(key: str) -> str:
    if plain(key) not in built_in():
        raise ValueError(f"there is no line '{key}'. {suggestion(key, built_in())}")
    return plain(key)


def duration(seconds: float) -> str:
    """In symbols, which need no translation."""
    units = ((86_400, "d"), (3600, "h"), (60, "min"))
    length, symbol = next(
        ((n, sign) for n, sign in units if seconds >= n and not seconds % n), (1, "s")
    )
    return f"{seconds / length:g}\N{NO-BREAK SPACE}{symbol}"


class Wording:
    def __init__(self, languages: Sequence[str], replaced: Mapping[str, Words]) -> None:
        self._languages, self._replaced = languages or ("en",), replaced

    def line(self, key: str, **values: object) -> list[str]:
        """A version for each language that has one. Plain text in the show stands for them all."""
        own = self._replaced[key].versions if key in self._replaced else {}
        return self.versions(own if "" in own else built_in()[key] | own, **values)

    def in_english(self, key: str) -> str:
        """For the log and the status, whatever the show's languages."""
        return built_in()[key]["en"]

    def versions(self, by_language: Mapping[str, str], **values: object) -> list[str]:
        spoken = [each for each in self._languages if each in by_language] or list(by_language)[:1]
        lines = []
        for language in spoken:
            separator = _THOUSANDS.get(language or self._languages[0], ",")
            local = {
                name: f"{value:,}".replace(",", separator) if isinstance(value, int) else value
                for name, value in values.items()
            }
            lines.append(filled(by_language[language], local))
        return list(dict.fromkeys(lines))
