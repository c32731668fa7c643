"""Weakening or strengthening a set of cards, such as a faction's, by changing as few of them as may be.

The cards' impacts put the changes in order, so the search has only to find how many to make.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from designkit.analysis.cards.curve import SMALLEST_DISTANCE
from designkit.analysis.suggestions import card_dials
from designkit.analysis.summary import Playtest
from designkit.analysis.tuning.parameters import Parameter
from designkit.project import Change, Design

MOST_CARDS = 10
STEPS = 2  # of one card, and one more if it stands out; further, it would soon be at fault itself
COARSE = 12  # a number with more values than this moves by several at a step


class Rung(NamedTuple):
    card: str
    change: Change  # it replaces an earlier rung's change of that card


@dataclass(frozen=True)
class Ladder(Parameter):
    """Its value is the number of rungs."""

    rungs: Sequence[Rung]

    @classmethod
    def of(cls, name: str, rungs: Sequence[Rung]) -> "Ladder":
        values = tuple(range(len(rungs) + 1))
        sizes = tuple((at + len({rung.card for rung in rungs[:at]})) / 2 for at in values)
        return cls(Change("cell", name, values), values, sizes, 0, rungs)

    def changes(self, at: int) -> list[Change]:
        return [*{rung.change.target: rung.change for rung in self.rungs[:at]}.values()]

    def index_in(self, changes: Iterable[Change]) -> int:
        made = list(changes)
        return max((at for at, rung in enumerate(self.rungs, 1) if rung.change in made), default=0)


def side_ladders(playtest: Playtest, at_first: Playtest, rank: int = 0) -> dict[str, list[Rung]]:
    """The best side's cards are weakened. Of three or more, the worst side's are also strengthened.

    A side that was clearly last at first stays last: a change that went too far is not made up for by more.
    """
    first = at_first.sides
    behind = {side for side in first if all(first[side].high < first[s].low for s in first if s != side)}
    ranked = sorted(playtest.sides, key=lambda side: (side not in behind, playtest.sides[side].value))
    ways = dict.fromkeys(ranked[1:][-1:], 1) | dict.fromkeys(ranked[:-2][:1], -1)
    designs = playtest.project.designs
    return {
        f"{side}'s cards" + " again" * rank: [
            *rungs(playtest, [at for at in playtest.impacts if _is_of(designs[at], side)], way, rank)
        ]
        for side, way in ways.items()
    }


def _is_of(design: Design, side: str) -> bool:
    """A cell, or its list, has the side's name."""
    return side.casefold() in (name.strip().casefold() for name in (design.list_id, *design.cells.values()))


def rungs(playtest: Playtest, indexes: Sequence[int], way: int, rank: int = 0) -> Iterator[Rung]:
    """With `way` 1 the strongest cards are weakened first, and with -1 the weakest are strengthened.

    `rank` 0 changes each card's likeliest number, which is usually its cost, and 1 the next.
    """
    sizes = {index: way * playtest.impacts[index].effect.size for index in indexes}
    least = min(sizes.values(), default=0)
    for index in sorted(sizes, key=lambda at: (least - sizes[at]) * playtest.cards[at].copies)[:MOST_CARDS]:
        distance = playtest.curves.distances.get(index)
        count = STEPS + bool(distance and way * distance.size > SMALLEST_DISTANCE)
        for dial in card_dials(playtest, [index], way * SMALLEST_DISTANCE)[rank : rank + 1]:
            stride = 1 + len(dial.steps) // COARSE
            for step in dial.steps[stride - 1 :: stride][:count]:
                yield Rung(playtest.cards[index].name, dial.change(step))
