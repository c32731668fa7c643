"""Where the marks of a chart go, as shares of its width and height. The templates draw them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

MOST_BARS = 36


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[float, ...]

    def at(self, value: float) -> float:
        """From 0 to 100."""
        return round(100 * (min(max(value, self.low), self.high) - self.low) / (self.high - self.low), 2)


def axis(values: Sequence[float], ticks: int = 4) -> Axis:
    """An axis that holds the values and ends on round numbers."""
    low, high = min(values), max(values)
    if high - low < 1e-9:
        low, high = low - 1, high + 1
    rough = (high - low) / ticks
    step = next(
        m * 10.0 ** floor(log10(rough)) for m in (1, 2, 5, 10) if m * 10.0 ** floor(log10(rough)) >= rough
    )
    marks = tuple(round(n * step, 10) for n in range(floor(low / step), ceil(high / step) + 1))
    return Axis(marks[0], marks[-1], marks)


def histogram(shares: Sequence[Sequence[float]], players: int) -> list[tuple[int, int, float]]:
    """Bars of (first turn, last turn, share). Wide bars hold whole rounds, or they would look ragged."""
    first, last = int(shares[0][0]), int(shares[-1][0])
    width = ceil((last - first + 1) / MOST_BARS)
    if width > 1:
        width = ceil(width / players) * players
    bars = [0.0] * ((last - first) // width + 1)
    for turns, share in shares:
        bars[(int(turns) - first) // width] += share
    return [(first + n * width, first + (n + 1) * width - 1, share) for n, share in enumerate(bars)]
