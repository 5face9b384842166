"""The curator's commands: from a folder to a show that is ready to hang."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

import exhibit
from exhibit.cli.arguments import DataFolder, OutputFolder, ShowFile, Works
from exhibit.cli.terminal import counted, progress_bars, say
from exhibit.core.errors import Mistake

commands = typer.Typer()

_KINDS = {
    "faces": "portraits",
    "pairs": "photographs of two people",
    "crowds": "group photographs",
    "pages": "pages",
    "view": "views of one place",
    "scenes": "mixed scenes",
}


def _typed(path: Path) -> str:
    """For a command to copy. Double quotes are the ones that every system's shell takes."""
    return str(path) if re.fullmatch(r"[\w./:+-]+", path.as_posix()) else f'"{path}"'


@commands.command()
def new(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="A folder of images, or a PDF or video.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="SHOW", help="The show file to write.")
    ] = Path("show.yaml"),
) -> None:
    """Look at a folder, and write a show that suits it.

    Example: exhibit new portraits -o autumn.yaml
    """
    with progress_bars() as progress:
        draft = exhibit.new(folder, output, progress=progress)
    for name, held in draft.holdings.items():
        found = [
            f"{held.count:,} {'pages of music' if held.is_score else _KINDS[held.kind]}",
            *([f"in {held.folders} folders"] if held.folders > 1 else []),
            *([f"described by {held.table.path.name}"] if held.table else []),
            *(["dated by their names"] if held.pattern else []),
        ]
        say(f"{name}: {', '.join(found)}", sys.stdout)
        for reason in held.unread:
            say(f"Not read: {reason}")
    typed = _typed(output)
    say(
        f"Wrote {output}, with the works {', '.join(draft.show.works)}. Next:\n"
        f"  exhibit proof {typed} -o proof\n  exhibit play {typed}",
        sys.stdout,
    )


@commands.command()
def check(show: ShowFile, data: DataFolder = None) -> None:
    """Find every mistake in a show, each with its line and remedy.

    Example: exhibit check autumn.yaml
    """
    with progress_bars() as progress:
        findings = exhibit.check(show, data=data, progress=progress)
    for note in findings.notes:
        say(note, sys.stdout)
    for warning in findings.warnings:
        say(f"warning: {warning}")
    if findings.mistakes:
        raise Mistake("\n".join(findings.mistakes))
    warnings = f", and {counted(len(findings.warnings), 'warning')}" if findings.warnings else ""
    say(f"{show} has no mistakes{warnings}", sys.stdout)


@commands.command()
def proof(
    show: ShowFile, output: OutputFolder, works: Works = None, data: DataFolder = None
) -> None:
    """Write one web page of a show's pictures, members, audit and wall labels.

    Example: exhibit proof autumn.yaml -o proof
    """
    with progress_bars() as progress:
        report = exhibit.proof(show, output, works or (), data=data, progress=progress)
    pictures = counted(len(report.pictures), "picture")
    if report.set_aside:
        pictures += f", and {counted(len(report.set_aside), 'image')} set aside"
    say(f"Wrote {output / 'index.html'} with {pictures}. Open it in a browser", sys.stdout)


@commands.command()
def prototypes(
    show: ShowFile,
    output: OutputFolder,
    works: Works = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="The arrays fit within it.")] = "512x512",
    data: DataFolder = None,
) -> None:
    """Write the mean, variance and count of each group of a work, as NumPy arrays.

    Example: exhibit prototypes autumn.yaml modes -o priors
    """
    with progress_bars() as progress:
        made = exhibit.prototypes(
            show, output, works or (), size=size, data=data, progress=progress
        )
    for name, arrays in made.items():
        say(f"Wrote {arrays.file}: {name}, in {counted(len(arrays.count), 'group')}", sys.stdout)


@commands.command()
def pack(show: ShowFile, output: OutputFolder, data: DataFolder = None) -> None:
    """Gather a show, its images, tables and font into one folder, for the gallery's machine.

    Example: exhibit pack autumn.yaml -o /media/stick/autumn
    """
    with progress_bars() as progress:
        packed = exhibit.pack(show, output, data=data, progress=progress)
    size = f"{counted(packed.files, 'file')}, {packed.bytes / 1e6:,.1f} MB"
    say(f"Packed {size}. Play it with: exhibit play {_typed(packed.show)}", sys.stdout)
    for note in packed.notes:
        say(note)


@commands.command()
def schema() -> None:
    """Print the show file's JSON Schema, which gives completion in an editor.

    Example: exhibit schema > exhibit.schema.json
    """
    from exhibit.curate.schema import schema_text

    sys.stdout.write(schema_text())
