"""An attendant's verdicts on the files of a series that is open to the public."""

from collections.abc import Iterable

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
        with replacing(self._file) as draft:
            draft.write_text(_FIRST_LINE + "".join(f"yes {digest}\n" for digest in digests))

    def verdict(self, digest: str) -> bool | None:
        size = self._file.stat().st_size if self.has_begun else 0
        if size != self._size:
            lines = (
                (line.split() for line in self._file.read_text().splitlines()[1:]) if size else ()
            )
            self._verdicts = {words[1]: words[0] == "yes" for words in lines if len(words) == 2}
            self._size = size
        return self._verdicts.get(digest)

    def decide(self, digest: str, approved: bool) -> None:
        with self._file.open("a") as stream:
            stream.write(f"\n{'yes' if approved else 'no'} {digest}")  # safe after a torn line
            system.sync_file(stream)
