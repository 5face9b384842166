"""Files that are each encrypted under a key of their own, so that losing the key erases them."""

import os
from dataclasses import dataclass
from pathlib import Path

from exhibit.core.errors import ExhibitError

_NONCE = 12  # bytes, as NIST SP 800-38D recommends
_KEY = 32


class Damaged(ExhibitError):
    """Stored data is missing, or is not what was written."""


@dataclass(frozen=True, slots=True)
class Seal:
    """Names one picture or one set of sums, whose pieces are the files `NAME.PIECE`."""

    name: str
    key: bytes

    @classmethod
    def new(cls) -> "Seal":
        return cls(os.urandom(8).hex(), os.urandom(_KEY))


class SealedFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, seal: Seal, piece: str, content: bytes) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        nonce = os.urandom(_NONCE)
        with open(self.folder / f"{seal.name}.{piece}", "xb", opener=owner_only) as file:
            file.write(nonce)
            file.write(AESGCM(seal.key).encrypt(nonce, content, piece.encode()))
            file.flush()
            os.fsync(file.fileno())

    def read(self, seal: Seal, piece: str) -> bytes | None:
        """None if there is no such piece."""
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        file = self.folder / f"{seal.name}.{piece}"
        try:
            stored = memoryview(file.read_bytes())
            return AESGCM(seal.key).decrypt(stored[:_NONCE], stored[_NONCE:], piece.encode())
        except FileNotFoundError:
            return None
        except (InvalidTag, ValueError):
            raise Damaged(f"{file} is damaged") from None

    def pieces(self, name: str) -> list[Path]:
        return sorted(self.folder.glob(f"{name}.*"))

    def remove(self, name: str, piece: str) -> None:
        (self.folder / f"{name}.{piece}").unlink(missing_ok=True)

    def sync(self) -> None:
        sync_folder(self.folder)


def owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def sync_folder(folder: Path) -> None:
    """Makes the names of new files survive a power cut. Windows needs no such step."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
