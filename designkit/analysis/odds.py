"""The exact chance that a hand drawn at random meets several conditions, which may overlap.

Cards that meet the same conditions are interchangeable, so the deck falls into a few groups. Going through
the groups, we count the hands that lead to each tally of matches. The counts for all sizes of hand are kept
as the digits of one large integer, so that a single multiplication joins two groups.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from designkit.errors import DesignError, UsageError
from designkit.project import Design, parse_range, select

_MOST_WORK = 5_000_000  # about as many microseconds
_MOST_BITS = 3_000_000_000


@dataclass(frozen=True)
class Condition:
    selector: str
    designs: frozenset[Design]
    fewest: int = 1
    most: int | None = None

    @property
    def cards(self) -> int:
        return sum(design.count for design in self.designs)


def parse_condition(text: str, designs: Sequence[Design]) -> Condition:
    """`Swat` is at least one; `Swat: 2` exactly two; `Swat: 2..4`, `Swat: 2..` and `Swat: ..1` are ranges."""
    selector, _, amount = (part.strip() for part in text.rpartition(":"))
    is_amount = selector and amount and not amount.strip("0123456789.+- ")
    if not is_amount or any(design.name == text.strip() for design in designs):
        return Condition(text.strip(), frozenset(select(designs, text)))
    span = parse_range(f"{amount[:-1]}.." if amount.endswith("+") else amount)
    if any(end is not None and (end < 0 or end != int(end)) for end in (span.low, span.high)):
        raise UsageError(f"'{amount}' is not a number of cards.", remedy="Write it like 2, 2..4, 2.. or ..1")
    most = None if span.high is None else int(span.high)
    return Condition(selector, frozenset(select(designs, selector)), int(span.low or 0), most)


def chances(designs: Sequence[Design], conditions: Sequence[Condition], draws: range) -> list[Fraction]:
    """For each size of hand, the chance that all the conditions hold."""
    deck, largest = sum(design.count for design in designs), draws[-1]
    if largest > deck:
        raise DesignError(f"The deck has {deck} cards, so {largest} cannot be drawn.", remedy="Lower --draw.")
    groups: Counter[tuple[bool, ...]] = Counter()
    for design in designs:
        groups[tuple(design in condition.designs for condition in conditions)] += design.count

    digit = comb(deck, min(largest, deck // 2)).bit_length() + 1  # bits enough for any count of hands
    mask = (1 << digit * (largest + 1)) - 1
    left = [condition.cards for condition in conditions]
    hands = {(0,) * len(conditions): 1}
    work = 0.0
    for meets, size in sorted(groups.items(), reverse=True):
        met = [index for index, yes in enumerate(meets) if yes]
        for index in met:
            left[index] -= size
        # Past this many cards of the group, one more changes no tally.
        enough = max((_ceiling(conditions[index]) for index in met), default=0)
        takes = list(_takes(size, min(size, largest), enough, digit))
        following: defaultdict[tuple[int, ...], int] = defaultdict(int)
        for tally, ways in hands.items():
            work += len(takes) * (1 + len(met) / 2)
            for taken, choices in takes:
                if (reached := _advance(tally, taken, met, conditions, left)) is not None:
                    following[reached] += (ways * choices << digit * taken) & mask
                    work += _cost(ways, choices)
            if work > _MOST_WORK or len(following) * (mask.bit_length() + 4000) > _MOST_BITS:
                cause = "These conditions are past the limit of what can be worked out in seconds."
                raise DesignError(
                    cause, remedy="Ask for fewer conditions, narrower ranges or a smaller hand."
                )
        hands = {tally: ways for tally, ways in following.items() if ways}
    good = sum(hands.values())
    return [Fraction(good >> digit * draw & (1 << digit) - 1, comb(deck, draw)) for draw in draws]


def _cost(first: int, second: int) -> float:
    """Roughly the microseconds that it takes to multiply two integers."""
    small, large = sorted((first.bit_length() / 1000, second.bit_length() / 1000))
    return float(large * (0.2 + 1.5 * min(small, small**0.6 * 1.5)))


def _ceiling(condition: Condition) -> int:
    return condition.fewest if condition.most is None else condition.most + 1


def _takes(size: int, most: int, enough: int, digit: int) -> Iterator[tuple[int, int]]:
    """Each number of cards to take from a group, and its ways. The last stands for all above it too."""
    ways = [1]
    for taken in range(most):
        ways.append(ways[-1] * (size - taken) // (taken + 1))
    yield from enumerate(ways[:enough])
    if enough <= most:
        yield enough, sum(count << digit * extra for extra, count in enumerate(ways[enough:]))


def _advance(
    tally: tuple[int, ...], taken: int, met: list[int], conditions: Sequence[Condition], left: list[int]
) -> tuple[int, ...] | None:
    """The tally after taking cards; None once a condition cannot hold. Tallies sure to hold are merged."""
    reached = list(tally)
    for index in met:
        condition, found = conditions[index], tally[index] + taken
        if found + left[index] < condition.fewest or (condition.most is not None and found > condition.most):
            return None
        is_sure = found >= condition.fewest and (condition.most is None or not left[index])
        reached[index] = condition.fewest if is_sure else found
    return tuple(reached)
