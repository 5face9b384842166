"""Decodes each JPEG or TIFF of a folder in full, on all cores, and does nothing else."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import simplejpeg


def decode(file: Path) -> None:
    if file.suffix == ".jpg":
        simplejpeg.decode_jpeg(file.read_bytes())
    elif file.suffix == ".tif":
        import pyvips

        pyvips.Image.new_from_file(str(file), access="sequential").numpy()


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(decode, Path(sys.argv[1]).iterdir()))
