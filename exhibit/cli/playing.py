"""Commands that play a show, and ask after it."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import exhibit
from exhibit.cli.arguments import DataFolder, Duration, ReportFile, ShowFile, Window
from exhibit.cli.terminal import counted, progress_bars, reporting, say, say_list

commands = typer.Typer()


@commands.command()
def demo(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="Render stills instead.")
    ] = None,
    window: Window = None,
    duration: Duration = None,
    report: ReportFile = None,
) -> None:
    """Play the bundled show. With no screen, render it.

    Example: exhibit demo -o pictures
    """
    with reporting(report) as reports, progress_bars() as progress:
        rendered = exhibit.demo(output, window=window, duration=duration, progress=progress)
        reports += [rendered[1]] if rendered else []
    if rendered:
        reason = "" if output else "There is no screen to play on. "
        say(
            f"{reason}Wrote {counted(len(rendered[1].pictures), 'picture')} to {rendered[0]}",
            sys.stdout,
        )


@commands.command()
def play(
    show: Annotated[
        Path, typer.Argument(metavar="SHOW", help="A show file, or a folder of images.")
    ],
    window: Window = None,
    duration: Duration = None,
    data: DataFolder = None,
) -> None:
    """Play a show on the whole screen, taking in new files as they come.

    Keys: right and left for next and previous, space to pause, Esc or Q to quit.

    Example: exhibit play autumn.yaml --window 1280x720
    """
    with progress_bars() as progress:
        played = exhibit.show_of(show, progress=progress) if show.is_dir() else show
    exhibit.play(played, window=window, duration=duration, data=data)


@commands.command()
def status(
    show: ShowFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for a monitor.")] = False,
    data: DataFolder = None,
) -> None:
    """Report a show's health and counts, whether or not it is playing.

    Example: exhibit status autumn.yaml --json
    """
    with progress_bars() as progress:
        found = exhibit.status(show, data=data, progress=progress)
    if as_json:
        print(json.dumps(asdict(found), indent=2))
        return
    say("Playing" if found.playing else "Not playing", sys.stdout)
    say_list("problems", found.problems, to=sys.stdout)
    for name, series in found.series.items():
        say(
            f"{name}: {counted(series.count, 'image')}{'' if series.settled else ', loading'}",
            sys.stdout,
        )
        reasons = [f"{source}: {reason}" for source, reason in series.reasons.items()]
        for heading, names in (
            {"set aside": reasons, "problems": series.problems} | series.notes
        ).items():
            say_list(f"{name}: {heading}", names, "; --json lists more", sys.stdout)
