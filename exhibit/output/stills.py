"""Writes pictures as stills and as prints."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from exhibit.core.errors import Mistake
from exhibit.core.picture import Picture
from exhibit.core.units import Size, fitted
from exhibit.finish.layouts.mount import Box, Mount, Plan
from exhibit.finish.lettering import Lettering
from exhibit.output import provenance
from exhibit.output.destination import check_free, format_of
from exhibit.output.strips import STRIP_HEIGHT, Strips
from exhibit.show.model import Show
from exhibit.show.printing import Print
from exhibit.store.files import replacing
from exhibit.studio.darkroom import Composite
from exhibit.studio.report import Written
from exhibit.studio.workshop import Workshop

_FOR_ONE_WORKER = 4_000_000  # pixels
_LARGEST_WEBP = 16_383, 100_000_000  # a side, and in all: its encoder holds the whole picture
SHARP_AT_ARMS_LENGTH = 150  # source pixels to the inch of paper
_SLIGHT_ENLARGEMENT = 1.5


@dataclass(frozen=True)
class Still:
    """A picture on its way to a file. With `print`, it is on paper and has its papers beside it."""

    show: Show
    composite: Composite
    file: Path
    print: Print | None = None
    dpi: float = 300

    @property
    def picture_size(self) -> Size:
        if not (box := self.print and self.print.box()):
            return self.composite.size
        size = fitted(self.composite.picture.aspect, box)
        # A picture of the sheet's own shape fills it, whichever way the pixels were rounded.
        return box if box[0] - size[0] + box[1] - size[1] <= 1 + max(box) / 2000 else size

    @property
    def size(self) -> Size:
        """Of the file. With a border it is the whole sheet."""
        width, height = self.picture_size
        if not self.print or not (border := self.print.border_pixels):
            return width, height
        return self.print.sheet() or (width + 2 * border, height + 2 * border)

    @property
    def is_small(self) -> bool:
        return self.size[0] * self.size[1] <= _FOR_ONE_WORKER

    def files(self) -> Iterator[Path]:
        yield self.file
        if self.print:
            yield self.file.with_suffix(".recipe.yaml")
            yield self.file.with_suffix(".sources.csv")

    def softness(self) -> str | None:
        """A sentence, if this is a print larger than its sources can fill."""
        detail, (width, height) = self.composite.detail, self.picture_size
        if not self.print or not detail or height < _SLIGHT_ENLARGEMENT * detail:
            return None
        if (to_the_inch := self.dpi * detail / height) >= SHARP_AT_ARMS_LENGTH:
            return None
        sharp = 2.54 * detail / SHARP_AT_ARMS_LENGTH
        return (
            f"{self.file.name}: the sources are too small for this size, and are enlarged "
            f"{height / detail:.1f} times, to {to_the_inch:.0f} pixels an inch. It will look soft "
            f"from close by. They are sharp up to {sharp * width / height:.1f}x{sharp:.1f}cm"
        )

    def write(self, workshop: Workshop) -> Written:
        """A small one may be written by a worker. A large one sets the workers to draw it."""
        from exhibit.output.encoding import Encoding

        composite, format, settings = self.composite, format_of(self.file.suffix), self.print
        self._check(format)
        papers = []
        encoding = Encoding(format, self.dpi, provenance.xmp(composite.count))
        if settings:
            recipe = provenance.recipe(self.show, composite, settings)
            papers = [recipe, provenance.sources(self.show, composite)]
            profile = settings.profile and self.show.path(settings.profile)
            xmp = provenance.xmp(composite.count, recipe)
            encoding = Encoding(format, self.dpi, xmp, profile, settings.intent)

        _, *beside = self.files()
        with replacing(self.file) as draft:  # the picture takes its place last
            encoding.save(self._strips(format, workshop), draft, workshop.scratch.blank)
            with ExitStack() as stack:
                for file, text in zip(beside, papers, strict=True):
                    stack.enter_context(replacing(file)).write_bytes(text.encode(errors="replace"))
        group, label = composite.group or None, composite.label or None
        return Written(composite.work, group, label, self.file.name, composite.count)

    def _strips(self, format: str, workshop: Workshop) -> Strips:
        ground = self.show.display.background if format in ("jpg", "pdf") else None
        if self.is_small:
            return Strips(self._on_paper(), self.size, ground, map, lambda *_: None)

        def progress(verb: str, done: int, total: int) -> None:
            workshop.progress(f"{verb} {self.file.name}", done, total)

        run = partial(workshop.run, ahead=workshop.ahead((self.size[0], STRIP_HEIGHT)))
        return Strips(self._on_paper(), self.size, ground, run, progress)

    def _check(self, format: str) -> None:
        for file in self.files():
            check_free(file, self.show)
        width, height = self.size
        if format == "webp" and (
            max(self.size) > _LARGEST_WEBP[0] or width * height > _LARGEST_WEBP[1]
        ):
            raise Mistake(f"{width}x{height} pixels is too large for WebP. Use tif, png or jpg")

    def _on_paper(self) -> Picture:
        if not self.print:
            return self.composite.picture
        (width, height), sheet = self.picture_size, Box(0, 0, *self.size)
        box = Box((sheet.width - width) // 2, (sheet.height - height) // 2, width, height)
        return Mount(Plan(sheet, [box]), [self.composite.picture], Lettering(self.print.paper))


def check_print(settings: Print, folder: Path) -> None:
    """Finds what would stop a print, before the long work."""
    try:
        settings.box()
    except ValueError as error:
        raise Mistake(f"print: {error}") from None
    if not settings.profile:
        return
    from PIL import ImageCms

    file = folder / settings.profile.expanduser()
    try:
        profile = ImageCms.ImageCmsProfile(str(file))
        space = profile.profile.xcolor_space.strip()
        mode = {"RGB": "RGB", "CMYK": "CMYK", "GRAY": "L"}[space]
        ImageCms.buildTransform(ImageCms.createProfile("sRGB"), profile, "RGB", mode)
    except (OSError, KeyError, ImageCms.PyCMSError):
        raise Mistake(f"{file} is not an ICC profile that a print can be converted to") from None
    if space != "RGB" and settings.format in ("png", "webp"):
        raise Mistake(f"{file.name} is a {space} profile, which needs tif, jpg or pdf")
