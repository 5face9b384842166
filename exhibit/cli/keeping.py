"""Commands that look after visitors' data."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from exhibit.cli.arguments import DataFolder, ShowFile
from exhibit.cli.terminal import counted, progress_bars, say, say_list
from exhibit.core.errors import ExhibitError, Mistake

commands = typer.Typer()

_NEAR = "left out, as they differ from other groups by so few visitors that a face could be found"


@commands.command()
def forget(
    show: ShowFile,
    code: Annotated[
        list[str] | None, typer.Argument(metavar="[CODE]", help="What the visitor was shown.")
    ] = None,
    last: Annotated[bool, typer.Option("--last", help="The latest visitor.")] = False,
    everyone: Annotated[
        bool, typer.Option("--all", help="Every picture and every sum, as after a rehearsal.")
    ] = False,
    unused: Annotated[
        bool, typer.Option("--unused", help="The groups that no work names any more.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="With --all: do not ask.")] = False,
    data: DataFolder = None,
) -> None:
    """Remove a visitor exactly, while their picture is still kept.

    Example: exhibit forget autumn.yaml K7MX4P
    """
    from exhibit.studio.visitors import keeping

    if sum(map(bool, [code, last, everyone, unused])) != 1:
        raise Mistake("give one of: a visitor's code, --last, --all, --unused")
    if everyone:
        if not yes:
            if not sys.stdin.isatty():
                raise Mistake("--all erases every visitor and all their sums for good. Add --yes")
            typer.confirm("Erase every visitor, and all their sums, for good?", abort=True)
        erased = counted(keeping.forget_everyone(show, data=data), "visitor")
    elif unused:
        erased = counted(keeping.forget_unused(show, data=data), "group")
    elif keeping.forget(show, "".join(code) if code else None, data=data):
        erased = "1 visitor"
    elif code:
        raise ExhibitError(
            f"no picture is kept under the code {' '.join(code)}. Either it is mistyped, "
            "or the picture has already been erased, and only the sums remain"
        )
    else:
        raise ExhibitError("no visitor's picture is still kept")
    say(f"Erased {erased}", sys.stdout)


@commands.command()
def backup(
    show: ShowFile,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .zip to write.")
    ],
    data: DataFolder = None,
) -> None:
    """Save the visitors' sums, which hold no single face. The show may be playing.

    Example: exhibit backup autumn.yaml -o /media/stick/autumn.zip
    """
    from exhibit.studio.visitors import keeping

    for name, copied in keeping.backup(show, output, data=data).items():
        waiting = f"; {copied.waiting:,} more await a whole batch" if copied.waiting else ""
        say(f"{name}: saved {counted(copied.count, 'visitor')} to {output}{waiting}", sys.stdout)
        say_list(_NEAR, copied.left_out)


@commands.command()
def restore(
    show: ShowFile,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Made by `exhibit backup`.")],
    data: DataFolder = None,
) -> None:
    """Put a backup in place, and set aside what was there. The show may be playing.

    Example: exhibit restore autumn.yaml /media/stick/autumn.zip
    """
    from exhibit.studio.visitors import keeping

    restored = keeping.restore(show, file, data=data)
    for name, count in restored.counts.items():
        say(f"{name}: restored {counted(count, 'visitor')}", sys.stdout)
    if restored.set_aside:
        say(f"What was there is now the data folder {restored.set_aside}", sys.stdout)


@commands.command()
def freeze(
    show: ShowFile,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="DIR", help="Where editions go. Default: SHOW.editions."
        ),
    ] = None,
    data: DataFolder = None,
) -> None:
    """Make a dated copy for an edition: stills, and the sums to render them again at any size.

    Example: exhibit freeze autumn.yaml
    """
    from exhibit.output import edition

    with progress_bars() as progress:
        frozen = edition.freeze(show, output, data=data, progress=progress)
    for heading, names in frozen.report.notes.items():
        say_list(heading, names)
    say(f"Froze {counted(len(frozen.report.pictures), 'picture')} in {frozen.folder}", sys.stdout)
