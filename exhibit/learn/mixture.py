"""A mixture of local linear models, fitted by EM: the cluster-weighted model of Gershenfeld."""

from dataclasses import dataclass

import numpy as np

from exhibit.core.geometry import Array
from exhibit.learn.categories import softmax

_STARTS, _MOST_ROUNDS = 6, 40
_SETTLED = 1e-4  # gain in log likelihood, for each example
_LEAST_VARIANCE = 1e-9


@dataclass(frozen=True)
class Expert:
    """A Gaussian cloud of inputs, and the linear law that holds there."""

    count: float
    centre: Array
    covariance: Array
    level: float
    slopes: Array
    noise: float

    @classmethod
    def fit(cls, inputs: Array, outputs: Array, weights: Array) -> "Expert":
        """Weak priors, worth an example for each dimension, keep a small cloud from collapsing."""
        count, dimensions = weights.sum() + 1e-9, inputs.shape[1]
        centre, level = weights @ inputs / count, weights @ outputs / count
        xs, ys = inputs - centre, outputs - level
        scatter, usual = (xs.T * weights) @ xs, np.diag(inputs.var(axis=0) + _LEAST_VARIANCE)
        slopes = np.linalg.solve(scatter + dimensions * usual / 2, (xs.T * weights) @ ys)
        misfit = weights @ np.square(ys - xs @ slopes) + outputs.var() / 4 + _LEAST_VARIANCE
        covariance = (scatter + dimensions * usual) / (count + dimensions)
        return cls(count, centre, covariance, level, slopes, misfit / max(count - dimensions, 1))

    def log_share(self, inputs: Array) -> Array:
        xs = inputs - self.centre
        away = (xs @ np.linalg.inv(self.covariance) * xs).sum(axis=1)
        return np.log(self.count) - (away + np.linalg.slogdet(self.covariance)[1]) / 2

    def guess(self, inputs: Array) -> Array:
        return self.level + (inputs - self.centre) @ self.slopes

    def log_joint(self, inputs: Array, outputs: Array) -> Array:
        misfit = np.square(outputs - self.guess(inputs)) / self.noise
        return self.log_share(inputs) - (misfit + np.log(self.noise)) / 2


def fit_mixtures(inputs: Array, outputs: Array, weights: Array, count: int) -> list[list[Expert]]:
    """The likeliest first. Each starts from the examples nearest some that are chosen by chance."""
    random, fits = np.random.default_rng(0), []
    for _ in range(_STARTS if count > 1 else 1):
        seeds = inputs[random.choice(len(inputs), count, False, weights / weights.sum())]
        nearest = np.square(inputs[:, None] - seeds).sum(axis=2).argmin(axis=1)
        fits.append(_maximised(inputs, outputs, weights, np.eye(count)[nearest]))
    return [experts for _, experts in sorted(fits, key=lambda fit: -fit[0])]


def _maximised(
    inputs: Array, outputs: Array, weights: Array, shares: Array
) -> tuple[float, list[Expert]]:
    before = -np.inf
    for _ in range(_MOST_ROUNDS):
        experts = [Expert.fit(inputs, outputs, weights * share) for share in shares.T]
        joint = np.column_stack([each.log_joint(inputs, outputs) for each in experts])
        likelihood = float(np.average(np.logaddexp.reduce(joint, axis=1), weights=weights))
        if abs(likelihood - before) < _SETTLED:
            break
        shares, before = softmax(joint), likelihood
    return likelihood, experts


def expected(experts: list[Expert], inputs: Array) -> tuple[Array, Array]:
    """The mean and the variance of the output, for each input."""
    shares = softmax(np.column_stack([each.log_share(inputs) for each in experts]))
    guesses = np.column_stack([each.guess(inputs) for each in experts])
    return pooled(shares, guesses, np.array([each.noise for each in experts]))


def pooled(shares: Array, means: Array, variances: Array) -> tuple[Array, Array]:
    """The mean and the variance of a mixture, whose parts are columns."""
    mean = (shares * means).sum(axis=1)
    return mean, (shares * (variances + np.square(means - mean[:, None]))).sum(axis=1)
