"""The curve of impact against cost, or against a list's other columns, and the cards that lie off it.

The curve is a Gaussian process (Rasmussen and Williams, 2006). Cards scatter round it, by an amount that is
averaged over a grid, so that a short list accuses with caution. Outliers are taken out one by one, as in
Rosner's generalised ESD test, so that one cannot hide another.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import erfc, sqrt

import numpy as np

from designkit.analysis.cards.run import ListRun
from designkit.analysis.cards.traits import ListColumns, number
from designkit.analysis.metrics.impact import Array, Impact
from designkit.analysis.stats import Effect, normal_limit
from designkit.project import Design, Project

Group = tuple[int, ...]  # designs: one, or several that differ only by suit

# All in shares of a win.
BENDS = (0.005, 0.02, 0.06, 0.2)  # how far the curve departs from a straight line
SCATTERS = (0.004, 0.008, 0.014, 0.024, 0.04, 0.07, 0.12)  # how far fair cards lie from the curve
SLOPE = 0.2  # for a standard deviation of a column
LEAST_CATEGORY = 0.1  # with no cost, a card that the list marks as special may differ by this much
FEWEST_CARDS = 4
MOST_CARDS = 400  # the best measured; the work grows with the cube
MOST_OUTLIERS = 8
SUSPECT_RISK = 0.25  # in a fair game, the chance that fresh games are spent on some card
SMALLEST_DISTANCE = 0.035
OUTSIZED_DISTANCE = 0.05  # at which a card with an outsized number needs only to be clear of the noise
FEW_COPIES = 4  # of such a card; with more, everybody gets some, and each one tells less
CARD_RISK = 0.04  # in a game whose cards scatter evenly round the curve, the chance that one is reported
NINE_IN_TEN = 1.3  # standard errors by which a card must pass a limit, to be seen to do so that often

_tail = np.vectorize(erfc, otypes=[float])


@dataclass(frozen=True)
class Outlier:
    group: Group
    distance: Effect  # above the curve; its error is that of the games alone
    chance: float  # that some fair card of this game would lie as far off
    beyond_run: bool = False  # the distance is from the next best card, and not from the curve
    dilution: float = 1  # of the least distance that matters

    @property
    def matters(self) -> bool:
        return abs(self.distance.size) > SMALLEST_DISTANCE * self.dilution


class Curve:
    """For cards of one list, whose impacts were measured in one way."""

    def __init__(self, columns: ListColumns, cards: Mapping[int, tuple[Design, Effect]]) -> None:
        self.columns = columns
        self.indexes = sorted(sorted(cards, key=lambda index: cards[index][1].error)[:MOST_CARDS])
        self.designs = [cards[index][0] for index in self.indexes]
        self.run = ListRun(columns, {index: cards[index] for index in self.indexes})
        self.sizes, self.errors = np.array([cards[index][1] for index in self.indexes]).T
        pools = [columns.pool(design) for design in self.designs]
        members = {
            pool: [i for i, own in zip(self.indexes, pools, strict=True) if own == pool] for pool in pools
        }
        self.groups: list[Group] = [(index,) for index in self.indexes]
        self.groups += [tuple(group) for group in members.values() if len(group) > 1]
        fixed, bends = _kernels(columns, self.designs)
        scatter = (np.eye(len(pools)) + _equal(pools)) / 2
        self._smooth = np.array([fixed + bend**2 * bends for bend, _ in product(BENDS, SCATTERS)])
        spreads = np.array([spread for _, spread in product(BENDS, SCATTERS)])[:, None, None]
        covariances = self._smooth + spreads**2 * scatter + np.diag(self.errors**2)
        self._precisions, self._log_sizes = np.linalg.inv(covariances), np.linalg.slogdet(covariances)[1]

    def outliers(self, risk: float, tests: int) -> list[Outlier]:
        """Those that chance would give with less than this risk, in any of so many tests."""
        strongest = set(self.run.strongest(min(MOST_OUTLIERS, len(self.indexes) // 4)))
        outsized = [group for group in self.groups if set(group) <= self.run.outsized]
        strongest = strongest.union(
            *(each for each in outsized if self.outlier(each, outsized, tests).chance < risk)
        )
        taken = [group for group in self.groups if len(group) > 1 and set(group) <= strongest]
        taken += [(index,) for index in sorted(strongest.difference(*taken))]
        certain = len(taken)
        while len(taken) < min(MOST_OUTLIERS, max(1, len(self.indexes) // 5)):
            left = [group for group in self.groups if not any(set(group) & set(each) for each in taken)]
            chances = self._test(left, taken)[2]
            taken.append(left[int(chances.argmin())])
            # The deeper into the list, the more the rest has been trimmed, and the surer one must be.
            if chances.min() * tests * len(taken) ** 2 < risk:
                certain = len(taken)
        found = [self.outlier(group, taken[:certain], tests) for group in taken[:certain]]
        return [outlier for outlier in found if outlier.chance < risk]

    def outlier(self, group: Group, without: Collection[Group], tests: int = 1) -> Outlier:
        """How a group stands to the curve of the other cards, less the suspects in `without`."""
        others = [other for other in without if not set(other) & set(group)]
        sizes, errors, chances = self._test([group], others)
        distance, chance = Effect(float(sizes[0]), float(errors[0])), float(chances[0])
        suspects, dilution = {index for other in others for index in other}, 1.0
        if set(group) <= self.run.outsized:
            above = self.run.above_most(group, suspects)
            if above.size > 0 and self.columns.cost_of(self.designs[0]) is None:
                distance, chance = above, 1.0  # the curve would go by that very number
                dilution = min(1, FEW_COPIES / self._copies(group[0]))
            if distance.size > OUTSIZED_DISTANCE * dilution:
                few = len(self.run.outsized)  # they were picked out before any game was played
                chance = min(chance, erfc(distance.score / sqrt(2)) * 2 * few / tests)
        gap = self.run.gap(group, suspects)
        if self.run.is_beyond(group, suspects):
            chance = min(chance, erfc(gap.score / sqrt(2)))
        beyond_run = gap.size > max(0, distance.size)
        return Outlier(group, gap if beyond_run else distance, chance * tests, beyond_run, dilution)

    def _copies(self, index: int) -> int:
        name = self.designs[self.indexes.index(index)].name
        return max(1, sum(each.count for each in self.columns.cards.designs if each.name == name))

    def blind_spot(self, without: Collection[Group], tests: int) -> float:
        """How far above the curve most of these cards must lie, to be reported nine times in ten."""
        precisions, logs = self._without(without)
        weights = _posterior(logs + precisions @ self.sizes @ self.sizes)
        suspects = {index for group in without for index in group}
        heights, limits, sizes = self.expected(without), [], np.linspace(SMALLEST_DISTANCE, 1, 100)
        for at in range(0, len(self.indexes), 1 + len(self.indexes) // 24):
            if (index := self.indexes[at]) not in suspects:
                chances = weights @ _tail(np.outer(np.sqrt(precisions[:, at, at] / 2), sizes))
                by_curve = min(sizes[chances * tests < CARD_RISK], default=1)
                top = self.sizes[at] - self.run.gap([index], suspects).size
                gap = max(
                    self.run.gap_needed([index], suspects), normal_limit(CARD_RISK, tests) * self.errors[at]
                )
                limits.append(min(by_curve, top + gap - heights[index]) + NINE_IN_TEN * self.errors[at])
        return float(min(1, np.quantile(limits or [1], 0.75)))

    def distances(self, without: Collection[Group]) -> dict[int, Effect]:
        """How far each card lies above the curve of the others."""
        suspects = {index for group in without for index in group}
        rest = [index for index in self.indexes if index not in suspects]
        sizes, errors, _ = self._test([(index,) for index in rest], without)
        found = dict(zip(rest, map(Effect, sizes.tolist(), errors.tolist()), strict=True))
        own = (group for group in without if set(group) & set(self.indexes))
        return found | {index: self.outlier(group, without).distance for group in own for index in group}

    def expected(self, without: Collection[Group]) -> dict[int, float]:
        """The height of the curve at each card."""
        precisions, logs = self._without(without)
        pulls = precisions @ self.sizes
        weights = _posterior(logs + pulls @ self.sizes)
        heights = weights @ np.einsum("gij,gj->gi", self._smooth, pulls)
        return dict(zip(self.indexes, heights.tolist(), strict=True))

    def _members(self, groups: Sequence[Group]) -> Array:
        return np.array([np.isin(self.indexes, group) for group in groups], float).T

    def _without(self, groups: Collection[Group]) -> tuple[Array, Array]:
        """The precision matrices and log determinants, once each of these groups may have any height."""
        precisions, logs = self._precisions, self._log_sizes
        for group in groups:
            if (member := self._members([group])[:, 0]).any():
                pull = precisions @ member
                weight = pull @ member
                precisions = precisions - pull[:, :, None] * pull[:, None, :] / weight[:, None, None]
                logs = logs + np.log(weight)
        return precisions, logs

    def _test(self, groups: Sequence[Group], without: Collection[Group]) -> tuple[Array, Array, Array]:
        """For each group: its distance from the others' curve, the error, and the chance of that."""
        precisions, logs = self._without(without)
        members = self._members(groups)
        pulls = precisions @ members
        weights = np.einsum("gih,ih->gh", pulls, members)
        scores = self.sizes @ pulls / np.sqrt(weights)
        misfits = (logs + precisions @ self.sizes @ self.sizes)[:, None] + np.log(weights) - scores**2
        posterior = _posterior(misfits)
        shares = np.einsum("gh,gih->ih", posterior / weights, pulls)
        chances = (posterior * _tail(np.abs(scores) / sqrt(2))).sum(0)
        return self.sizes @ shares, np.sqrt(self.errors**2 @ shares**2), chances


def _posterior(misfits: Array) -> Array:
    weights: Array = np.exp((misfits.min(0) - misfits) / 2)
    weights /= weights.sum(0)
    return weights


def _equal(values: Sequence[object]) -> Array:
    codes: dict[object, int] = {}
    coded = np.array([codes.setdefault(value, len(codes)) for value in values])
    return np.array(np.equal.outer(coded, coded), float)


def _kernels(columns: ListColumns, designs: Sequence[Design]) -> tuple[Array, Array]:
    """The covariance of the curve: a part of fixed size, and a part for its bends."""
    priced = columns.cost_of(designs[0]) is not None
    fixed, bends = np.ones((len(designs),) * 2), np.zeros((len(designs),) * 2)
    kinds = [[design.values.get(header) for design in designs] for header in columns.categories]
    for header in [columns.cost or ""] if priced else columns.numbers:
        cells = [number(design, header) for design in designs]
        values = np.array([cell or 0 for cell in cells], float)
        if values.std():
            values = (values - values.mean()) / values.std()
            fixed += SLOPE**2 * np.outer(values, values)
            bends += np.exp(-(np.subtract.outer(values, values) ** 2) / 2)
        kinds.append([cell is None for cell in cells])
    for kind in kinds:
        if not priced:
            fixed += LEAST_CATEGORY**2 * _equal(kind)
        elif min(Counter(kind).values()) >= 3:  # a price should allow for what only a few cards do
            bends += _equal(kind)
    return fixed, bends


class Curves:
    """A game's curves, which are one for each list and way of measuring."""

    def __init__(self, project: Project, impacts: Mapping[int, Impact]) -> None:
        columns = {cards.id: ListColumns(cards) for cards in project.lists}
        alike: dict[tuple[str, str, bool], dict[int, tuple[Design, Effect]]] = {}
        for index, design in enumerate(project.designs):
            if impact := impacts.get(index):
                priced = columns[design.list_id].cost_of(design) is not None
                alike.setdefault((design.list_id, impact.by, priced), {})[index] = design, impact.effect
        self.each = [
            Curve(columns[key[0]], cards) for key, cards in alike.items() if len(cards) >= FEWEST_CARDS
        ]
        self._tests = sum(len(curve.groups) for curve in self.each)

    def of(self, group: Group) -> Curve | None:
        return next((curve for curve in self.each if set(group) <= set(curve.indexes)), None)

    def outliers(self, risk: float) -> list[Outlier]:
        return [outlier for curve in self.each for outlier in curve.outliers(risk, self._tests)]

    def outlier(self, group: Group, without: Collection[Group]) -> Outlier | None:
        curve = self.of(group)
        return curve.outlier(group, without, self._tests) if curve else None

    @cached_property
    def suspects(self) -> list[Group]:
        """Those that seem to lie off their curve, before any fresh games."""
        return [each.group for each in self.outliers(SUSPECT_RISK) if each.matters]

    @cached_property
    def blind_spot(self) -> float | None:
        """How much too strong a card could be, and yet be missed. None if no card could be judged."""
        return max((curve.blind_spot(self.suspects, self._tests) for curve in self.each), default=None)

    @cached_property
    def distances(self) -> dict[int, Effect]:
        return {i: far for curve in self.each for i, far in curve.distances(self.suspects).items()}

    @cached_property
    def expected(self) -> dict[int, float]:
        return {i: height for curve in self.each for i, height in curve.expected(self.suspects).items()}
