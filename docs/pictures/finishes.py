"""Renders the pictures of docs/finishes.md: python docs/pictures/finishes.py DATA"""

import sys
from pathlib import Path

from PIL import Image

import exhibit

MEDIA = Path(__file__).parents[2] / "media" / "finishes"
DECADES = {"field": {"name": "birth_decade", "min_count": 20}}

FINISHES = {
    "none": [],
    "levels": ["levels"],
    "equalize": ["equalize"],
    "equalize-local": [{"equalize": "local"}],
    "equalize-rgb": [{"equalize": {"channels": "rgb"}}],
    "texture": ["texture"],
    "sharpen": ["sharpen"],
    "tone": [{"tone": {"contrast": 1.6, "exposure": 0.5, "warmth": -0.3}}],
    "mono": ["levels", "mono"],
    "duotone": ["levels", {"mono": {"dark": "#06214d", "light": "#fff3d6"}}],
    "grain": [{"grain": {"amount": 0.05, "size": 0.002}}],
}
LAYOUTS = {
    "row": {"by": DECADES, "finish": "levels", "layout": "row"},
    "grid": {
        "by": {"field": {"name": "state", "min_count": 15}},
        "finish": "levels",
        "layout": {"grid": {"background": "white"}},
    },
    "tree": {"by": {"tree": {"depth": 3}}, "finish": "levels", "layout": "tree"},
    "panels": {"panels": ["none", "texture", "equalize-rgb"]},
}


def main(data: Path) -> None:
    congress = data.absolute() / "congress"
    members = {"images": congress, "metadata": congress / "metadata.csv", "align": "face"}
    works = {name: {"finish": finish} for name, finish in FINISHES.items()} | LAYOUTS
    show = exhibit.make_show({"series": {"members": members}, "works": works})
    MEDIA.mkdir(parents=True, exist_ok=True)
    with exhibit.Studio(show, (720, 450)) as studio:
        for composite in studio.composites():
            Image.fromarray(composite.pixels()).save(
                MEDIA / f"{composite.work}.jpg", quality=85, optimize=True
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
