"""What stays the same for a series from one fit to the next."""

from dataclasses import dataclass

from exhibit.core.units import Size
from exhibit.show.model import Show, Work
from exhibit.studio.catalogue import Catalogue
from exhibit.studio.collection.aligning import Aligning
from exhibit.studio.workshop import Workshop


@dataclass(frozen=True)
class Brief:
    show: Show
    series: str
    works: dict[str, Work]
    box: Size | None
    live: bool
    catalogue: Catalogue
    aligning: Aligning
    workshop: Workshop
