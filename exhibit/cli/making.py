"""Commands that make files."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import exhibit
from exhibit.cli.arguments import DataFolder, ReportFile, ShowFile
from exhibit.cli.terminal import counted, progress_bars, reporting, say

commands = typer.Typer()


@commands.command()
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


@commands.command()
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
            exhibit.render(
                show, output, works or (), size=size, format=format, data=data, progress=progress
            )
        )
    say(f"Wrote {counted(len(reports[0].pictures), 'picture')} to {output}", sys.stdout)
