"""Measures a collection's scene statistics, as a table and a page of plots."""

import base64
import heapq
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import simplejpeg

from exhibit.combine import signatures
from exhibit.core.errors import Mistake
from exhibit.core.geometry import Array, Region
from exhibit.core.names import natural
from exhibit.core.picture import Picture, Plate, dithered
from exhibit.measure.scene import SCENE_BANDS, Scene, scene_of
from exhibit.measure.spectrum import FLOOR, SIDE, PowerLaw
from exhibit.output import plots
from exhibit.output.rendering import NothingToShow, Pathlike
from exhibit.output.spreadsheet import check_own, save_text, table_text
from exhibit.studio.report import Report
from exhibit.studio.study import Study, places_of
from exhibit.studio.workshop import Progress, Workshop

MOST_CATEGORIES = 24
OTHERS = "all others"
_COMPONENTS, _SAMPLE = 8, 256
_PICTURE_SIDE = 320
_PAGE_START = "<!doctype html>\n<!-- exhibit analyze -->"


@dataclass(frozen=True)
class Analysis:
    sources: list[str]
    columns: dict[str, list[float]]
    """Each measure, with a value for every source."""
    report: Report


@dataclass
class _Category:
    name: str
    power: Array = field(default_factory=lambda: np.zeros((SIDE, SIDE)))
    profiles: list[Array] = field(default_factory=list)
    fields: list[dict[str, float]] = field(default_factory=list)

    def add(self, scene: Scene) -> None:
        self.power += scene.spectrum
        self.profiles.append(scene.profile)
        self.fields.append(scene.fields)

    @property
    def spectrum(self) -> Array:
        return self.power / len(self.fields) + FLOOR

    def column(self, name: str) -> Array:
        return np.array([each[name] for each in self.fields])


def analyze(
    inputs: Pathlike | Sequence[Pathlike],
    output: Pathlike | None = None,
    *,
    by: str = "folder",
    metadata: Pathlike | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """Writes `measures.csv` and `index.html` into a folder, if one is given.

    The field `by` says which category an image is plotted in.
    """
    folder = Path(output) if output else None
    if folder and folder.is_file():
        raise Mistake(f"{folder} is a file. Give a folder for the table and the page")
    if folder:
        check_own(folder / "measures.csv", "source,slope,")
        check_own(folder / "index.html", _PAGE_START)
    with closing(Workshop(progress)) as workshop:
        study = Study(
            "images", places_of(inputs), workshop, by, Path(metadata) if metadata else None
        )
        sample = set(heapq.nsmallest(_SAMPLE, study.items, key=lambda item: item.key))
        categories: dict[object, _Category] = {}
        rows, logs = {}, []
        for item, scene in study.each(lambda i: scene_of(study.view(i)), study.items, "Measuring"):
            rows[study.source(item)] = scene.fields
            value = study.value(item, scene.fields)
            if value and value.identity not in categories and len(categories) >= MOST_CATEGORIES:
                value = None
            if (key := value and value.identity) not in categories:
                categories[key] = _Category(value.text if value else OTHERS)
            categories[key].add(scene)
            if item in sample:
                logs.append(signatures.coarse_log(scene.spectrum))
        report = study.report()
        if not rows:
            raise NothingToShow(report.why_empty(study.name), report)
        columns = {name: [row[name] for row in rows.values()] for name in SCENE_BANDS}
        if folder:
            ordered = sorted(categories.values(), key=lambda each: natural(each.name))
            save_text(folder / "measures.csv", table_text(rows, columns))
            save_text(folder / "index.html", _page(ordered, np.array(logs), workshop))
    return Analysis([*rows], columns, report)


def _page(categories: Sequence[_Category], logs: Array, workshop: Workshop) -> str:
    def components() -> list[str]:
        found = (
            signatures.spectral_components(logs, _COMPONENTS, _PICTURE_SIDE) if len(logs) else []
        )
        return [_embedded(Plate(each)) for each in found]

    def card(category: _Category) -> dict[str, object]:
        return {
            "name": category.name,
            "count": len(category.fields),
            "glow": _embedded(signatures.glow(category.spectrum, tones, _PICTURE_SIDE)),
            "contours": _embedded(signatures.Contours(category.spectrum, reach, _PICTURE_SIDE)),
            **{name: np.median(category.column(name)) for name in SCENE_BANDS},
        }

    pictures = workshop.aside(components)
    spectra = np.array([each.spectrum for each in categories])
    tones, reach = signatures.glow_range(spectra), signatures.contour_reach(spectra)
    # Geometric means, so that the fit's slope is the mean of the images' slopes.
    logged = [np.log(np.array(each.profiles) + FLOOR) for each in categories]
    whole = np.exp(np.concatenate(logged).mean(axis=0))
    law = PowerLaw.fit(whole)
    return _PAGE_START + plots.filled(
        "analysis.html",
        count=sum(map(len, logged)),
        cards=list(workshop.run(card, categories)),
        components=pictures.result(),
        measures=list(SCENE_BANDS),
        slope=law.slope,
        law=plots.power_law([np.exp(each.mean(axis=0)) for each in logged], whole, law),
        scales=plots.scales([(c.column("openness"), c.column("naturalness")) for c in categories]),
    )


def _embedded(picture: Picture) -> str:
    region = Region.whole((_PICTURE_SIDE, _PICTURE_SIDE))
    jpeg = simplejpeg.encode_jpeg(dithered(picture.draw(region).colour, region), quality=92)
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
