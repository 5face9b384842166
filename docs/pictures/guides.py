"""Renders the pictures of the guides into media/guides. The proof's needs Chromium on PATH.

Usage: python docs/pictures/guides.py DATA, where DATA holds the collections named below.
"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import exhibit

FOLDER = Path(__file__).parents[2] / "media" / "guides"
MOST_BYTES = 78_000
BOX = (1100, 520)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

PORTRAITS = "Portraits: US Government Printing Office and the @unitedstates project"
SCORE = "Breitkopf & Hartel edition, scans via IMSLP and DiNoScore"
BOOK = "Scans: Bavarian State Library and CIS, LMU Munich"
GHOST = {"face": {"warp": "eyes", "framing": "whole"}}
CREDITS = {
    "first-show": PORTRAITS,
    "salavon-alignments": PORTRAITS,
    "salavon-decades": PORTRAITS,
    "khan-score": SCORE,
    "khan-book": BOOK,
}


def show_of(data: Path) -> dict:
    congress = {"images": data / "congress", "metadata": data / "congress" / "metadata.csv"}
    decades = {"name": "birth_decade", "min_count": 20}
    negative = {"palimpsest": {"ink": "ivory", "paper": "black"}}

    def portrait(series: str, caption: str, **more: object) -> dict:
        return {"series": series, "finish": "levels", "caption": caption, **more}

    return {
        "series": {
            "fit": congress,
            "ghost": congress | {"align": GHOST},
            "mesh": congress | {"align": "face"},
            "score": {"images": data / "score-beethoven", "align": "page"},
            "book": {"images": data / "book-goethe", "align": "page"},
        },
        "works": {
            "everyone": portrait("mesh", "Everyone"),
            "born": portrait("mesh", "{group}", by={"field": decades}),
            "first-show": {"panels": ["everyone", "born"], "layout": {"grid": 3}},
            "fit": portrait("fit", "fit"),
            "ghost": portrait("ghost", "warp: eyes, framing: whole"),
            "mesh": portrait("mesh", "face"),
            "salavon-alignments": {"panels": ["fit", "ghost", "mesh"]},
            "salavon-decades": portrait(
                "ghost", "", by={"field": decades | {"sample": 40}}, layout="row"
            ),
            "mean": {"series": "score", "caption": "mean"},
            "ink": {"series": "score", "method": "palimpsest", "caption": "palimpsest"},
            "negative": {"series": "score", "method": negative, "caption": "in negative"},
            "khan-score": {"panels": ["mean", "ink", "negative"]},
            "khan-book": {
                "series": "book",
                "by": "buildup",
                "method": "palimpsest",
                "layout": {"grid": 4},
            },
        },
    }


def save(image: Image.Image, name: str, credit: str) -> None:
    file = FOLDER / f"{name}.jpg"
    for quality in range(90, 20, -4):
        image.save(file, quality=quality, optimize=True, comment=credit)
        if file.stat().st_size <= MOST_BYTES:
            return


def proof_page(data: Path) -> Image.Image:
    """The page's pictures and its audit, side by side. Neither shows a single sitter."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        exhibit.proof(exhibit.show_of(data / "congress"), folder, ["by-birth-decade"])
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1200, "height": 620})
        page.goto(Path(folder, "index.html").as_uri())
        sheet = Image.new("RGB", (2420, 620), "white")
        for place, section in enumerate(("pictures", "audit")):
            page.evaluate(f"document.getElementById('{section}').scrollIntoView()")
            page.wait_for_timeout(500)
            sheet.paste(Image.open(io.BytesIO(page.screenshot())), (1220 * place, 0))
    return sheet.resize((1452, 372), Image.Resampling.LANCZOS)


def main(data: Path) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    with exhibit.Studio(exhibit.make_show(show_of(data)), BOX, works=list(CREDITS)) as studio:
        for composite in studio.composites():
            save(Image.fromarray(composite.pixels()), composite.work, CREDITS[composite.work])
    save(proof_page(data), "proof", PORTRAITS)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
