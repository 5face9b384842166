"""Ways through a space: towards one point, and round a closed loop."""

import numpy as np

from exhibit.core.geometry import Array

_STEPS_A_WAVE = 8  # fewer, and the straight morphs between steps would show their corners


def doublings(last: int) -> list[int]:
    """0, 1, 2, 4 and so on, ending on `last`."""
    return sorted({0, last, *(2**power for power in range(last.bit_length()))})


def truncations(point: Array, counts: list[int]) -> Array:
    """For each count, the point with only so many of its coordinates."""
    return point * (np.arange(len(point)) < np.array(counts)[:, None])


def loop(dimensions: int, steps: int, seed: int) -> Array:
    """Evenly spaced points of a smooth closed curve, in standard deviations.

    It is a sum of circles in planes at right angles, so both its pace and its distance from the
    mean, which is that of a typical member, stay the same all the way round.
    """
    angles = np.linspace(0, 2 * np.pi, steps, endpoint=False)[:, None]
    if dimensions < 2:
        return np.cos(angles)[:, :dimensions]
    waves = np.arange(1, 1 + max(1, min(steps // _STEPS_A_WAVE, dimensions // 2)))
    planes, _ = np.linalg.qr(np.random.default_rng(seed).normal(size=(dimensions, 2 * len(waves))))
    circles = np.hstack([np.cos(angles * waves), np.sin(angles * waves)])
    return circles @ planes.T * np.sqrt(dimensions / len(waves))
