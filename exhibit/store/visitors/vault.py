"""One series' folder of visitors, which any number of processes and threads may use at once.

A file is written and synced before the transaction that names it, and removed after the one that
forgets it, so a crash can only leave a file with no key. `sweep` removes those.
"""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from exhibit.core import system
from exhibit.core.errors import ExhibitError, Mistake
from exhibit.core.names import safe_name
from exhibit.store.data import DataFolder
from exhibit.store.visitors.register import FORMAT, SCHEMA, Register
from exhibit.store.visitors.sealed import Damaged, SealedFiles

_REGISTER = "register.sqlite"
_BUSY_WAIT = 30  # seconds
_SETTINGS = (
    "PRAGMA secure_delete = ON",  # a deleted key is overwritten
    "PRAGMA journal_mode = TRUNCATE",  # a write-ahead log would hold on to deleted keys
    "PRAGMA synchronous = FULL",
    "PRAGMA fullfsync = ON",  # on macOS a plain fsync stops at the drive's cache
    "PRAGMA temp_store = MEMORY",
)


class DiskFull(ExhibitError):
    """There is no room for another visitor. Nothing was changed."""


def folder_of(data: DataFolder, series: str) -> Path:
    return data.path / "visitors" / safe_name(series)


def stored_series(data: DataFolder) -> list[str]:
    return sorted(file.parent.name for file in data.path.glob(f"visitors/*/{_REGISTER}"))


class Vault:
    def __init__(self, data: DataFolder, series: str) -> None:
        self.folder = folder_of(data, series)
        self.files = SealedFiles(self.folder / "sealed")
        self._database = self.folder / _REGISTER
        data.create()
        with self.explaining():
            if not self._database.exists():
                self._create()
        with self._connection(_SETTINGS) as connection:
            version = _version(connection)
            if not version:
                connection.execute("BEGIN IMMEDIATE")
                for statement in () if _version(connection) else SCHEMA:
                    connection.execute(statement)
                connection.execute("COMMIT")
        check_format(version, self.folder)

    def _create(self) -> None:
        folders = [self.folder.parent, self.folder, self.files.folder]
        for folder in folders:
            folder.mkdir(mode=0o700, exist_ok=True)
        if any(self.files.folder.iterdir()) and not self._database.exists():
            raise Damaged(f"{self._database} is missing. Put it back, or restore a backup")
        # Never opened if it exists: closing it would drop the locks that SQLite holds on it.
        try:
            os.close(system.owner_only(str(self._database), os.O_CREAT | os.O_EXCL | os.O_WRONLY))
        except FileExistsError:
            return
        for folder in folders:
            system.sync_folder(folder.parent)

    def reading(self) -> AbstractContextManager[Register]:
        return self._transaction("BEGIN", ())

    def writing(self) -> AbstractContextManager[Register]:
        """All of it happens, durably, or none."""
        return self._transaction("BEGIN IMMEDIATE", _SETTINGS)

    @contextmanager
    def _transaction(self, begin: str, settings: Sequence[str]) -> Iterator[Register]:
        with self._connection(settings) as connection:
            connection.execute(begin)
            yield (register := Register(connection))
            connection.execute("COMMIT")
            if register.has_destroyed_keys:
                # `secure_delete` misses the copies that a row leaves as pages are rebalanced.
                with suppress(sqlite3.OperationalError):  # full or busy: the next erasure does it
                    connection.execute("VACUUM")

    @contextmanager
    def _connection(self, settings: Sequence[str]) -> Iterator[sqlite3.Connection]:
        # `as_uri` would make a Windows share's server the URI's authority, which SQLite refuses.
        address = f"file:{quote(os.fsencode(self._database), safe='')}?mode=rw"
        with (
            self.explaining(),
            closing(sqlite3.connect(address, _BUSY_WAIT, isolation_level=None, uri=True)) as opened,
        ):
            for setting in settings:
                opened.execute(setting)
            yield opened

    @contextmanager
    def folding(self) -> Iterator[None]:
        """Held by whoever writes or removes sums. Visitors still join and leave meanwhile."""
        from filelock import FileLock

        with self.explaining(), FileLock(self.folder / "folding.lock", mode=0o600):
            yield

    def sweep(self) -> None:
        """Removes the files that have no key. Call it while `folding`."""
        with self.writing() as register:  # a newcomer's file is written within a transaction
            names = register.sealed_names()
            orphans = [file for file in self.files.folder.iterdir() if file.stem not in names]
        for file in orphans:
            system.remove_file(file)

    def free_bytes(self) -> int:
        with self.explaining():
            return shutil.disk_usage(self.folder).free

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Puts failures of the disk in plain words."""
        full = DiskFull(f"the disk that holds {self.folder} is full")
        try:
            yield
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise full from None
            raise ExhibitError(f"cannot use {self.folder}: {error.strerror}") from None
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_FULL:
                raise full from None
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise Damaged(f"{self._database} is damaged. Restore a backup") from None
            raise ExhibitError(f"cannot use {self._database}: {error}") from None


def check_format(version: int, place: Path) -> None:
    if version > FORMAT:
        raise Mistake(
            f"{place} is in format {version}, from a later release of exhibit. "
            f"This one reads up to format {FORMAT}, and has changed nothing. Upgrade exhibit"
        )


def _version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]
