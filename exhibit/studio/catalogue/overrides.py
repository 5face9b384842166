"""A series' overrides, matched to its files, pages and faces."""

from collections.abc import Callable, Sequence
from pathlib import Path

from exhibit.core.errors import Mistake, suggestion
from exhibit.core.names import FileNames, index_in
from exhibit.show.model import Show
from exhibit.show.series import Override

_SUGGESTED_FROM = 2000  # names: finding the nearest of more is slow
_SUGGESTED_FOR = 20


class Overrides:
    def __init__(
        self, show: Show, series: str, files: Sequence[Path], source: Callable[[str], str]
    ) -> None:
        given = show.series[series].overrides
        names = FileNames(files if given else [])
        self._given = given
        self._written: dict[tuple[str, int | None], str] = {}
        self._applied: set[tuple[str, int | None]] = set()
        self.unmatched: list[str] = []
        """Those that name no file."""
        for written in given:
            where = ("series", series, "overrides", written)
            found = names.find(written, show.folder)
            if len(found) > 1:
                both = " or ".join(source(str(file)) for file in found[:2])
                raise Mistake(show.located(where, f"'{written}' could be {both}"))
            if not found:
                self._miss(written, files)
                continue
            first = self._written.setdefault((str(found[0]), index_in(written, found[0])), written)
            if first != written:
                raise Mistake(show.located(where, f"'{written}' and '{first}' are the same image"))

    def _miss(self, written: str, files: Sequence[Path]) -> None:
        known = files[:_SUGGESTED_FROM] if len(self.unmatched) < _SUGGESTED_FOR else []
        advice = suggestion(written, (file.name for file in known))
        self.unmatched.append(f"{written} ({advice})" if advice.startswith("Did") else written)

    def name(self, file: str) -> bool:
        return (file, None) in self._written

    def of(self, file: str, page: int | None) -> Override | None:
        """What is said of a page adds to what is said of its file."""
        whole, own = self._get(file, None), self._get(file, page) if page else None
        if not own:
            return whole
        self._applied.add((file, page))
        said = {key: getattr(own, key) for key in own.model_fields_set}
        return whole.model_copy(update=said) if whole else own

    def leave_out_part(self, file: str, part: int) -> bool:
        """One face or half of an image can only be left out: the rest is said of the whole."""
        override = self._get(file, part)
        if override and override.model_fields_set == {"leave_out"}:
            self._applied.add((file, part))
        return bool(override and override.leave_out)

    def idle(self) -> list[str]:
        """Those for a page or face that have had no effect."""
        return [
            name
            for key, name in self._written.items()
            if key[1] is not None and key not in self._applied
        ]

    def _get(self, file: str, index: int | None) -> Override | None:
        written = self._written.get((file, index))
        return self._given[written] if written else None
