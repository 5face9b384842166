"""Renders the pictures of docs/face-space.md into media/facespace.

Usage: python docs/pictures/facespace.py DATA, where DATA holds `congress`.
"""

import sys
from pathlib import Path

from methods import CREDITS, save
from PIL import Image

from exhibit import Studio, make_show

FOLDER = Path(__file__).parents[2] / "media" / "facespace"
BOX = (1000, 300)
SITTER = "portraits-008.jpg"

# Only drawn sitters are shown singly, never a real person.
WORKS = {
    "eigen": ("congress", {"method": {"eigen": {"shape": False}}}),
    "eigen-mean": ("congress", {"method": {"eigen": {"count": 3, "show": "mean"}}}),
    "walk": ("congress", {"method": {"walk": 8}}),
    "reconstruct": ("drawn", {"method": {"reconstruct": SITTER}}),
    "caricature": ("drawn", {"method": {"caricature": {"of": SITTER, "amount": [-1, 0, 1, 2, 3]}}}),
    "transfer": ("drawn", {"by": "era", "method": {"transfer": {"of": SITTER, "from": "2010s"}}}),
}
LABELS = {"eigen": "{variance}", "transfer": "{group}"}


def main(data: Path) -> None:
    sources = {"congress": data / "congress", "drawn": {"sample": "portraits"}}
    align = {"face": {"framing": "head"}}
    series = {name: {"images": images, "align": align} for name, images in sources.items()}
    works = {
        name: {"series": source, "layout": {"row": {"labels": LABELS.get(name, "{label}")}}, **work}
        for name, (source, work) in WORKS.items()
    }
    FOLDER.mkdir(parents=True, exist_ok=True)
    with Studio(make_show({"series": series, "works": works}), BOX) as studio:
        for each in studio.composites():
            credit = CREDITS.get(WORKS[each.work][0], "Drawn by exhibit")
            save(Image.fromarray(each.pixels()), FOLDER / f"{each.work}.jpg", credit)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
