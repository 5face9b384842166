"""Spares a render whose pictures already exist, as the same show made them from the same images."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from exhibit.output.destination import StillNames, check_free
from exhibit.show.model import Show
from exhibit.sources.folders import Stamp
from exhibit.sources.formats.reader import SHORT_OF_MEMORY
from exhibit.store.bulk import keep_bulk, recall_bulk
from exhibit.store.files import replacing
from exhibit.studio.circumstances import circumstances
from exhibit.studio.report import Report
from exhibit.studio.studio import Studio


@dataclass(frozen=True)
class Rendered:
    report: Report
    names: StillNames
    """As they stood afterwards."""
    stamps: dict[Path, Stamp | None]
    """Of every file that was written."""

    @classmethod
    def of(cls, report: Report, names: StillNames, files: Iterable[Path]) -> "Rendered":
        return cls(report, names, {file.absolute(): _stamp(file) for file in files})

    @property
    def is_intact(self) -> bool:
        return all(stamp and _stamp(file) == stamp for file, stamp in self.stamps.items())

    def into(self, folder: Path, show: Show) -> "Rendered":
        """With its files copied there, if they lie elsewhere."""
        copies = {file: folder.absolute() / file.name for file in self.stamps}
        for file, copy in copies.items():
            if copy != file:
                check_free(copy, show)
                with replacing(copy) as draft:
                    shutil.copyfile(file, draft)
        report = replace(self.report, is_unchanged=all(file == copies[file] for file in copies))
        return Rendered.of(report, self.names, copies.values())


def unless_unchanged(
    render: Callable[[], Rendered],
    studio: Studio,
    folder: Path,
    asked: object,
    profiles: Sequence[Path],
) -> Rendered:
    """`asked` is all that the caller says of the files, besides their folder."""
    if not (before := circumstances(studio, *profiles)):
        return render()
    cache, show = studio.workshop.cache, studio.show
    key = "rendered", str(show.file), str(show.folder), studio.works, repr(asked)
    then, earlier = recall_bulk(cache, key) or (None, None)
    if earlier and then == before and earlier.is_intact:
        made = earlier.into(folder, show)
    else:
        made = render()
    is_new = not earlier or made.stamps != earlier.stamps
    is_lasting = all(row.reason != SHORT_OF_MEMORY for row in made.report.inputs)
    if is_new and is_lasting and before == circumstances(studio, *profiles):
        keep_bulk(cache, key, (before, made))
    return made


def _stamp(file: Path) -> Stamp | None:
    try:
        return Stamp.of(file.stat())
    except OSError:
        return None
