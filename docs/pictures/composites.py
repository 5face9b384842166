"""Renders the composites of the README and the manual into media/.

Usage: python -m docs.pictures.composites DATA [NAME...], where DATA holds the collections below.
A NAME such as `finishes/grain` renders only that picture.
"""

import sys
from pathlib import Path
from typing import Any

from PIL import Image

from docs.pictures.saving import DRAWN, PORTRAITS, save
from exhibit import Studio, make_show

CREDITS = {
    "congress": PORTRAITS,
    "met-paintings": "Paintings: The Metropolitan Museum of Art, Open Access",
    "book-goethe": "Scans: Bavarian State Library and CIS, LMU Munich",
    "score-beethoven": "Breitkopf & Hartel edition, scans via IMSLP and DiNoScore",
}
HEAD = {"face": {"framing": "head"}}
SERIES: dict[str, dict[str, Any]] = {
    "members": {"images": "congress", "align": "face"},
    "heads": {"images": "congress", "align": HEAD},
    "ghosts": {"images": "congress", "align": {"face": {"warp": "eyes", "framing": "whole"}}},
    "unaligned": {"images": "congress"},
    "paintings": {"images": "met-paintings", "align": {"face": {"max_turn": 90}}},
    "novel": {"images": "book-goethe", "align": "page", "aspect": "4:5"},
    "sonata": {"images": "score-beethoven", "align": "page", "aspect": "4:5"},
    "drawn": {"images": {"sample": "portraits"}, "align": HEAD},
    "skies": {"images": {"sample": "skies"}},
}

SITTER = "portraits-072.jpg"  # only a drawn sitter is shown singly, never a real person
DECADES = {"name": "birth_decade", "min_count": 20}
INK = {"palimpsest": {"paper": "#f6f1e6"}}
CYANOTYPE = {"dark": "#06142b", "light": "#fff6e4", "tint": "#5f7f9f"}


def work(series: str, **keys: Any) -> dict[str, Any]:
    return {"series": series, **keys}


def portrait(series: str = "members", **keys: Any) -> dict[str, Any]:
    return work(series, finish="levels", **keys)


def finished(*finishes: Any) -> dict[str, Any]:
    return work("members", finish=list(finishes))


def in_space(series: str, method: Any, columns: int, labels: str = "{label}") -> dict[str, Any]:
    return work(series, method=method, layout={"grid": {"columns": columns, "labels": labels}})


PANELS = {
    "novel": work("novel", method=INK),
    "face": finished("texture", "levels"),
    "sonata": work("sonata", method=INK),
    "everyone": portrait(caption="Everyone"),
    "born": portrait(by={"field": DECADES}, caption="{group}"),
    "fit": portrait("unaligned", caption="fit"),
    "ghost": portrait("ghosts", caption="warp: eyes, framing: whole"),
    "mesh": portrait(caption="face"),
    "pale": work("sonata", caption="mean"),
    "inked": work("sonata", method="palimpsest", caption="palimpsest"),
    "negative": work(
        "sonata", method={"palimpsest": {"ink": "ivory", "paper": "black"}}, caption="in negative"
    ),
    "words": work("novel", method=INK, caption="Words"),
    "music": work("sonata", method=INK, caption="Music"),
}

PICTURES: dict[tuple[int, int], dict[str, dict[str, Any]]] = {
    (1800, 900): {
        "triptych": {"panels": ["novel", "face", "sonata"]},
        "decades": portrait(by={"field": DECADES}, layout="row"),
        "clusters": portrait(by="clusters", layout="row"),
    },
    (640, 480): {
        "methods/mean": work("heads"),
        "methods/median": work("heads", method="median"),
        "methods/variance": work("members", method="variance"),
        "methods/variance-map": work("members", method={"variance": "map"}),
        "methods/unique": work("paintings", method={"unique": 0.015}),
        "methods/illuminated": work("skies", method="illuminated"),
        "methods/palimpsest": work("sonata", method="palimpsest"),
        "methods/palimpsest-book": work("novel", method="palimpsest"),
        "finishes/none": finished(),
        "finishes/texture": finished("texture"),
        "finishes/levels": finished("levels"),
        "finishes/equalize": finished("equalize"),
        "finishes/equalize-local": finished({"equalize": "local"}),
        "finishes/equalize-rgb": finished({"equalize": {"channels": "rgb"}}),
        "finishes/sharpen": finished("sharpen"),
        "finishes/tone": finished({"tone": {"contrast": 1.6, "exposure": 0.2, "warmth": -0.3}}),
        "finishes/mono": finished("levels", "mono"),
        "finishes/duotone": finished("levels", {"mono": CYANOTYPE}),
        "finishes/grain": finished("levels", {"grain": {"size": 0.002}}),
    },
    (1000, 620): {
        "methods/nmf": work("members", method="nmf", layout="row"),
        "methods/tree": work("skies", by="tree", layout="tree"),
        "methods/tour": work("skies", by={"tour": 8}, layout={"grid": 4}),
        "methods/buildup": work("skies", by="buildup", layout={"grid": 4}),
        "finishes/grid": portrait(
            by={"field": {"name": "state", "min_count": 16}},
            layout={"grid": {"background": "white"}},
        ),
        "finishes/tree": portrait(by={"tree": 3}, layout="tree"),
        "finishes/panels": {"panels": ["words", "music"], "layout": {"row": {"gap": 0.1}}},
        "facespace/eigen": in_space("heads", {"eigen": {"shape": False}}, 6, "{variance}"),
        "facespace/eigen-mean": in_space("heads", {"eigen": {"count": 3, "show": "mean"}}, 6),
        "facespace/walk": in_space("heads", {"walk": 10}, 5),
        "facespace/reconstruct": in_space("drawn", {"reconstruct": SITTER}, 5),
        "facespace/caricature": in_space(
            "drawn", {"caricature": {"of": SITTER, "amount": [-1, 0, 1, 2, 3]}}, 5
        ),
        "facespace/transfer": in_space(
            "drawn", {"transfer": {"of": SITTER, "from": "2010s"}}, 4, "{group}"
        )
        | {"by": "era"},
        "guides/first-show": {"panels": ["everyone", "born"], "layout": {"grid": 3}},
        "guides/salavon-alignments": {"panels": ["fit", "ghost", "mesh"]},
        "guides/salavon-decades": portrait(
            "ghosts", by={"field": DECADES | {"sample": 40}}, layout="row"
        ),
        "guides/khan-score": {"panels": ["pale", "inked", "negative"]},
        "guides/khan-book": work("novel", by="buildup", method="palimpsest", layout={"grid": 4}),
    },
}


def located(series: dict[str, Any], data: Path) -> dict[str, Any]:
    if isinstance(series["images"], dict):
        return series
    folder = data / series["images"]
    table = folder / "metadata.csv"
    return series | {"images": folder, "metadata": table if table.exists() else None}


def main(data: Path, names: list[str]) -> None:
    series = {name: located(each, data) for name, each in SERIES.items()}
    for box, pictures in PICTURES.items():
        if not (chosen := [name for name in pictures if name in (names or pictures)]):
            continue
        show = make_show({"series": series, "works": PANELS | pictures})
        with Studio(show, box, works=chosen) as studio:
            for each in studio.composites():
                sources = (str(SERIES[name]["images"]) for name in show.series_of(each.work))
                credit = "; ".join(dict.fromkeys(CREDITS.get(name, DRAWN) for name in sources))
                save(Image.fromarray(each.pixels()), each.work, credit)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), sys.argv[2:])
