"""Saves a view as a work."""

import itertools
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exhibit.combine.explorer.steps import Step
from exhibit.core.errors import ExhibitError
from exhibit.core.names import safe_name
from exhibit.live.process import log
from exhibit.output.appending import Inline, append_work, written
from exhibit.show.loading import load_show, make_show
from exhibit.store.files import replacing


@dataclass(frozen=True)
class Destination:
    file: Path
    series: str
    definition: dict[str, Any] | None = None
    """Of the series, for a show file that is to be started if it does not exist."""

    @classmethod
    def for_images(cls, series: str, definition: dict[str, Any]) -> "Destination":
        """A show in the working folder, named after the series. Any other show is spared."""
        wanted = repr(make_show({"series": {series: definition}}).series[series])
        for number in itertools.count(1):
            file = Path(f"{safe_name(series)}{f'-{number}' * (number > 1)}.yaml").absolute()
            if not os.path.lexists(file):
                break
            with suppress(ExhibitError):
                if repr(load_show(file).series.get(series)) == wanted:
                    break
        return cls(file, series, definition)

    def save(self, steps: Sequence[Step]) -> str:
        """Says what came of it."""
        method = {"view": {"steps": [Inline(step.written()) for step in steps]}}
        try:
            if self.definition and not self.file.exists():
                with replacing(self.file) as draft:
                    draft.write_text(written({"series": {self.series: self.definition}}), "utf-8")
            name = append_work(self.file, "view", {"series": self.series, "method": method})
        except ExhibitError as error:
            log.warning("not saved: %s", error)
            return f"Not saved: {error}"
        log.warning("Saved as %s in %s", name, self.file)
        return f"Saved as {name} in {self.file.name}"
