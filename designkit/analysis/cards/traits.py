"""A list's cards as analysis compares them: by cost, other numbers, categories and suit."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from designkit.project import CardList, Design
from designkit.project.columns import ColumnRoles, columns_in_play


def number(design: Design, header: str) -> float | None:
    value = design.values.get(header)
    return value if isinstance(value, int | float) else None


def is_far_beyond(value: float | None, others: Iterable[float | None]) -> bool:
    """Whether a printed number is out of the run of others like it, as 20 is beside 2 and 3."""
    top = max((abs(other) for other in others if other), default=0)
    return value is not None and top > 0 and value >= max(2.5 * top, top + 4)


@dataclass(frozen=True)
class ListColumns:
    """Headers, by what they hold. Names, counts, art and the like are in none."""

    cards: CardList

    @cached_property
    def _roles(self) -> ColumnRoles:
        return columns_in_play(self.cards)

    @cached_property
    def _filled(self) -> dict[str, list[object]]:
        cards, skipped = self.cards, self._roles.unplayed
        return {
            header: [value for design in cards.designs if (value := design.values.get(header)) is not None]
            for header in cards.headers
            if header not in skipped
        }

    @cached_property
    def numbers(self) -> list[str]:
        return [
            header
            for header, values in self._filled.items()
            if 2 * sum(isinstance(value, int | float) for value in values) > len(values)
        ]

    @cached_property
    def categories(self) -> list[str]:
        most = max(1, 0.6 * len(self.cards.designs))
        others = {header: values for header, values in self._filled.items() if header not in self.numbers}
        return [header for header, values in others.items() if 0 < len(set(values)) <= most]

    @cached_property
    def cost(self) -> str | None:
        return self._roles.price if self._roles.price in self.numbers else None

    @property
    def text(self) -> str | None:
        return self._roles.headers.get("text")

    def cost_of(self, design: Design) -> float | None:
        return number(design, self.cost) if self.cost else None

    @cached_property
    def costs(self) -> list[float]:
        """The costs that cards in play have, the lowest first."""
        found = {self.cost_of(design) for design in self.cards.designs if design.count}
        return sorted(cost for cost in found if cost is not None)

    @cached_property
    def suit(self) -> str | None:
        """The category in which most cards have twins that are alike in everything else."""

        def twins(header: str) -> int:
            suits: dict[tuple[object, ...], list[object]] = {}
            for design in self.cards.designs:
                suits.setdefault(self._key(design, header), []).append(design.values.get(header))
            return sum(len(each) for each in suits.values() if len(each) == len(set(each)) > 1)

        best = max(self.categories, key=twins, default=None)
        return best if best and 3 * twins(best) >= 2 * len(self.cards.designs) else None

    def pool(self, design: Design) -> object:
        """Equal for designs that differ only by suit."""
        in_suit = self.suit is not None and design.values.get(self.suit) is not None
        return self._key(design, self.suit) if in_suit else design.row

    def _key(self, design: Design, without: str | None) -> tuple[object, ...]:
        return tuple(design.values.get(h) for h in (*self.numbers, *self.categories) if h != without)


def shared_name(designs: Sequence[Design]) -> str:
    """`Bed` for Red Bed and Blue Bed, and `8` for the 8 of clubs and the 8 of hearts."""
    if len(designs) == 1:
        return designs[0].label
    times = Counter(word for design in designs for word in set(design.label.split()))
    words = [word for word in designs[0].label.split() if times[word] == len(designs)]
    while len(words) > 1 and words[-1].islower() and len(words[-1]) <= 3:
        words.pop()
    return " ".join(words) or ", ".join(design.label for design in designs)
