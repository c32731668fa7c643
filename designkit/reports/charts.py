"""Where the marks of a chart go, as shares of its width and height. The templates draw them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10
from statistics import fmean
from typing import NamedTuple

from designkit.analysis.summary import CardStats, Playtest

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


class StackedBar(NamedTuple):
    series: int
    games: int
    left: float
    width: float
    top: float
    height: float


class StackedChart(NamedTuple):
    x: Axis
    bars: list[StackedBar]


def stacked(series: Sequence[Mapping[float, int]], span: Sequence[float] = ()) -> StackedChart:
    """A histogram of several counts of games. Its axis also holds the values in `span`."""
    values = sorted({*span, *(value for each in series for value in each)})
    low, length = values[0], values[-1] - values[0]
    is_whole = all(value == int(value) for value in values)
    width = ceil((length + 1) / MOST_BARS) if is_whole else length / MOST_BARS or 1
    start, counts = low - (0.5 if is_whole else 0), Counter[tuple[int, int]]()
    for number, each in enumerate(series):
        for value, games in each.items():
            counts[int((value - start) / width), number] += games
    end = start + (int((values[-1] - start) / width) + 1) * width
    ticks = (tick for tick in axis([start, end], 7).ticks if start <= tick <= end)
    x = Axis(start, end, tuple(tick for tick in ticks if not is_whole or tick == int(tick)))
    tallest = max(sum(counts[at, number] for number in range(len(series))) for at, _ in counts)
    tops, bars = dict.fromkeys((at for at, _ in counts), 100.0), []
    for (at, number), games in sorted(counts.items()):
        tops[at] -= (height := round(max(2, 100 * games / tallest), 2))
        bars.append(
            StackedBar(number, games, x.at(start + at * width), x.at(start + width), tops[at], height)
        )
    return StackedChart(x, bars)


@dataclass(frozen=True)
class CostChart:
    title: str
    x: Axis
    y: Axis  # in points
    dots: list[tuple[CardStats, float]]  # each with its cost, moved aside from others of that cost
    curve: list[tuple[float, float]]


def cost_charts(playtest: Playtest) -> list[CostChart]:
    """One for each curve of cards that have costs."""
    charts = []
    for curve in playtest.curves.each:
        by_cost: dict[float, list[CardStats]] = {}
        for card in (playtest.cards[index] for index in curve.indexes):
            if card.cost is not None:
                by_cost.setdefault(card.cost, []).append(card)
        if len(costs := sorted(by_cost)) < 2:
            continue
        room = 0.45 * min(after - before for before, after in pairwise(costs))
        dots = [
            (card, cost + room * ((at + 0.5) / len(cards) - 0.5))
            for cost, cards in by_cost.items()
            for at, card in enumerate(cards)
        ]
        heights = [(cost, 100 * fmean(card.expected or 0 for card in by_cost[cost])) for cost in costs]
        ends = [100 * end for card, _ in dots if card.impact for end in card.impact.interval]
        ticks = tuple(costs) if len(costs) <= 12 else axis(costs, 7).ticks
        x = Axis(min(ticks[0], costs[0]) - room, max(ticks[-1], costs[-1]) + room, ticks)
        how = "taken" if dots[0][0].by == "choice" else "drawn"
        title = f"{curve.columns.cards.id}, when {how}" if len(playtest.project.lists) > 1 else f"when {how}"
        charts.append(CostChart(title, x, axis([0, *ends], 7), dots, heights))
    return charts
