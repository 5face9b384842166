"""Commands for the technician and the attendant."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import exhibit
from exhibit.cli.arguments import DataFolder, ShowFile
from exhibit.cli.terminal import say

commands = typer.Typer()


@commands.command()
def approve(
    show: ShowFile,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE|CODE]...", help="With none, lists them.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="All that is waiting.")] = False,
    refuse: Annotated[bool, typer.Option("--refuse", help="Keep them out instead.")] = False,
    data: DataFolder = None,
) -> None:
    """Let held files and visitors join a series that has `approve: true`.

    Example: exhibit approve autumn.yaml scan-014.jpg
    """
    waiting = exhibit.approve(show, None if everything else names or (), refuse=refuse, data=data)
    say("\n  ".join([f"Waiting for approval: {len(waiting):,}", *waiting]), sys.stdout)


@commands.command()
def doctor(
    show: Annotated[Path | None, typer.Argument(metavar="[SHOW]", help="A show file.")] = None,
    data: DataFolder = None,
) -> None:
    """Check the screen, cameras and disk, with a remedy for each fault.

    Example: exhibit doctor autumn.yaml
    """
    faults = 0
    for finding in exhibit.doctor(show, data=data):
        faults += bool(finding.remedy)
        say(f"{'FAULT' if finding.remedy else 'ok':6}{finding.what}: {finding.found}", sys.stdout)
        if finding.remedy:
            say(f"{'':6}{finding.remedy}", sys.stdout)
    raise typer.Exit(1 if faults else 0)


@commands.command()
def service(
    show: ShowFile,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it here, and install nothing."),
    ] = None,
    data: DataFolder = None,
) -> None:
    """Make the show start when this user logs in.

    Example: exhibit service autumn.yaml
    """
    file = exhibit.service(show, output, data=data)
    effect = "" if output else ". The show starts at each login until that file is deleted"
    say(f"Wrote {file}{effect}", sys.stdout)
