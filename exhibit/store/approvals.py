"""An attendant's verdicts on the files of a series that is open to the public."""

from collections.abc import Iterable
from contextlib import suppress

from exhibit.core import system
from exhibit.core.names import safe_name
from exhibit.store.cache import fingerprint
from exhibit.store.data import DataFolder
from exhibit.store.files import replacing

_FIRST_LINE = "exhibit approvals, format 1\n"


class Approvals:
    """A text file that only grows: `yes` or `no`, and a hash of the content, on each line."""

    def __init__(self, data: DataFolder, series: str) -> None:
        self._data = data
        self._file = data.path / "approvals" / f"{safe_name(series)}-{fingerprint(series)[:6]}.txt"
        self._verdicts: dict[str, bool] = {}
        self._size = -1

    @property
    def has_begun(self) -> bool:
        return self._file.exists()

    def begin(self, digests: Iterable[str]) -> None:
        """What is in the folder when approval is first asked for is the curator's own."""
        self._data.create()
        lines = "".join(f"yes {digest}\n" for digest in digests)
        with replacing(self._file, durable=True) as draft:
            draft.write_text(_FIRST_LINE + lines, "ascii")

    def verdict(self, digest: str) -> bool | None:
        with suppress(FileNotFoundError):
            if (size := self._file.stat().st_size) != self._size:
                # A power cut may leave anything at the end of the file.
                lines = map(str.split, self._file.read_text("ascii", "replace").splitlines()[1:])
                self._verdicts = {words[1]: words[0] == "yes" for words in lines if len(words) == 2}
                self._size = size
        return self._verdicts.get(digest)

    def decide(self, digest: str, approved: bool) -> None:
        with self._file.open("a", encoding="ascii") as stream:
            stream.write(f"\n{'yes' if approved else 'no'} {digest}")  # safe after a torn line
            system.sync_file(stream)
