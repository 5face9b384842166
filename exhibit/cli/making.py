"""Commands that make files."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import exhibit
from exhibit.cli.arguments import DataFolder, Inputs, OutputFolder, ReportFile, ShowFile, Works
from exhibit.cli.terminal import counted, progress_bars, reporting, say

commands = typer.Typer()

Dpi = Annotated[float | None, typer.Option(help="For a size in cm, mm or in. Default: 300.")]
Border = Annotated[
    str | None, typer.Option(metavar="LENGTH", help="Bare paper around a print, such as 5cm.")
]
Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Share the work through this Dask scheduler."),
]
Profile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Convert a print to this ICC profile.")
]


@commands.command()
def average(
    inputs: Inputs,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A png, jpg, tif, webp or pdf.")
    ],
    align: Annotated[str, typer.Option(help="Such as face, or '{face: {warp: eyes}}'.")] = "fit",
    method: Annotated[str, typer.Option(help="Such as palimpsest.")] = "mean",
    finish: Annotated[list[str] | None, typer.Option(help="Such as levels. May repeat.")] = None,
    size: Annotated[
        str | None, typer.Option(help="Such as 600x750, or for a print 100x125cm.")
    ] = None,
    dpi: Dpi = None,
    border: Border = None,
    profile: Profile = None,
    step: Annotated[str, typer.Option(help="Of a video: every 10 frames, or every 2s.")] = "1",
    report: ReportFile = None,
    cluster: Cluster = None,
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
            border=border,
            profile=profile,
            step=step,
            cluster=cluster,
            progress=progress,
        )
        reports.append(result.report)
    say(f"Wrote {output} from {counted(result.count, 'image')}", sys.stdout)


@commands.command()
def render(
    show: ShowFile,
    output: OutputFolder,
    works: Works = None,
    size: Annotated[str | None, typer.Option(help="Pictures fit within it: 1920x1080.")] = None,
    format: Annotated[
        str | None,
        typer.Option(
            help="png, jpg, tif (16 bits), webp or pdf. Default: png, or for a print tif."
        ),
    ] = None,
    print: Annotated[
        bool, typer.Option("--print", help="Make prints, as the show's `print` keys say.")
    ] = False,
    dpi: Dpi = None,
    border: Border = None,
    profile: Profile = None,
    report: ReportFile = None,
    data: DataFolder = None,
    cluster: Cluster = None,
) -> None:
    """Write a show's pictures as stills or prints.

    Example: exhibit render autumn.yaml decades -o stills
    """
    with reporting(report) as reports, progress_bars() as progress:
        reports.append(
            exhibit.render(
                show,
                output,
                works or (),
                size=size,
                format=format,
                print=print,
                dpi=dpi,
                border=border,
                profile=profile,
                data=data,
                cluster=cluster,
                progress=progress,
            )
        )
    pictures = counted(len(reports[0].pictures), "picture")
    said = "Nothing has changed: {} in {}" if reports[0].is_unchanged else "Wrote {} to {}"
    say(said.format(pictures, output), sys.stdout)


@commands.command()
def film(
    show: ShowFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="An .mp4.")],
    size: Annotated[str, typer.Option(metavar="WxH", help="Of the frame.")] = "1920x1080",
    fps: Annotated[float, typer.Option(help="Frames a second.")] = 30,
    report: ReportFile = None,
    data: DataFolder = None,
) -> None:
    """Write the playlist as a film that loops.

    Example: exhibit film autumn.yaml -o autumn.mp4
    """
    with reporting(report) as reports, progress_bars() as progress:
        reports.append(exhibit.film(show, output, size=size, fps=fps, data=data, progress=progress))
    say(f"Wrote {output} with {counted(len(reports[0].pictures), 'picture')}", sys.stdout)
