"""Spectra, the two scales and learned labels. Every score is of scenes left out of training."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.fit_scales import NATURAL, fitted_scales
from exhibit.core.geometry import Array
from exhibit.learn.features import Scenes
from exhibit.learn.lessons import held_out, learn_categories
from exhibit.learn.mixture import expected, fit_mixtures
from exhibit.learn.number import Number
from exhibit.measure.scene import description, on_scales, scene_of
from exhibit.measure.spectrum import SIDE, frequencies
from exhibit.output.analysis import analyze
from exhibit.output.labelling import label
from exhibit.studio.study import Study
from exhibit.studio.workshop import Workshop

# Model-labelled, as no depths were measured: 1 is the nearest.
DEPTH_RANKS = {
    **dict.fromkeys(["LivingRoom", "Office"], 1.0),
    **dict.fromkeys(["inside_city", "forest"], 2.0),
    **dict.fromkeys(["street", "tallbuilding"], 3.0),
    **dict.fromkeys(["highway", "coast", "Opencountry"], 4.0),
    "mountain": 5.0,
}


def rows(data: Path) -> Iterator[tuple[str, str, str]]:
    yield from _made_up()
    yield from _spectra(data / "scenes8")
    scenes, names = _described([data / "scenes8", data / "scenes15-rooms"])
    outdoors = ~np.isin(names, ["LivingRoom", "Office"])
    yield from _categories(scenes[outdoors], names[outdoors])
    yield from _depths(scenes, names)
    coco = data / "boxes-coco" / "images"
    for score in label(coco, learn=coco, object="person").scores:
        constant, value = map(score.form.format, (score.constant, score.value))
        yield f"People in `boxes-coco`: {score.what}", f"a constant guess: {constant}", value


def _made_up() -> Iterator[tuple[str, str, str]]:
    random, radius = np.random.default_rng(0), np.fft.ifftshift(frequencies(SIDE)[0]).clip(1)
    for slope in range(4):
        noises = np.fft.fft2(random.normal(size=(20, SIDE, SIDE)))
        waves = np.fft.ifft2(noises * radius ** (-slope / 2)).real
        images = (128 + 30 * waves / waves.std()).clip(0, 255).round().astype(np.uint8)
        found = np.mean([scene_of(image).fields["slope"] for image in images])
        yield f"Slope of made-up noise with power 1/f^{slope}", str(slope), f"{found:.2f}"
    inputs = random.uniform(-3, 3, (1200, 1))
    truth = np.interp(inputs[:, 0], [-3, -1, 1, 3], [0, 4, -2, 1])
    noisy = truth + random.normal(0, 0.1, len(truth))
    guessed, _ = expected(fit_mixtures(inputs[:600], noisy[:600], np.ones(600), 3)[0], inputs[600:])
    share = 1 - np.mean((guessed - truth[600:]) ** 2) / truth[600:].var()
    yield "EM on a made-up relation of three lines: variance explained", "recovered", f"{share:.1%}"


def _spectra(folder: Path) -> Iterator[tuple[str, str, str]]:
    found = analyze(folder)
    names = np.array([Path(source).parent.name for source in found.sources])
    slope, level, upright, oblique = (
        np.array(found.columns[name]) for name in ("slope", "horizontal", "vertical", "oblique")
    )
    yield "Mean slope of `scenes8`", "near 2", f"{slope.mean():.2f}"
    cross = np.minimum(level, upright) / oblique
    for name, target in ("inside_city", "a cross: above 1"), ("forest", "round: near 1"):
        what = f"`{name}`: the weaker of horizontal and vertical, over oblique"
        yield what, target, f"{np.median(cross[names == name]):.2f}"


def _categories(scenes: Scenes, names: Array) -> Iterator[tuple[str, str, str]]:
    natural, kinds = np.isin(names, NATURAL), np.unique(names, return_inverse=True)[1] * 1.0

    def refitted(scale: int) -> Array:
        def guesses(known: Array, unseen: Array) -> Array:
            scales = fitted_scales(scenes.texture[known], names[known])
            return on_scales(scenes.texture[unseen], scales)[:, scale]

        return held_out(kinds, guesses)

    right = np.mean((refitted(0) > 0.5) == natural)
    yield "Natural against man-made, by `naturalness` refitted on each fold", "94%", f"{right:.1%}"
    for what, target, labels in (
        ("Natural against man-made, by `label`", "94%", natural.astype(str)),
        ("The eight categories of `scenes8`, by `label`", "84%", names),
    ):
        yield what, target, f"{learn_categories(scenes, labels.tolist()).scores[0].value:.1%}"
    openness = refitted(1)
    medians = (np.median(openness[names == n]) for n in ("coast", "highway", "forest", "street"))
    yield (
        "Median `openness`, refitted on each fold: coast, highway; forest, street",
        "the first two higher",
        "{:.2f}, {:.2f}; {:.2f}, {:.2f}".format(*medians),
    )


def _depths(scenes: Scenes, names: Array) -> Iterator[tuple[str, str, str]]:
    ranks = np.array([DEPTH_RANKS[name] for name in names])
    kinds = [ranks == 1, names == "street", names == "mountain"]

    def guesses(known: Array, unseen: Array) -> Array:
        return Number(scenes[known], ranks[known]).estimates(scenes[unseen])[0]

    guessed, what = held_out(ranks, guesses), "Median depth rank of rooms, streets, mountains"
    medians = (f"{np.median(guessed[kind]):.2f}" for kind in kinds)
    yield f"{what}, each image left out", "rising", ", ".join(medians)
    medians = (f"{np.median(guesses(~kind, kind)):.2f}" for kind in kinds)
    yield f"{what}, each whole category left out", "rising", ", ".join(medians)


def _described(folders: list[Path]) -> tuple[Scenes, Array]:
    with closing(Workshop()) as workshop:
        study = Study("scenes", folders, workshop)
        described = study.remembered(description, study.items, "Describing")
    return Scenes.of([*described.values()]), np.array([item.path.parent.name for item in described])
