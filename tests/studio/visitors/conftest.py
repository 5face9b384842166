import os

import pytest

from exhibit.store.visitors import vault


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """Syncing matters only when the power is cut, and takes most of these tests' time."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(vault, "_SETTINGS", (*vault._SETTINGS, "PRAGMA synchronous = OFF"))
