"""Cards far beyond the run of their list, in their impact or in a printed number.

The curve lets a card's numbers explain its impact, as a rank does. It would excuse 20 points among 2s and 3s
in the same way. So a card is also judged by its gap from the next best, as in Dixon's test.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from statistics import fmean, quantiles

from designkit.analysis.cards.traits import ListColumns, is_far_beyond, number
from designkit.analysis.stats import Effect
from designkit.project import Design

LEAST_GAP = 0.1  # of a win
WILD_GAP = 0.2  # for a card that the list marks as special, as it does a wild card or a top trump
RANGES = 0.75  # the gap, as a share of the range from the worst of the other cards to the best
STEPS = 2  # the gap, in the steps that the card's own number explains


class ListRun:
    """For cards of one list, whose impacts were measured in one way."""

    def __init__(self, columns: ListColumns, cards: Mapping[int, tuple[Design, Effect]]) -> None:
        self._columns = columns
        self._designs = {index: design for index, (design, _) in cards.items()}
        self._impacts = {index: impact for index, (_, impact) in cards.items()}

    def strongest(self, most: int) -> list[int]:
        """As many of the best cards as stand apart from the rest together."""
        order = sorted(self._impacts, key=lambda index: -self._impacts[index].size)
        heads = (order[:count] for count in range(most, 0, -1))
        return next((head for head in heads if all(self.is_beyond([each], head) for each in head)), [])

    def is_beyond(self, group: Sequence[int], without: Collection[int]) -> bool:
        return self.gap(group, without).size > self.gap_needed(group, without)

    def gap(self, group: Sequence[int], without: Collection[int]) -> Effect:
        """How far a group lies above the best of the others."""
        return self._above(group, self._ends(self._rest(group, without))[1])

    def gap_needed(self, group: Sequence[int], without: Collection[int]) -> float:
        """The dearest card may well be the best by far."""
        rest, cost = self._rest(group, without), self._columns.cost_of
        if (cost(self._designs[group[0]]) or 0) > max(cost(self._designs[index]) or 0 for index in rest):
            return 1.0
        bottom, top = self._ends(rest)
        least = WILD_GAP if self._designs[group[0]] in self._special else LEAST_GAP
        return max(least, max(RANGES, STEPS * self._next_step(group[0], rest)) * (top - bottom))

    def _next_step(self, index: int, rest: Sequence[int]) -> float:
        """Where no cost pays for it, a 3 leads a 2 as that leads a 1. As a share of the others' range."""
        design, best = self._designs[index], self._designs[max(rest, key=lambda at: self._impacts[at].size)]
        for header in self._columns.numbers if self._columns.cost_of(design) is None else ():
            own, near = number(design, header), number(best, header)
            run = {value for at in rest if (value := number(self._designs[at], header)) is not None}
            if own is None or near is None or min(run) <= own <= max(run):
                continue
            if len(run) > 1 and (step := abs(own - near) / (max(run) - min(run))) <= 1 / (len(run) - 1):
                return step
        return 0

    def above_most(self, group: Sequence[int], without: Collection[int]) -> Effect:
        """How far a group lies above three quarters of the others."""
        sizes = [self._impacts[index].size for index in self._rest(group, without)]
        return self._above(group, quantiles(sizes * 2, method="inclusive")[-1])

    @cached_property
    def outsized(self) -> set[int]:
        found = outsized_designs(self._columns)
        return {index for index, design in self._designs.items() if design in found}

    @cached_property
    def _special(self) -> set[Design]:
        """Those with no number among cards that have one, and ranks that run through the suits."""
        designs, pool = self._columns.cards.designs, self._columns.pool
        numbered = {design for values in _printed(self._columns) for design, value in values.items() if value}
        suits = Counter(map(pool, designs))
        return {each for each in designs if (numbered and each not in numbered) or suits[pool(each)] >= 3}

    def _above(self, group: Sequence[int], height: float) -> Effect:
        own = [self._impacts[index] for index in group]
        error = (fmean(each.error**2 for each in own) / len(own)) ** 0.5
        return Effect(fmean(each.size for each in own) - height, error)

    def _rest(self, group: Sequence[int], without: Collection[int]) -> list[int]:
        others = [index for index in self._impacts if index not in group] or list(group)
        return [index for index in others if index not in without] or others

    def _ends(self, rest: Sequence[int]) -> tuple[float, float]:
        """The worst and the best. Luck stretches the ends, so each is drawn in by half its error."""
        impacts = [self._impacts[index] for index in rest]
        bottom, top = min(i.size + i.error / 2 for i in impacts), max(i.size - i.error / 2 for i in impacts)
        return min(bottom, top), max(bottom, top)


def outsized_designs(columns: ListColumns) -> set[Design]:
    """The cards with a number, in a column or in their text, far beyond any other card's."""
    found = set()
    for values in _printed(columns):
        top = max(values.values(), default=0)
        if is_far_beyond(top, (value for value in values.values() if value != top)):
            found |= {design for design, value in values.items() if value == top}
    return found


def _printed(columns: ListColumns) -> list[dict[Design, float]]:
    """Each column but costs and penalties; the largest number in each text; and that on each card.

    A column that only one card fills in is also set beside the numbers in the others' text.
    """
    designs = [each for each in columns.cards.designs if each.count]
    headers = (each for each in columns.numbers if each != columns.cost and "penalt" not in each.lower())
    cells = [{design: number(design, header) or 0 for design in designs} for header in headers]
    digits = {each: re.findall(r"\d{1,9}", each.cells.get(columns.text or "", "")) for each in designs}
    text: dict[Design, float] = {design: max(map(int, found), default=0) for design, found in digits.items()}
    lone = [values for values in cells if sum(map(bool, values.values())) == 1]
    mixed = ({d: max(values[d] for values in (*kinds, text)) for d in designs} for kinds in (cells, lone))
    return [*cells, text, *mixed]
