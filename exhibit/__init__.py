"""Aligns a collection of images and layers it into one picture, as stills or a live exhibit."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exhibit.core.errors import ExhibitError, Mistake
    from exhibit.live.demo import demo
    from exhibit.live.desk import approve
    from exhibit.live.doctor import doctor
    from exhibit.live.player import play
    from exhibit.live.service import service
    from exhibit.live.status import status
    from exhibit.output.film import film
    from exhibit.output.rendering import average, render
    from exhibit.show.loading import load_show, make_show
    from exhibit.studio.studio import Studio

__all__ = [
    "ExhibitError",
    "Mistake",
    "Studio",
    "approve",
    "average",
    "demo",
    "doctor",
    "film",
    "load_show",
    "make_show",
    "play",
    "render",
    "service",
    "status",
]

_HOMES = {
    "core.errors": ("ExhibitError", "Mistake"),
    "live.demo": ("demo",),
    "live.desk": ("approve",),
    "live.doctor": ("doctor",),
    "live.service": ("service",),
    "output.film": ("film",),
    "live.player": ("play",),
    "live.status": ("status",),
    "output.rendering": ("average", "render"),
    "show.loading": ("load_show", "make_show"),
    "studio.studio": ("Studio",),
}


def __getattr__(name: str) -> Any:
    """Imports each name on first use, so that `--help` and child processes start quickly."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"exhibit.{module}"), name)
    raise AttributeError(f"module 'exhibit' has no attribute '{name}'")
