"""Registers a picture to the mean of its kind: a coarse search, then small steps.

A pose is a similarity about the canvas's centre, in units of the canvas's mean side.
"""

import cmath
import math

import cv2
import numpy as np

from exhibit.align.congeal.edges import Thumbnail, blurred, edges
from exhibit.align.congeal.lattice import Lattice, slopes
from exhibit.core.geometry import Array, scale, shift
from exhibit.core.units import Size

ZOOM_STEP = 1.12
# The prior on a pose is Cauchy's: a clear gain in correlation can pay for any move, but a vague
# one, such as a horizon that lies along a fuselage, only for a small one.
USUAL = np.array([0.1, 0.05, 0.05, 0.05])  # see `terms_of`
CAUTION = 0.07
MAX_STEP = 1.0  # cells


class Subject:
    """One picture, and where it lies before any pose is applied."""

    def __init__(self, thumbnail: Thumbnail, start: Array) -> None:
        self.thumbnail, self.start = thumbnail, start
        self._blurred: tuple[int, Array] | None = None

    def seen(self, pose: Array, lattice: Lattice) -> Array:
        return lattice.normalised(self.edges(lattice.from_pose @ pose, lattice.size))

    def edges(self, to_grid: Array, size: Size) -> Array:
        """Small steps share one blur, so it goes by the nearest power of `ZOOM_STEP`."""
        to_grid = to_grid @ self.start
        (a, b), (c, d) = to_grid[:2, :2].tolist()
        power = round(math.log(abs(a * d - b * c), ZOOM_STEP) / 2)
        if not self._blurred or self._blurred[0] != power:
            self._blurred = power, blurred(self.thumbnail, ZOOM_STEP**power)
        return edges(self._blurred[1], to_grid, size)


class Search:
    """One picture at every zoom, ready to be tried against a template at every shift."""

    def __init__(self, subject: Subject, lattice: Lattice, max_zoom: float) -> None:
        steps = int(np.log(max_zoom) / np.log(ZOOM_STEP))
        self._lattice, self._zooms = lattice, ZOOM_STEP ** np.arange(-steps, steps + 1)
        to_field = shift(*lattice.reach) @ lattice.from_pose
        stack = np.array([subject.edges(to_field @ scale(z), lattice.field) for z in self._zooms])
        self._spectra = self._spectrum(stack)
        squares = self._spectrum(np.einsum("zcyx,zcyx->zyx", stack, stack))
        energy = self._slid(squares * self._spectrum(lattice.window).conj())
        self._norms = np.sqrt(np.maximum(energy, 0.25 * energy.max()) + 1e-6)

    def _spectrum(self, planes: Array) -> Array:
        """With the default `norm`, NumPy takes twice as long over `float32`."""
        return np.fft.rfft2(planes, self._lattice.field[::-1], norm="ortho")

    def _slid(self, spectra: Array) -> Array:
        across, down = 2 * self._lattice.reach + 1
        field = self._lattice.field[::-1]
        return np.fft.irfft2(spectra, field)[:, :down, :across] * math.prod(field)

    def best(self, template: Array) -> Array:
        """The pose that correlates best with a template."""
        lattice = self._lattice
        kernel = self._spectrum(lattice.normalised(template) * lattice.window).conj()
        scores = self._slid((self._spectra * kernel).sum(axis=1)) / self._norms
        xs, ys = (np.arange(reach, -reach - 1, -1) / lattice.cells for reach in lattice.reach)
        zooms = np.log(self._zooms)[:, None, None] / USUAL[0]
        scores -= CAUTION * np.log1p(
            zooms**2 + (xs / USUAL[2]) ** 2 + (ys[:, None] / USUAL[3]) ** 2
        )
        zoom, y, x = map(int, np.unravel_index(scores.argmax(), scores.shape))
        return shift(xs[x], ys[y]) @ scale(self._zooms[zoom])


class Descent:
    """Gauss-Newton steps to a template, inverse compositional (Baker and Matthews, 2004)."""

    def __init__(self, template: Array, lattice: Lattice) -> None:
        self.lattice = lattice
        across, down = slopes(template)
        xs, ys = (np.arange(side, dtype=np.float32) - (side - 1) / 2 for side in lattice.size)
        xs, ys = xs / lattice.cells, ys[:, None] / lattice.cells
        terms = np.array([across * xs + down * ys, down * xs - across * ys, across, down, template])
        self._weighted = (terms * lattice.window).reshape(len(terms), -1)
        normal = np.vecdot(self._weighted[:, None], terms.reshape(len(terms), -1)).astype(float)
        self._solver = cv2.invert(normal, flags=cv2.DECOMP_SVD)[1]
        self._curvature = normal[:4, :4] * lattice.cells**2 / np.sqrt(normal[4, 4] + 1e-9)

    def step(self, pose: Array, seen: Array) -> Array:
        """The next pose, from what is seen at this one."""
        cells, now = self.lattice.cells, terms_of(pose)
        *motion, gain = self._solver @ (self._weighted @ seen.ravel())
        pull = 2 * CAUTION / USUAL**2 / (1 + ((now / USUAL) ** 2).sum())
        slope = self._curvature @ motion / cells - pull * now
        step = np.linalg.solve(max(gain, 0.5) * self._curvature + np.diag(pull), slope)
        return pose_of(step / max(1, np.abs(step).max() * cells / MAX_STEP)) @ pose


def terms_of(pose: Array) -> Array:
    """The logarithm of the zoom, the turn in radians, and the shift."""
    factor = cmath.log(complex(pose[0, 0], pose[1, 0]))
    return np.array([factor.real, factor.imag, pose[0, 2], pose[1, 2]])


def pose_of(terms: Array) -> Array:
    factor = cmath.exp(complex(terms[0], terms[1]))
    return np.array(
        [[factor.real, -factor.imag, terms[2]], [factor.imag, factor.real, terms[3]], [0, 0, 1]]
    )
