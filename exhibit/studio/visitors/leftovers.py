"""Series that are in the data folder but no longer in the show. Their promises still hold."""

from contextlib import suppress

from exhibit.core.errors import ExhibitError
from exhibit.show.kiosk import FOREVER
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.store.visitors.vault import Vault, folder_of, stored_series
from exhibit.studio.visitors.expiry import UNKNOWN, note_time


def leftovers(show: Show, data: DataFolder) -> list[Vault]:
    """Those that can be opened."""
    named = [folder_of(data, name) for name, each in show.series.items() if each.has_visitors]
    vaults = []
    for name in stored_series(data):
        with suppress(ExhibitError, OSError):
            # Not by name, since many disks take two spellings for one folder.
            if not any(each.exists() and each.samefile(folder_of(data, name)) for each in named):
                vaults.append(Vault(data, name))
    return vaults


def erase_overdue(vault: Vault, now: float) -> None:
    """They cannot be folded, as only the show knew how large a batch must be."""
    with vault.reading() as register:
        if not register.has_promised_erasure():
            return
    with vault.folding():
        with vault.writing() as register:
            note_time(register, now, UNKNOWN)
            if due := register.due(FOREVER, now):
                register.strike(due)
                register.note_loss(len(due), "their series was not in the show")
        vault.sweep()
