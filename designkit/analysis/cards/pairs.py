"""Pairs of cards that are worth more, or less, together than apart.

Each seat's luck with a design averages 0, and so does the product of its luck with two designs. That product
is still a randomised experiment, and it is set against what the two cards alone leave unexplained.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from designkit.analysis.cards.traits import ListColumns, number
from designkit.analysis.metrics.impact import Array, SeatRows
from designkit.analysis.stats import Effect
from designkit.project import Project

Pair = tuple[int, int]  # designs

MOST_CARDS = 120  # those that players get most
FEWEST_TOGETHER = 30


@dataclass(frozen=True)
class PairEffect:
    pair: Pair
    extra: Effect  # in wins, beyond the sum of the two
    alone: tuple[float, float]


class PairTable:
    def __init__(self, rows: SeatRows, judged: Collection[int]) -> None:
        times = rows.got.sum(0)
        self.indexes = sorted(sorted(judged, key=lambda index: -times[index])[:MOST_CARDS])
        got = rows.got[:, self.indexes].astype(float)
        luck = rows.luck[:, self.indexes].astype(float)
        expected, draws = got - luck, np.maximum(rows.got.sum(1), 1)
        starts = np.equal.outer(rows.starts, np.unique(rows.starts))
        squares = luck**2
        spread = np.maximum(squares.T @ squares, 1e-9)
        estimates = []
        for misses, slopes in _main_effects(np.hstack([luck, starts]), rows.won):
            # One draw cannot be both cards. The second term puts back what that takes from the product.
            total = (luck.T * misses) @ luck + (expected.T * (misses / draws)) @ expected
            estimates.append(total / spread)
            self.errors = np.sqrt((squares.T * misses**2) @ squares) / spread + 1e-9
            self.alone = slopes
        # Chances of winning cannot simply add up, so a pair must stand out on both scales.
        self.sizes = np.median([*estimates, np.zeros_like(spread)], axis=0)
        held = (got > 0).astype(float)
        self.measured = np.triu(held.T @ held >= FEWEST_TOGETHER, 1)

    def effect(self, pair: Pair) -> PairEffect | None:
        if not set(pair) <= set(self.indexes):
            return None
        a, b = map(self.indexes.index, pair)
        extra = Effect(float(self.sizes[a, b]), float(self.errors[a, b]))
        return PairEffect(pair, extra, (float(self.alone[a]), float(self.alone[b])))

    @cached_property
    def effects(self) -> list[PairEffect]:
        """The surest first."""
        pairs = [(self.indexes[a], self.indexes[b]) for a, b in np.argwhere(self.measured)]
        return sorted(filter(None, map(self.effect, pairs)), key=lambda each: -abs(each.extra.score))

    @cached_property
    def scatter(self) -> float:
        """How much wider than chance the pairs spread. It is above 1 where cards often work together."""
        scores = np.abs(self.sizes / self.errors)[self.measured]
        return max(1.0, float(np.quantile(scores, 0.68))) if len(scores) > 5 else 1.0


def _main_effects(table: Array, won: Array) -> Iterator[tuple[Array, Array]]:
    """The residuals and slopes of a logistic regression, and then of a linear one."""
    ridge, slopes = np.eye(table.shape[1]), np.zeros(table.shape[1])
    for _ in range(6):
        chances = 1 / (1 + np.exp(-(table @ slopes).clip(-20, 20)))
        curvature = (table.T * (chances * (1 - chances))) @ table + ridge
        slopes += np.linalg.solve(curvature, table.T @ (won - chances) - slopes)
    yield won - 1 / (1 + np.exp(-(table @ slopes).clip(-20, 20))), slopes
    slopes = np.linalg.solve(table.T @ table + ridge, table.T @ won)
    yield won - table @ slopes, slopes


def is_a_pattern(found: PairEffect, effects: Sequence[PairEffect], project: Project) -> bool:
    """Whether other pairs of its kind do much the same, as a Cat does with any Bed of its colour."""
    designs, columns = project.designs, {cards.id: ListColumns(cards) for cards in project.lists}

    def kinds(pair: Pair) -> set[object]:
        a, b = (designs[index] for index in pair)
        if a.list_id != b.list_id:
            return set()
        own = columns[a.list_id]
        suited = own.suit is not None and a.values.get(own.suit) == b.values.get(own.suit)
        shared = [
            h for h in (*own.categories, *own.numbers) if a.values.get(h) == b.values.get(h) is not None
        ]
        steps = [h for h in own.numbers if abs((number(a, h) or 0) - (number(b, h) or 0)) == 1]
        return {
            (frozenset([own.pool(a), own.pool(b)]), suited),
            *((header, suited) for header in shared),
            *((header, "next", suited) for header in steps),
        }

    peers: dict[object, list[float]] = {kind: [] for kind in kinds(found.pair)}
    for other in effects:
        for kind in kinds(other.pair) & peers.keys() if other.pair != found.pair else ():
            peers[kind].append(other.extra.size / found.extra.size)
    return any(len(shares) >= 2 and sum(shares) / len(shares) > 0.35 for shares in peers.values())
