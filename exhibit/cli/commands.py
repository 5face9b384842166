"""Gathers the commands. Each is a few lines over the Python API."""

import typer

from exhibit.cli import attending, curating, exploring, keeping, making, playing, studying

app = typer.Typer(
    help="Aligns a collection of images and layers it into one picture, as stills or live.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for module in (playing, making, curating, exploring, studying, attending, keeping):
    app.add_typer(module.commands)
