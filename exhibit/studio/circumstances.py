"""Tells, without decoding an image, whether a studio would make the same pictures again."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from exhibit.core.names import split_index
from exhibit.show.model import Show
from exhibit.sources.survey import digest_of
from exhibit.store.cache import code_version, fingerprint, libraries_version
from exhibit.studio.collection import Collection
from exhibit.studio.studio import Studio


def circumstances(studio: Studio, *files: Path) -> str | None:
    """A hash of all that decides the pictures, and of `files`. None if time or a camera does."""
    show = studio.show
    names = list(dict.fromkeys(name for work in studio.works for name in show.series_of(work)))
    is_timed = any(work.is_timed for work in show.works.values())
    if is_timed or any(show.series[name].camera for name in names):
        return None
    held = []
    for name in names:
        collection = studio.collection(name)
        assert isinstance(collection, Collection)
        if (contents := collection.contents()) is None:
            return None
        held.append(contents)
    named = [show.display.font, *(series.metadata for series in show.series.values())]
    others = [_digest(file) for file in (*files, *(show.path(each) for each in named if each))]
    recipe = repr(show), repr(show.written), str(show.file), str(show.folder), studio.works
    program = code_version(""), libraries_version()
    return fingerprint((program, recipe, held, others, [*_guests(show)]))


def _guests(show: Show) -> Iterator[object]:
    """Each file that a method names, with what annotation files say of it."""
    for work in show.works.values():
        for sitter in (each for each in work.method.sitters() if isinstance(each, str)):
            if digest := _digest(file := show.path(Path(split_index(sitter)[0]))):
                marks = show.series[str(work.series)].align.marks([file], show.folder)
                yield sitter, digest, marks.get(file)


def _digest(file: Path) -> str | None:
    with suppress(OSError):
        return digest_of(file) if file.is_file() else None
    return None
