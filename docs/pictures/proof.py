"""Takes the manual's picture of a proof page, with Chromium: python -m docs.pictures.proof DATA"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import exhibit
from docs.pictures.saving import PORTRAITS, save

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def proof_page(data: Path) -> Image.Image:
    """The page's pictures and its audit, side by side. Neither shows a single sitter."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        exhibit.proof(exhibit.show_of(data / "congress"), folder, ["by-birth-decade"])
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1200, "height": 636})
        page.goto(Path(folder, "index.html").as_uri())
        sheet = Image.new("RGB", (2420, 636), "white")
        for place, (section, further) in enumerate({"pictures": 0, "audit": 55}.items()):
            page.evaluate(f"document.getElementById('{section}').scrollIntoView()")
            page.wait_for_timeout(500)
            page.mouse.wheel(0, further)
            page.wait_for_timeout(500)
            sheet.paste(Image.open(io.BytesIO(page.screenshot())), (1220 * place, 0))
    return sheet.resize((1452, 382), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    save(proof_page(Path(sys.argv[1]).absolute()), "guides/proof", PORTRAITS)
