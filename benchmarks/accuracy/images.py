"""Opens the images of a collection."""

from pathlib import Path

from exhibit.sources.formats import ImageFile, read_headers


def image(path: Path) -> ImageFile:
    return ImageFile(path, read_headers(path)[0])


def images(folder: Path, pattern: str = "*.jpg") -> list[ImageFile]:
    return [image(path) for path in sorted(folder.glob(pattern))]
