"""How one figure responds to the parameters, fitted to noisy trials.

It is a Gaussian process: a slope for each parameter, and a smooth bend for what the slopes miss. A slope or
a bend that the trials do not bear out shrinks (automatic relevance determination; MacKay, 1992).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

REFITS = 6
# The rest are in units of the figure's spread over the trials.
FREE = 100  # the prior variance of its level
LEAST_NOISE = 1e-4
LEAST_BEND = 0.1
LEAST_SLOPE = 0.3  # shared among the parameters and the trials


class Response:
    def __init__(self, points: Floats, values: Floats, errors: Floats) -> None:
        """Each has a row for each trial."""
        self.error = float(np.median(errors))  # of one trial
        self.points, self.level = points, values.mean()
        self.scale = float(values.std() + self.error) or float(abs(self.level)) or 1.0
        self.precision = 10 * LEAST_NOISE * self.scale  # with which a figure that has no luck in it is fitted
        values = (values - self.level) / self.scale
        noise = np.diag(np.maximum((errors + self.error) / 2 / self.scale, LEAST_NOISE) ** 2)
        spreads = np.maximum(points.std(0), 1)
        # What no trial has varied, such as a word that was never tried, may yet have a whole slope.
        least = np.where(np.ptp(points, axis=0), LEAST_SLOPE / spreads / len(spreads) / len(values), 1)
        self.slopes, self.bend = 1 / spreads, 1.0
        for _ in range(REFITS):
            inverse = np.linalg.inv(self._covariance(points) + noise)
            weights, bends = inverse @ values, self._bends(points)
            evidence = np.maximum(np.einsum("ij,ij->j", points, inverse @ points), 1e-9)
            self.slopes = np.maximum(self.slopes * np.abs(points.T @ weights) / np.sqrt(evidence), least)
            needed = max(0, weights @ bends @ weights) / max((inverse * bends).sum(), 1e-9)
            self.bend = float(np.clip(self.bend * np.sqrt(needed), LEAST_BEND, 3))
        self.whitening = np.linalg.inv(np.linalg.cholesky(self._covariance(points) + noise))
        self.whitened = self.whitening @ values

    def at(self, points: Floats) -> tuple[Floats, Floats]:
        """The figure at each point, and the standard error of that."""
        known = self._covariance(points) @ self.whitening.T
        variances = FREE + ((points * self.slopes) ** 2).sum(1) + self.bend**2 - (known**2).sum(1)
        return self.level + self.scale * known @ self.whitened, self.scale * np.sqrt(np.maximum(variances, 0))

    def _covariance(self, points: Floats) -> Floats:
        """With the points of the trials."""
        covariance: Floats = (
            FREE + points * self.slopes**2 @ self.points.T + self.bend**2 * self._bends(points)
        )
        return covariance

    def _bends(self, points: Floats) -> Floats:
        """A Matérn kernel, over distances in which a parameter counts as much as its slope."""
        stretch = self.slopes / max(np.linalg.norm(self.slopes * self.points.std(0)), 1e-3)
        some, others = points * stretch, self.points * stretch
        distances = np.sqrt(
            np.maximum((some**2).sum(1)[:, None] + (others**2).sum(1) - 2 * some @ others.T, 0)
        )
        bends: Floats = (1 + distances) * np.exp(-distances)
        return bends
