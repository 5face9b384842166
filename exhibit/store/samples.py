"""Keeps each sample set in the cache folder, drawing it the first time it is wanted."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from exhibit.sources.samples import SampleName, draw_sample
from exhibit.store.cache import cache_folder, code_version


def sample_folder(name: SampleName) -> Path:
    drawn = cache_folder() / "samples"
    folder = drawn / code_version("sources/samples") / name
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        for outdated in set(drawn.iterdir()) - {folder.parent}:
            shutil.rmtree(outdated, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            draw_sample(name, draft)
            with suppress(OSError):  # another process drew it first
                draft.rename(folder)
    return folder
