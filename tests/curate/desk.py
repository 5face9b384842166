"""Small collections for the curator's commands, and a headless browser."""

import csv
import io
from functools import cache
from importlib import import_module

import numpy as np
from PIL import Image

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@cache
def _sample(name, index):
    module = import_module(f"exhibit.sources.samples.{name}")
    pixels, fields = module.draw(index, np.random.default_rng([index, *name.encode()]))
    Image.fromarray(pixels).save(content := io.BytesIO(), "JPEG", quality=90)
    return content.getvalue(), fields


def drawn(name, folder, indices):
    """Some of a drawn sample set, with its table."""
    folder.mkdir(parents=True)
    rows = []
    for index in indices:
        content, fields = _sample(name, index)
        (folder / f"{name}-{index}.jpg").write_bytes(content)
        rows.append({"file": f"{name}-{index}.jpg", **fields})
    write_table(folder / "metadata.csv", rows)
    return folder


def write_table(file, rows):
    with file.open("w", newline="", encoding="utf-8") as stream:
        table = csv.DictWriter(stream, list(rows[0]))
        table.writeheader()
        table.writerows(rows)


def cloud(seed, size=(48, 40), level=128):
    """Smooth noise, unlike that of any other seed."""
    coarse = np.random.default_rng(seed).normal(level, 25, (6, 6, 3)).clip(0, 255)
    return Image.fromarray(coarse.astype(np.uint8)).resize(size, Image.Resampling.BICUBIC)


def clouds(folder, count, first=0, **options):
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first, first + count):
        cloud(seed, **options).save(folder / f"{seed}.png")
    return folder


def show_file(folder, text, name="show.yaml"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
