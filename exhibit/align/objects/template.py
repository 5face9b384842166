"""Registers a picture to the mean of its kind: a coarse search, then small steps.

A pose is a similarity about the canvas's centre, in units of the canvas's mean side.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from exhibit.align.objects.likeness import Thumbnail, edges
from exhibit.core.geometry import Array, scale, shift
from exhibit.core.units import Size

COARSE, FINE = 26, 48  # cells along the canvas's mean side
ZOOM_STEP = 1.12
MAX_SHIFT = 0.25
# The prior on a pose is Cauchy's: a clear gain in correlation can pay for any move, but a vague
# one, such as a horizon that lies along a fuselage, only for a small one.
USUAL = np.array([0.1, 0.05, 0.05, 0.05])  # see `terms_of`
CAUTION = 0.07
MAX_STEP = 1.0  # cells


@dataclass(frozen=True)
class Lattice:
    """Cells over the canvas."""

    aspect: float
    cells: int

    @property
    def size(self) -> Size:
        root = self.aspect**0.5
        return max(4, round(self.cells * root)), max(4, round(self.cells / root))

    @property
    def from_pose(self) -> Array:
        return shift(*(np.array(self.size) - 1) / 2) @ scale(self.cells)

    @property
    def reach(self) -> Array:
        return np.ceil(np.array(self.size) * MAX_SHIFT).astype(int)

    @property
    def field(self) -> Size:
        """The lattice and its surroundings, as far as a search looks."""
        width, height = (cv2.getOptimalDFTSize(int(side)) for side in self.size + 2 * self.reach)
        return width, height

    @cached_property
    def window(self) -> Array:
        """Favours the middle, where the subject is."""
        across, down = (np.sin((np.arange(side) + 0.5) / side * np.pi) for side in self.size)
        return np.sqrt(np.outer(down, across)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Subject:
    """One picture, and where it lies before any pose is applied."""

    thumbnail: Thumbnail
    start: Array

    def seen(self, pose: Array, lattice: Lattice) -> Array:
        channels = edges(self.thumbnail, lattice.from_pose @ pose @ self.start, lattice.size)
        return channels / np.sqrt((channels**2 * lattice.window).sum() + 1e-6)


class Search:
    """One picture at every zoom, ready to be tried against a template at every shift."""

    def __init__(self, subject: Subject, lattice: Lattice, max_zoom: float) -> None:
        steps = int(np.log(max_zoom) / np.log(ZOOM_STEP))
        self._lattice, self._zooms = lattice, ZOOM_STEP ** np.arange(-steps, steps + 1)
        to_field = shift(*lattice.reach) @ lattice.from_pose
        stack = np.array(
            [
                edges(subject.thumbnail, to_field @ scale(zoom) @ subject.start, lattice.field)
                for zoom in self._zooms
            ]
        )
        self._spectra = np.fft.rfft2(stack)
        energy = self._slid(np.fft.rfft2((stack**2).sum(axis=1)) * self._kernel(lattice.window))
        self._norms = np.sqrt(np.maximum(energy, 0.25 * energy.max()) + 1e-6)

    def _kernel(self, planes: Array) -> Array:
        return np.fft.rfft2(planes, self._lattice.field[::-1]).conj()

    def _slid(self, spectra: Array) -> Array:
        across, down = 2 * self._lattice.reach + 1
        return np.fft.irfft2(spectra, self._lattice.field[::-1])[:, :down, :across]

    def best(self, template: Array) -> Array:
        """The pose that correlates best with a template."""
        lattice = self._lattice
        weighted = template * lattice.window
        kernel = self._kernel(weighted / np.sqrt((weighted * template).sum() + 1e-9))
        scores = self._slid((self._spectra * kernel).sum(axis=1)) / self._norms
        xs, ys = (np.arange(reach, -reach - 1, -1) / lattice.cells for reach in lattice.reach)
        zooms = np.log(self._zooms)[:, None, None] / USUAL[0]
        scores -= CAUTION * np.log1p(
            zooms**2 + (xs / USUAL[2]) ** 2 + (ys[:, None] / USUAL[3]) ** 2
        )
        zoom, y, x = map(int, np.unravel_index(scores.argmax(), scores.shape))
        return shift(xs[x], ys[y]) @ scale(self._zooms[zoom])


def stepped(pose: Array, seen: Array, template: Array, lattice: Lattice) -> Array:
    """One Gauss-Newton step, in the inverse compositional form (Baker and Matthews, 2004)."""
    down, across = np.gradient(template, axis=(1, 2))
    xs, ys = (np.arange(side, dtype=np.float32) - (side - 1) / 2 for side in lattice.size)
    xs, ys = xs / lattice.cells, ys[:, None] / lattice.cells
    terms = np.array([across * xs + down * ys, down * xs - across * ys, across, down, template])
    weighted = (terms * lattice.window).reshape(len(terms), -1)
    normal = weighted @ terms.reshape(len(terms), -1).T
    *motion, gain = np.linalg.lstsq(normal.astype(float), weighted @ seen.ravel())[0]
    curvature = normal[:4, :4] * lattice.cells**2 / np.sqrt(normal[4, 4] + 1e-9)
    now = terms_of(pose)
    pull = 2 * CAUTION / USUAL**2 / (1 + ((now / USUAL) ** 2).sum())
    slope = curvature @ motion / lattice.cells - pull * now
    step = np.linalg.solve(max(gain, 0.5) * curvature + np.diag(pull), slope)
    return pose_of(step / max(1, np.abs(step).max() * lattice.cells / MAX_STEP)) @ pose


def terms_of(pose: Array) -> Array:
    """The logarithm of the zoom, the turn in radians, and the shift."""
    factor = np.log(complex(pose[0, 0], pose[1, 0]))
    return np.array([factor.real, factor.imag, *pose[:2, 2]])


def pose_of(terms: Array) -> Array:
    factor = np.exp(complex(*terms[:2]))
    return np.array(
        [[factor.real, -factor.imag, terms[2]], [factor.imag, factor.real, terms[3]], [0, 0, 1]]
    )
