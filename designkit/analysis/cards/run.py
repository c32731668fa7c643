"""Cards far beyond the run of their list, in their impact or in a printed number.

The curve lets a card's numbers explain its impact, as a rank does. It would excuse 20 points among 2s and 3s
in the same way. So a card is also judged by its gap from the next best, as in Dixon's test.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from statistics import fmean, quantiles

from designkit.analysis.cards.traits import ListColumns, is_far_beyond, number
from designkit.analysis.stats import Effect
from designkit.project import Design

LEAST_GAP = 0.1  # of a win; a wild card or a top trump may lead the rest by this much
RANGES = 0.75  # the gap, as a share of the range from the worst of the other cards to the best


class Run:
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
        return max(LEAST_GAP, RANGES * (top - bottom))

    def above_most(self, group: Sequence[int], without: Collection[int]) -> Effect:
        """How far a group lies above three quarters of the others."""
        sizes = [self._impacts[index].size for index in self._rest(group, without)]
        return self._above(group, quantiles(sizes * 2, method="inclusive")[-1])

    @cached_property
    def outsized(self) -> set[int]:
        """The cards with a number, in a column or in their text, far beyond any other card's."""
        designs, found = [each for each in self._columns.cards.designs if each.count], set()
        for values in self._printed_numbers(designs):
            top = max(values)
            holders = {design for design, value in zip(designs, values, strict=True) if value == top}
            if is_far_beyond(top, (value for value in values if value != top)):
                found |= holders
        return {index for index, design in self._designs.items() if design in found}

    def _printed_numbers(self, designs: Sequence[Design]) -> Iterator[list[float]]:
        columns = self._columns
        for header in (each for each in columns.numbers if each != columns.cost):
            yield [number(design, header) or 0 for design in designs]
        texts = (design.cells.get(columns.text or "", "") for design in designs)
        yield [max(map(int, re.findall(r"\d{1,9}", text)), default=0) for text in texts]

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
