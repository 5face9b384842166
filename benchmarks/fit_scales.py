"""Fits the shipped scales of naturalness and openness.

    python -m benchmarks.fit_scales FOLDER

FOLDER holds a folder for each of the eight outdoor categories that Aude Oliva and Antonio Torralba
collected and sorted for "Modeling the Shape of the Scene" (IJCV, 2001). The shipped numbers come
from 100 photographs of each. Which categories count as open is model-labelled.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.accuracy.images import image
from exhibit.combine.components import Components
from exhibit.core.geometry import Array
from exhibit.measure.scene import SCALES, SCALES_FILE, view_of
from exhibit.measure.spectrum import middle_square
from exhibit.measure.texture import texture

NATURAL = ["coast", "forest", "mountain", "Opencountry"]
MAN_MADE = ["highway", "inside_city", "street", "tallbuilding"]
OPEN = ["coast", "highway", "Opencountry"]
ENCLOSED = ["forest", "inside_city", "street", "tallbuilding"]  # mountains may be either

COMPONENTS = 24
SPREAD = 1.8  # of the log odds: then a varied collection fills the scale, and not only its ends
HEADER = f"""{",".join(SCALES)}
Made by benchmarks/fit_scales.py from the outdoor scenes of Oliva and Torralba (IJCV, 2001)."""


def fitted_scales(textures: Array, categories: Array) -> Array:
    ends = [(MAN_MADE, NATURAL), (ENCLOSED, OPEN)]
    return np.column_stack([_direction(textures, categories, *pair) for pair in ends])


def _direction(textures: Array, categories: Array, low: list[str], high: list[str]) -> Array:
    mean, spread = textures.mean(axis=0), textures.std(axis=0)
    space = Components.fit((textures - mean) / spread, COMPONENTS)
    points, used = space.project((textures - mean) / spread), np.isin(categories, low + high)
    model = LogisticRegression(C=0.3, class_weight="balanced", max_iter=1000)
    model.fit(points[used], np.isin(categories[used], high))
    weights = model.coef_[0] @ space.axes / spread
    line = np.append(weights, model.intercept_[0] - mean @ weights)
    return line * SPREAD / model.decision_function(points).std()


def main(folder: Path) -> None:
    files = [file for name in NATURAL + MAN_MADE for file in sorted((folder / name).iterdir())]
    views = (view_of(image(file)) for file in files)
    textures = np.array([texture(middle_square(view)) for view in views], float)
    scales = fitted_scales(textures, np.array([file.parent.name for file in files]))
    np.savetxt(SCALES_FILE, scales, "%.5f", ",", header=HEADER)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
