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
        known = ~np.isnan(rows)
        centre = np.nansum(rows, axis=0, dtype=float) / np.maximum(known.sum(axis=0), 1)
        centred = np.where(known, rows - centre, 0)
        wide = len(rows) < rows.shape[1]  # then the rows' Gram matrix is the smaller problem
        strengths, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
        kept = np.flatnonzero(strengths > 1e-10 * max(strengths[-1], 1e-10))[::-1][:count]
        axes = vectors[:, kept].T
        return cls(centre, axes @ centred / np.sqrt(strengths[kept, None]) if wide else axes)

    def project(self, rows: Array) -> Array:
        return np.nan_to_num(rows - self.centre) @ self.axes.T
