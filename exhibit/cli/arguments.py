"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from exhibit.core.errors import ExhibitError


def work_names(context: typer.Context, incomplete: str) -> list[str]:
    """For shell completion: the works of the show that is already typed."""
    from exhibit.show.loading import load_show

    try:
        works = load_show(context.params.get("show") or "").works
    except (ExhibitError, OSError):
        return []
    return [name for name in works if name.startswith(incomplete)]


ShowFile = Annotated[Path, typer.Argument(metavar="SHOW", help="A show file.")]
Works = Annotated[
    list[str] | None,
    typer.Argument(metavar="[WORK]...", help="Default: every work.", autocompletion=work_names),
]
Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="Folders, globs, images, PDFs, videos.")
]
OutputFolder = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")
]
ReportFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write what became of every image, as JSON.")
]
DataFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The show's data folder. Default: SHOW.data.")
]
Window = Annotated[
    str | None, typer.Option(metavar="WxH", help="Play in a window, not on the whole screen.")
]
Duration = Annotated[
    str | None, typer.Option("--for", metavar="TIME", help="Stop after this long, such as 30s.")
]
