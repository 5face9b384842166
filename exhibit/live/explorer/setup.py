"""What an explorer's process is started with."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from exhibit.core.units import Size
from exhibit.show.model import Show
from exhibit.store.data import DataFolder

if TYPE_CHECKING:
    from exhibit.live.explorer.saving import Destination


@dataclass(frozen=True)
class Setup:
    show: Show
    series: str
    data: DataFolder
    size: Size
    destination: "Destination | None" = None
    """None for visitors, who cannot save."""
