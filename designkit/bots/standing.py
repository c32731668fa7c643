"""How a card stands to the piles that a player sees: what it matches, beats or follows.

This is where the learner spends its time. So piles are summed up once for each decision, sets of designs
are bits of one number, and each fact is made once and then fetched by a small number.
"""

from collections.abc import Callable
from functools import lru_cache, reduce
from itertools import combinations
from operator import attrgetter, or_
from typing import Any

from designkit.bots.columns import FIRST_AT, PROBES, SIZE, TOP, Columns
from designkit.bots.view import SMALL_PILE, Fact, Name, View
from designkit.engine import Card, CardDesign

MOST_PILES = 10
MOST_PAIRED = 3
SHORT_ROW = 5
BEATEN = 1 << PROBES

_design_bit = attrgetter("_bit")


class _Made(tuple[Any, ...]):
    """A fact that exists only once, and so is looked up by its address."""

    __hash__ = object.__hash__


class _Memo(dict[Any, Any]):
    def __init__(self, make: Callable[[Any], Any]) -> None:
        self.make = make

    def __missing__(self, key: Any) -> Any:
        self[key] = made = self.make(key)
        return made


class _Way:
    """One pile, seen within one category."""

    def __init__(self, name: Name, place: int, category: str) -> None:
        self.name, self.place, self.category = name, place, category
        self.fine = _Memo(lambda code: _Made(("standing", name.text, category, code)))
        self.rough = [_Made(("rough", name.text, category, rough)) for rough in range(7)]
        self.near = bool(place) and not name.theirs


@lru_cache(maxsize=4096)
def _ways(name: Name, heeded: frozenset[str], categories: tuple[str, ...]) -> list[_Way]:
    return [_Way(name, place, way) for place, way in enumerate(("any", *categories)) if way in heeded]


@lru_cache(maxsize=50_000)
def _pairs(*roughs: Fact) -> list[Fact]:
    return [_made(("together", tuple(first), tuple(second))) for first, second in combinations(roughs, 2)]


@lru_cache(maxsize=50_000)
def _made(fact: Fact) -> Fact:
    return _Made(fact)


class Piles:
    def __init__(self, columns: Columns, view: View) -> None:
        self.columns = columns
        self.looks = []
        self.tops = []
        self.rows = []  # short shared piles, which may rank the first category as a trump card does
        for name, cards in list(view.piles.items())[:MOST_PILES]:
            heeded, count = view.heed[name], len(cards)
            designs = first = second = top = 0
            if count:
                first, top = cards[0]._bit, cards[-1]._bit
                if count > 1:
                    designs, second = reduce(or_, map(_design_bit, cards)), cards[1]._bit
                else:
                    designs = top
                if "step" in heeded and not name.theirs and cards is not view.me.hand:
                    self.tops.append((name.text, cards[-1].__dict__))
            size = (count if count < SHORT_ROW else SHORT_ROW) << SIZE
            small = count <= SMALL_PILE
            for way in _ways(name, heeded, columns.categories):
                if way.place or small or not columns.categories:
                    self.looks.append((way, cards, designs, first, second, top, size, small and way.near))
                if way.place == 1 and name.shared and 0 < count <= SHORT_ROW:
                    self.rows.append((way, cards, designs))

    def standing(self, kind: CardDesign, card: Card | None) -> tuple[list[Fact], list[Fact]]:
        """The facts in detail, and roughly enough to be learned for each design."""
        fine: list[Fact] = []
        coarse: list[Fact] = []
        likenesses = self.columns.likenesses(kind)
        own_pile = card._state.pile if card is not None else None
        for way, cards, designs, first, second, top, code, near in self.looks:
            same, probes = likenesses[way.place]
            alike = designs & same
            if cards is own_pile and _only_copy(kind, cards, designs):
                alike &= ~(1 << kind.index)
            rough = 0
            if alike:
                count = alike.bit_count()
                code |= count if count < 3 else 3
                for bit, probe in probes:
                    if alike & probe:
                        code |= bit
                rough = 1 if code & BEATEN else 2
                if first & alike:
                    code |= 1 << FIRST_AT
                    rough += 2
                elif second & alike:
                    code |= 2 << FIRST_AT
                    rough += 4
                if top & alike:
                    code |= 1 << TOP
            fine.append(way.fine[code])
            if near:
                coarse.append(way.rough[rough])
        for name, top_card in self.tops:
            for rank in self.columns.ranks:
                if (own := kind.values.get(rank)) is not None and top_card[rank] is not None:
                    fine.append(("step", name, rank, round(own - top_card[rank])))
        if len(coarse) > 1:
            fine += _pairs(*coarse[:MOST_PAIRED])
        if len(self.rows) > 1:
            self._precedence(*likenesses[1], fine)
        return fine, coarse

    def _precedence(self, same: int, probes: list[tuple[int, int]], facts: list[Fact]) -> None:
        """If one row ranks the categories, does another pile hold a card that outranks this one?"""
        higher = probes[0][1] & same if probes and probes[0][0] == BEATEN else 0
        for way, cards, _ in self.rows[:MOST_PAIRED]:
            above, place = higher, 0
            for card in cards:
                if card._bit & same:
                    break
                above |= self.columns.likenesses(card._design)[1][0]
                place += 1
            else:
                place = -1
            for other, others, designs in self.rows[:MOST_PAIRED]:
                if other is not way:
                    names = way.name.text, other.name.text, way.category
                    facts.append(("precedence", *names, place, designs & above != 0, len(others)))


def _only_copy(kind: CardDesign, cards: list[Card], designs: int) -> bool:
    return designs.bit_count() == len(cards) or [card._design for card in cards].count(kind) == 1
