"""Renders the pictures of docs/methods.md into media/methods.

Usage: python docs/pictures/methods.py DATA, where DATA holds the collections named below.
"""

import sys
from pathlib import Path

from PIL import Image

from exhibit import Studio, make_show

FOLDER = Path(__file__).parents[2] / "media" / "methods"
MOST_BYTES = 60_000
SINGLE, WIDE = (400, 400), (900, 440)

CREDITS = {
    "congress": "Portraits: US Government Printing Office and the @unitedstates project",
    "book-goethe": "Scans: Bavarian State Library and CIS, LMU Munich",
    "score-beethoven": "Breitkopf & Hartel edition, scans via IMSLP and DiNoScore",
    "skies": "Drawn by exhibit",
}
ALIGN = {"congress": "face", "book-goethe": "page", "score-beethoven": "page", "skies": "fit"}
WORKS = {
    "mean": ("congress", {}),
    "median": ("congress", {"method": "median"}),
    "variance": ("congress", {"method": "variance"}),
    "variance-map": ("congress", {"method": {"variance": "map"}}),
    "unique": ("skies", {"method": {"unique": 0.015}}),
    "illuminated": ("skies", {"method": "illuminated"}),
    "palimpsest": ("score-beethoven", {"method": "palimpsest"}),
    "palimpsest-book": ("book-goethe", {"method": "palimpsest"}),
    "nmf": ("congress", {"method": "nmf", "layout": "row"}),
    "field": (
        "congress",
        {"by": {"field": {"name": "birth_decade", "min_count": 20}}, "layout": "row"},
    ),
    "clusters": ("congress", {"by": "clusters", "layout": "row"}),
    "tree": ("skies", {"by": "tree", "layout": "tree"}),
    "tour": ("skies", {"by": {"tour": 6}, "layout": "row"}),
    "buildup": ("skies", {"by": "buildup", "layout": "row"}),
}


def series(name: str, data: Path) -> dict[str, object]:
    if name == "skies":
        return {"images": {"sample": name}}
    table = data / name / "metadata.csv"
    return {
        "images": data / name,
        "align": ALIGN[name],
        "metadata": table if table.exists() else None,
    }


def save(image: Image.Image, file: Path, credit: str) -> None:
    for quality in range(90, 30, -5):
        image.save(file, quality=quality, optimize=True, comment=credit)
        if file.stat().st_size < MOST_BYTES:
            return


def main(data: Path) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    show = make_show(
        {
            "series": {name: series(name, data) for name in CREDITS},
            "works": {name: {"series": of, **work} for name, (of, work) in WORKS.items()},
        }
    )
    for box in (SINGLE, WIDE):
        works = [name for name, (_, work) in WORKS.items() if ("layout" in work) == (box == WIDE)]
        with Studio(show, box, works=works) as studio:
            for composite in studio.composites():
                credit = CREDITS[WORKS[composite.work][0]]
                save(Image.fromarray(composite.pixels()), FOLDER / f"{composite.work}.jpg", credit)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
