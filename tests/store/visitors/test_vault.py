import random

from exhibit.store.data import DataFolder
from exhibit.store.visitors import vault
from exhibit.store.visitors.register import Kept, Ticket
from exhibit.store.visitors.sealed import Seal


def test_an_erased_key_leaves_no_copy_where_sqlite_has_moved_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(vault, "_SETTINGS", (*vault._SETTINGS, "PRAGMA synchronous = OFF"))
    chance, opened = random.Random(13), vault.Vault(DataFolder(tmp_path / "50% a#b?"), "us")
    with opened.writing() as register:
        for n in range(120):
            about = {"answers": "x" * chance.randrange(120, 200)}
            register.enter(Kept(0, Ticket(n, str(n), False), n, n, 9, about, Seal.new()), str(n))
        kept = register.kept()
    for visitor in chance.sample(kept, len(kept)):
        with opened.writing() as register:
            register.strike([visitor])
        files = (file.read_bytes() for file in opened.folder.glob("register*"))
        assert not any(visitor.seal.key in content for content in files)
