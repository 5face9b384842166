"""Where things go: strips of single images, the picture, and a panel of controls."""

from exhibit.core.units import Size, fitted
from exhibit.stage.box import Box
from exhibit.stage.slides import Screen

# Fractions of the screen's shorter side.
_MARGIN = 0.045
_STRIP = 0.085
_STRIP_GAP = 0.012
_PANEL_HEIGHT, _PANEL_WIDTH = 0.91, 0.6
_PANEL_SHARE = 0.42  # of the screen's longer side, at most


class Layout:
    def __init__(self, screen: Screen, aspect: float, has_strips: bool) -> None:
        (width, height), margin = screen.size, screen.length(_MARGIN)
        strip, gap = screen.length(_STRIP), screen.length(_STRIP_GAP)
        beside = has_strips * (2 * strip + gap + margin * 2 // 3)
        if width >= height:
            self._unit = min(height, _PANEL_SHARE * width / _PANEL_WIDTH)
            panel = self.length(_PANEL_WIDTH), self.length(_PANEL_HEIGHT)
            room = max(1, width - beside - panel[0] - 3 * margin), height - 2 * margin
            size = fitted(aspect, room)
            left = (width - beside - size[0] - margin - panel[0]) // 2
            self.stage = Box(left + beside, margin, size[0], room[1])
            self.panel = Box(self.stage.x + size[0] + margin, (height - panel[1]) // 2, *panel)
        else:
            self._unit = min(width, _PANEL_SHARE * height / _PANEL_HEIGHT)
            panel = width - 2 * margin, self.length(_PANEL_HEIGHT)
            room = width - beside - 2 * margin, height - panel[1] - 3 * margin
            size = fitted(aspect, room)
            left = (width - beside - size[0]) // 2
            self.stage = Box(left + beside, margin, size[0], room[1])
            self.panel = Box(margin, height - margin - panel[1], *panel)
        self.picture = self.stage.centring(size)
        columns = Box(left, margin, 2 * strip + gap, room[1])
        self.strips = list(columns.cells(2, 1, gap)) if has_strips else []
        self.gap = self.length(0.012)

    def length(self, fraction: float) -> int:
        """In the panel, which is as high as 0.91 of these."""
        return max(1, round(fraction * self._unit))

    def row(self, top: float, height: float) -> Box:
        panel = self.panel
        return Box(panel.x, panel.y + round(top * self._unit), panel.width, self.length(height))

    def on_picture(self, x: int, y: int) -> tuple[float, float]:
        """As fractions of the picture, and no further than its edge."""
        box = self.picture
        across, down = (x - box.x + 0.5) / box.width, (y - box.y + 0.5) / box.height
        return min(max(across, 0), 1), min(max(down, 0), 1)

    def grid(self, count: int, aspect: float, caption: int) -> list[Box]:
        """The largest pictures that fit the stage, each with room for a caption below."""
        gap = 2 * self.gap

        def size_in(columns: int) -> Size:
            cell = next(self.stage.cells(columns, -(-count // columns), gap))
            return fitted(aspect, (cell.width, max(1, cell.height - caption)))

        columns = max(range(1, count + 1), key=size_in)
        (width, height), rows = size_in(columns), -(-count // columns)
        across, down = width + gap, height + caption + gap
        block = self.stage.centring((columns * across - gap, rows * down - gap))
        return [
            Box(block.x + n % columns * across, block.y + n // columns * down, width, height)
            for n in range(count)
        ]
