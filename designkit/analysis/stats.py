"""Estimates and their intervals."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import atan, cos, hypot, pi, sin, sqrt
from statistics import NormalDist
from typing import NamedTuple

CONFIDENCE = 0.95
AGAIN = 2.0  # standard errors by which fresh games alone must show what stood out in a playtest
SHRUNK = 1.65  # standard errors by which a change must shrink a fault
FEWEST_GAMES = 30  # below this the normal approximation is not to be trusted


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @property
    def interval(self) -> list[float]:
        return [self.low, self.high]


class Effect(NamedTuple):
    """A difference, and its standard error."""

    size: float
    error: float

    @property
    def score(self) -> float:
        """How many standard errors it is from 0."""
        return self.size / max(self.error, 1e-9)

    @property
    def estimate(self) -> Estimate:
        reach = normal_limit() * self.error
        return Estimate(self.size, self.size - reach, self.size + reach)

    def less(self, other: "Effect") -> "Effect":
        """For effects that were measured in different games."""
        return Effect(self.size - other.size, hypot(self.error, other.error))


@dataclass
class Sums:
    """Enough about some values to estimate their mean."""

    count: int = 0
    total: float = 0
    squares: float = 0

    @classmethod
    def of(cls, counts: Mapping[int, int] | Mapping[float, int]) -> "Sums":
        """For values that each came up so many times."""
        pairs = sorted(counts.items())
        return cls(sum(counts.values()), sum(v * n for v, n in pairs), sum(v * v * n for v, n in pairs))

    def record(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(self.count + other.count, self.total + other.total, self.squares + other.squares)

    def mean_and_error(self) -> Effect:
        mean = self.total / self.count
        return Effect(mean, sqrt(max(0.0, self.squares / self.count - mean * mean) / max(self.count - 1, 1)))

    def mean(self) -> Estimate:
        mean, error = self.mean_and_error()
        limit = student_limit(self.count - 1, 1 - CONFIDENCE) if 1 < self.count < 100 else normal_limit()
        return Estimate(mean, mean - error * limit, mean + error * limit)


def percent(share: float) -> str:
    """Whole percentages, with a decimal where rounding would mislead."""
    whole = f"{share:.0%}"
    return f"{share:.1%}" if (0 < share < 0.095) or (whole == "100%" and share < 1) else whole


def in_100(share: float) -> str:
    """A difference between two chances: `38 more games in 100`."""
    whole = round(abs(share) * 100)
    return f"{whole} {'more' if share >= 0 else 'fewer'} game{'s' * (whole != 1)} in 100"


def normal_limit(risk: float = 1 - CONFIDENCE, tests: int = 1) -> float:
    """How many standard errors chance exceeds, either way and in any of the tests, with this risk."""
    return NormalDist().inv_cdf(1 - risk / (2 * max(tests, 1)))


def student_limit(freedom: int, risk: float) -> float:
    """The same for Student's t, from the series for whole degrees of freedom."""

    def within(t: float) -> float:
        angle = atan(t / sqrt(freedom))
        odd = freedom % 2
        total, term = 0.0, cos(angle) if odd else 1.0
        for k in range(odd, freedom - 1, 2):
            total += term
            term *= cos(angle) ** 2 * (k + 1) / (k + 2)
        return 2 / pi * (angle + sin(angle) * total) if odd else sin(angle) * total

    low, high = 0.0, 1e6
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if within(middle) < 1 - risk else (low, middle)
    return high


def rate(hits: float, count: float) -> Estimate:
    """Wilson's interval, which holds near 0 and 1 too. For shares of a win it is a little wide."""
    share, z = hits / count, normal_limit()
    middle = (share + z * z / (2 * count)) / (1 + z * z / count)
    reach = z * sqrt(max(0.0, share * (1 - share)) / count + (z / (2 * count)) ** 2) / (1 + z * z / count)
    return Estimate(share, max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach)))
