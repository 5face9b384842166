"""Commands that measure and label scenes."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import exhibit
from exhibit.cli.arguments import Inputs, OutputFolder, ReportFile
from exhibit.cli.terminal import counted, progress_bars, reporting, say

commands = typer.Typer()


@commands.command()
def analyze(
    inputs: Inputs,
    output: OutputFolder,
    by: Annotated[
        str, typer.Option(metavar="FIELD", help="What divides the plots into categories.")
    ] = "folder",
    metadata: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table whose columns are fields.")
    ] = None,
    report: ReportFile = None,
) -> None:
    """Measure scene statistics, as a table and a page of plots.

    Example: exhibit analyze holidays/ -o statistics
    """
    with reporting(report) as reports, progress_bars() as progress:
        result = exhibit.analyze(inputs, output, by=by, metadata=metadata, progress=progress)
        reports.append(result.report)
    count = counted(len(result.sources), "image")
    say(f"Wrote measures.csv and index.html to {output}, from {count}", sys.stdout)


@commands.command()
def label(
    inputs: Inputs,
    learn: Annotated[
        Path,
        typer.Option(metavar="EXAMPLES", help="A folder with a folder for each label, or a table."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .csv.")],
    column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Of the table. Default: its only one, or `label`."),
    ] = None,
    categories: Annotated[
        bool, typer.Option("--categories", help="Take labels that are numbers as mere names.")
    ] = False,
    object: Annotated[
        str | None, typer.Option(metavar="CLASS", help="Learn this object's context, from boxes.")
    ] = None,
    boxes: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A CSV or a YOLO folder. Default: YOLO files nearby."),
    ] = None,
    object_size: Annotated[
        float | None,
        typer.Option(help="With depths: adds the scale to expect of an object so tall."),
    ] = None,
    report: ReportFile = None,
) -> None:
    """Label scenes from examples: a category, a number, or an object's context.

    Example: exhibit label holidays/ --learn examples/ -o labels.csv
    """
    with reporting(report) as reports, progress_bars() as progress:
        result = exhibit.label(
            inputs,
            output,
            learn=learn,
            column=column,
            categories=categories,
            object=object,
            boxes=boxes,
            object_size=object_size,
            progress=progress,
        )
        reports.append(result.report)
    learned = f"Learned from {counted(result.examples, 'example')}. Cross-validated"
    say("\n  ".join([f"{learned}:", *map(str, result.scores)]), sys.stdout)
    written = f"{output} and {result.plot}" if result.plot else output
    say(f"Wrote {written} for {counted(len(result.sources), 'image')}", sys.stdout)
