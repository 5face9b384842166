"""The proof page in headless Chromium with 10,000 members, beside the same page with 100."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.speed.timing import EXHIBIT, timed

FEW, MANY = 100, 10_000
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def proof_of(data: Path, scratch: Path, count: int) -> Path:
    """Of distinct crops of the scenes."""
    folder = scratch / f"proof-{count}"
    (folder / "images").mkdir(parents=True, exist_ok=True)
    scenes = [cv2.imread(str(file)) for file in sorted(data.glob("scenes8/*/*.jpg"))]
    random = np.random.default_rng(0)
    for number in range(count):
        y, x = random.integers(0, 128, 2)
        crop = scenes[number % len(scenes)][y : y + 128, x : x + 128]
        cv2.imwrite(str(folder / "images" / f"{number:05}.jpg"), crop)
    (folder / "show.yaml").write_text("series: {crops: images}")
    timed(*EXHIBIT, "proof", folder / "show.yaml", "-o", folder)
    return folder / "index.html"


def seconds(browser: Browser, file: Path) -> tuple[float, float]:
    """To open the page, and to find a member and tick it."""
    page = browser.new_page()
    started = time.perf_counter()
    page.goto(file.as_uri())
    page.evaluate(PAINTED)
    opened = time.perf_counter()
    page.fill("[type=search]", "00042")
    page.check(".used input")
    page.evaluate(PAINTED)
    ticked = time.perf_counter()
    page.close()
    return opened - started, ticked - opened


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    if not (chromium := shutil.which("chromium")):
        yield "Proof page", "", "not measured: no Chromium on PATH"
        return
    files = [proof_of(data, scratch, count) for count in (FEW, MANY)]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        few, many = (np.min([seconds(browser, file) for _ in range(3)], axis=0) for file in files)
    for what, target, small, large in zip(
        ("opens", "finds and ticks a member"), ("under 2 s", "under 0.5 s"), few, many, strict=True
    ):
        measured = f"{large:.2f} s, {large / small:.1f}x the time with {FEW}"
        yield f"Proof page of {MANY:,} members {what}", target, measured
    yield f"Proof page of {MANY:,} members", "one file", f"{files[1].stat().st_size / 1e6:.0f} MB"
