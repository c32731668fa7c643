"""How one figure responds to the parameters, fitted to noisy trials.

It is a Gaussian process: a slope for each parameter, and a smooth bend for what the slopes miss. A slope
that the trials do not bear out shrinks to 0 (automatic relevance determination; MacKay, 1992).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

BEND = 0.3  # over one step, as a share of the steepest slope
REFITS = 6
FREE = 1e4  # the prior variance of the level, in units of the figure's variance


@dataclass(frozen=True)
class Response:
    points: Floats  # [trial, parameter]
    slopes: Floats  # the size that each parameter's slope is expected to have
    weights: Floats  # one for each trial
    level: float
    scale: float

    def at(self, points: Floats) -> Floats:
        return self.level + self.scale * _covariance(points, self.points, self.slopes) @ self.weights


def fit(points: Floats, values: Floats, error: float) -> Response:
    """`error` is the standard error of one trial's value."""
    level, scale = float(values.mean()), float(values.std()) + error
    values, noise = (values - level) / scale, np.eye(len(values)) * max(error / scale, 0.01) ** 2
    slopes = np.ones(points.shape[1])
    for _ in range(REFITS):
        inverse = np.linalg.inv(_covariance(points, points, slopes) + noise)
        evidence = np.einsum("ij,ij->j", points, inverse @ points)
        slopes = slopes * np.abs(points.T @ inverse @ values) / np.sqrt(np.maximum(evidence, 1e-9))
    weights = np.linalg.solve(_covariance(points, points, slopes) + noise, values)
    return Response(points, slopes, weights, level, scale)


def _covariance(some: Floats, others: Floats, slopes: Floats) -> Floats:
    some, others, steepest = some * slopes, others * slopes, max(slopes.max(), 1e-9)
    products = some @ others.T
    distances = (some**2).sum(1)[:, None] + (others**2).sum(1) - 2 * products
    covariance: Floats = FREE + products + (BEND * steepest) ** 2 * np.exp(-distances / (2 * steepest**2))
    return covariance
