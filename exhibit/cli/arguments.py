"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ShowFile = Annotated[Path, typer.Argument(metavar="SHOW", help="A show file.")]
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
