"""PNG. Pillow reads its header several times sooner than libvips, which keeps its 16 bits."""

from pathlib import Path

from PIL.PngImagePlugin import PngImageFile

from exhibit.sources.formats.exif import read_exif
from exhibit.sources.formats.reader import Header, is_ours


def headers(path: Path) -> list[Header]:
    try:
        with path.open("rb") as file:
            image = PngImageFile(file)
    except (SyntaxError, ValueError):  # such as for the long history that an editor keeps in it
        from exhibit.sources.formats import vips

        return vips.headers(path)
    orientation, taken = read_exif(image.info.get("exif"))
    ours = any(is_ours(note) for note in image.info.values())
    return [Header("vips", image.size, orientation, taken=taken, composite=ours)]
