"""What a bot makes of the card list: which columns sort cards into categories, and which rank them."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from designkit.engine import CardDesign

MOST_CATEGORIES = 3
MOST_NUMBERS = 5
MOST_RANKS = 2  # of the numbers, those that cards are compared by

# How a design stands to the cards of its category in a pile, as bits of one number.
# The lowest two count them, and the first probe asks whether one is higher.
FIRST_AT, TOP, SIZE, PROBES = 2, 4, 5, 8
COMPARISONS: dict[str, Callable[[Any], Any]] = {
    "higher": lambda step: step > 0,
    "lower": lambda step: step < 0,
    "equal": lambda step: step == 0,
    "one more": lambda step: step == 1,
    "one less": lambda step: step == -1,
}


# For one design and one category: the designs that share it, and for each way in which those may differ
# from it, the bit to set and the designs that do.
Likeness = tuple[int, list[tuple[int, int]]]


class Columns:
    """Only columns that the rules mention count: art and flavour would be noise."""

    def __init__(self, kinds: Sequence[CardDesign], mentioned: Collection[str]) -> None:
        self.kinds = kinds
        self.by_name = {kind.name: kind for kind in reversed(kinds)}
        self.categories: tuple[str, ...] = ()
        self.scales: dict[str, tuple[float, float]] = {}  # each number's middle and half its range
        for column in dict.fromkeys(name for kind in kinds for name in kind.values):
            cells = {kind.values.get(column) for kind in kinds}
            if column not in mentioned or column in ("name", "count") or len(cells) < 2:
                continue
            if not any(isinstance(cell, str) for cell in cells):
                low, high = (pick(cell or 0 for cell in cells) for pick in (min, max))
                if len(self.scales) < MOST_NUMBERS:
                    self.scales[column] = ((low + high) / 2, (high - low) / 2 or 1)
            elif len(cells) < len(kinds) and len(self.categories) < MOST_CATEGORIES:
                self.categories += (column,)
        self.ranks = sorted(self.scales, key=lambda c: -len({k.values.get(c) for k in kinds}))[:MOST_RANKS]
        self.probe_names = [f"{rank} {name}" for rank in self.ranks for name in COMPARISONS]
        self.probe_names += ["same design", *(f"other {category}" for category in self.categories)]
        self._likenesses: dict[int, list[Likeness]] = {}

    def same_as(self, other: "Columns") -> bool:
        """Whether a bot can tell no difference between the designs of the two lists."""

        def seen(columns: Columns) -> str:
            names = (*columns.categories, *columns.scales)
            return repr([names, *((kind.name, *map(kind.values.get, names)) for kind in columns.kinds)])

        return seen(self) == seen(other)

    def likenesses(self, kind: CardDesign) -> list[Likeness]:
        """Among all designs, and then within each category."""
        if kind.index not in self._likenesses:
            self._likenesses[kind.index] = self._compare(kind)
        return self._likenesses[kind.index]

    def _compare(self, kind: CardDesign) -> list[Likeness]:
        def designs(column: str, test: Callable[[Any], Any]) -> int:
            return sum(1 << other.index for other in self.kinds if test(other.values.get(column)))

        def ranked(column: str, test: Callable[[Any], Any]) -> int:
            own = kind.values.get(column)
            return designs(column, lambda cell: None not in (cell, own) and test(cell - own))

        def sharing(column: str) -> int:
            return designs(column, lambda cell: cell == kind.values.get(column))

        probes = [ranked(rank, test) for rank in self.ranks for test in COMPARISONS.values()]
        probes += [1 << kind.index, *(~sharing(category) for category in self.categories)]
        return [
            (same, [(1 << bit, probe) for bit, probe in enumerate(probes, PROBES) if probe & same])
            for same in (-1, *map(sharing, self.categories))
        ]
