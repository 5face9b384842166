"""A few lines for each command, over the Python API."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import exhibit
from exhibit.cli.terminal import counted, progress_bars, reporting, say, say_list

app = typer.Typer(
    help="Aligns a collection of images and layers it into one picture, as stills or live.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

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


@app.command()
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


@app.command()
def average(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="Folders, globs, images, PDFs, videos.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .png, .jpg, .tif or .webp.")
    ],
    align: Annotated[str, typer.Option(help="Such as face, or '{face: {warp: eyes}}'.")] = "fit",
    method: Annotated[str, typer.Option(help="Such as palimpsest.")] = "mean",
    finish: Annotated[list[str] | None, typer.Option(help="Such as levels. May repeat.")] = None,
    size: Annotated[str | None, typer.Option(help="Such as 600x750 or 20x25cm.")] = None,
    dpi: Annotated[float, typer.Option(help="For a size in cm, mm or in.")] = 300,
    step: Annotated[str, typer.Option(help="Of a video: every 10 frames, or every 2s.")] = "1",
    report: ReportFile = None,
) -> None:
    """Layer images into one picture, with no show file.

    Example: exhibit average portraits/ --align face -o everyone.png
    """
    with reporting(report) as reports, progress_bars() as progress:
        result = exhibit.average(
            inputs,
            output,
            align=align,
            method=method,
            finish=finish or (),
            size=size,
            dpi=dpi,
            step=step,
            progress=progress,
        )
        reports.append(result.report)
    say(f"Wrote {output} from {counted(result.count, 'image')}", sys.stdout)


@app.command()
def render(
    show: ShowFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")],
    works: Annotated[
        list[str] | None, typer.Argument(metavar="[WORK]...", help="Default: every work.")
    ] = None,
    size: Annotated[str | None, typer.Option(help="Pictures fit within it: 1920x1080.")] = None,
    format: Annotated[str, typer.Option(help="png, jpg, tif (16 bits) or webp.")] = "png",
    report: ReportFile = None,
    data: DataFolder = None,
) -> None:
    """Write a show's pictures as stills.

    Example: exhibit render autumn.yaml decades -o stills
    """
    with reporting(report) as reports, progress_bars() as progress:
        reports.append(
            exhibit.render(show, output, works or (), size=size, format=format, progress=progress)
        )
    say(f"Wrote {counted(len(reports[0].pictures), 'picture')} to {output}", sys.stdout)


@app.command()
def play(
    show: ShowFile, window: Window = None, duration: Duration = None, data: DataFolder = None
) -> None:
    """Play a show on the whole screen, taking in new files as they come.

    Keys: right and left for next and previous, space to pause, Esc or Q to quit.

    Example: exhibit play autumn.yaml --window 1280x720
    """
    exhibit.play(show, window=window, duration=duration, data=data)


@app.command()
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
