"""Files that are each encrypted under a key of their own, so that losing the key erases them."""

import os
from dataclasses import dataclass
from pathlib import Path

from exhibit.core import system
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
        with open(self.folder / f"{seal.name}.{piece}", "xb", opener=system.owner_only) as file:
            file.write(nonce)
            file.write(AESGCM(seal.key).encrypt(nonce, content, piece.encode()))
            system.sync_file(file)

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
        system.remove_file(self.folder / f"{name}.{piece}")

    def sync(self) -> None:
        system.sync_folder(self.folder)
