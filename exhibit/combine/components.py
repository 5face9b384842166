"""Principal components of descriptors."""

from dataclasses import dataclass

import numpy as np

from exhibit.core.geometry import Array


@dataclass(frozen=True)
class Components:
    centre: Array
    axes: Array
    """Orthonormal rows, the strongest first."""

    @classmethod
    def fit(cls, rows: Array, count: int) -> "Components":
        """NaN is taken as the column's mean."""
        centre = rows.mean(axis=0, dtype=float)
        if np.isnan(centre).any():
            known = np.count_nonzero(~np.isnan(rows), axis=0)
            centre = np.nansum(rows, axis=0, dtype=float) / np.maximum(known, 1)
        centred = _centred(rows, centre)
        wide = len(rows) < rows.shape[1]  # then the rows' Gram matrix is the smaller problem
        strengths, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
        kept = np.flatnonzero(strengths > 1e-10 * max(strengths[-1], 1e-10))[::-1][:count]
        axes = vectors[:, kept].T
        return cls(centre, axes @ centred / np.sqrt(strengths[kept, None]) if wide else axes)

    def project(self, rows: Array) -> Array:
        return _centred(rows, self.centre) @ self.axes.T


def _centred(rows: Array, centre: Array) -> Array:
    centred = rows - centre
    centred[np.isnan(rows)] = 0
    return centred
