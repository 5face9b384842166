"""The command that steers an average by hand."""

from pathlib import Path
from typing import Annotated

import typer

import exhibit
from exhibit.cli.arguments import Duration, Window

commands = typer.Typer()


@commands.command()
def explore(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT|SHOW", help="A folder, glob, PDF, video or show file.")
    ],
    series: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which series, if the show has several.")
    ] = None,
    align: Annotated[
        str | None, typer.Option(help="For an INPUT, such as face. Default: fit.")
    ] = None,
    window: Window = None,
    duration: Duration = None,
) -> None:
    """Steer an average with brushes and pins, and save views as works.

    Keys: 1 to 5 for the tools, Z and Y to undo and redo, S to save, Esc or Q to quit.

    Example: exhibit explore portraits/ --align face --window 1280x720
    """
    exhibit.explore(source, series=series, align=align, window=window, duration=duration)
