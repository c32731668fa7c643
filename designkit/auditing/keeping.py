"""Checks of the table itself: cards that are lost, and figures that give hidden cards away."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from types import FunctionType, ModuleType
from typing import Any

from designkit.auditing.looking import QuickWalk
from designkit.auditing.seen import Leak
from designkit.engine import Card, CardDesign, GameSpec, Match, Pile, design_of, pile_of
from designkit.engine.card import card_state
from designkit.engine.observation import PLAIN, Walk, knows
from designkit.engine.places import Place, Value

FEWEST_CHANGES = 12  # of a figure, before it is said to tell anything
LARGEST_HAND = 12
SURE = 0.95
_NOT_THE_TABLE = (Match, GameSpec, CardDesign, ModuleType, FunctionType, type)


def misplaced(match: Match) -> tuple[set[Card], set[Card]]:
    """The cards that nothing in the game leads to, and those that lie in two piles."""
    met: set[int] = set()
    piled: Counter[Card] = Counter()
    waiting: list[Any] = [match.game, match.players, match.first_deck, match.box]
    while waiting:
        thing = waiting.pop()
        if thing.__class__ in PLAIN or id(thing) in met or isinstance(thing, _NOT_THE_TABLE):
            continue
        met.add(id(thing))
        if isinstance(thing, Card):
            waiting += card_state(thing).values()
        elif isinstance(thing, Pile):
            piled.update(thing)
            waiting += [*thing, *vars(thing).values()]
        elif not callable(thing) and not isinstance(thing, str):
            waiting += gc.get_referents(thing)
    lost = {card for card in match.spec.cards if id(card) not in met}
    return lost, {card for card, piles in piled.items() if piles > 1}


class Leaks:
    """Each time that a public figure changes: which facts about hidden cards does it equal?"""

    def __init__(self, with_totals: bool) -> None:
        """Totals count only between turns: within one, they may be of cards that are just being shown."""
        self._with_totals = with_totals
        self._last: dict[Place, Value] = {}
        self._match: Match | None = None
        self._changes: Counter[Place] = Counter()  # in this game
        self._courses: defaultdict[str, Counter[tuple[int, Value]]] = defaultdict(Counter)
        self._values: defaultdict[str, Counter[Value]] = defaultdict(Counter)
        self._told: defaultdict[str, Counter[tuple[tuple[str, str, str], Value]]] = defaultdict(Counter)

    def look(self, match: Match) -> None:
        if match is not self._match:
            self._match, self._last, self._changes = match, {}, Counter()
        walk = QuickWalk(match)
        values, last = walk.values, self._last
        self._last = values
        changed = [
            (place, value)
            for place, value in values.items()
            if value and type(value) in (int, float, str) and value != last.get(place)
            if not place.on and "secret" not in place.path
            if place.name != "side" or place.seat is None  # a player's side is meant to tell their cards
        ]
        piles = _hidden_piles(match, walk) if changed else ()
        hidden = [(pile, list(_facts(cards, self._with_totals))) for pile, cards in piles]
        for place, value in changed:
            self._values[place.name][value] += 1
            self._changes[place] += 1
            self._courses[place.name][self._changes[place], value] += 1
            self._told[place.name].update(
                {
                    ((pile.name, how, column), value)
                    for pile, facts in hidden
                    if None in (pile.seat, place.seat) or pile.seat == place.seat
                    for how, column, told in facts
                    if told == value
                }
            )

    def found(self) -> Iterator[Leak]:
        for figure, values in self._values.items():
            if _is_foreseen(self._courses[figure]):
                continue
            times, (usual, usual_times) = values.total(), values.most_common(1)[0]
            facts: Counter[tuple[str, str, str]] = Counter()
            matched: Counter[tuple[str, str, str]] = Counter()  # a constant would match one value
            for (fact, value), count in self._told[figure].items():
                facts[fact] += count * (value != usual)
                matched[fact] += count >= SURE * values[value]
            told = sorted(f for f, n in facts.items() if n >= SURE * (times - usual_times) and matched[f] > 1)
            if told and times - usual_times >= FEWEST_CHANGES and all(how != "size" for _, how, _ in told):
                yield Leak(figure, *told[-1], times)


def _is_foreseen(course: Counter[tuple[int, Value]]) -> bool:
    """It takes the same values in the same order in every game, as the number of the round does."""
    return len({step for step, _ in course}) == len(course) <= course.total() / 2


def _hidden_piles(match: Match, walk: Walk) -> Iterator[tuple[Place, Pile]]:
    piles = {id(pile): pile for pile in map(pile_of, match.spec.cards) if pile and not pile.face_up}
    for key, pile in piles.items():
        if key in walk.places and not all(knows(player, pile[-1]) for player in match.players):
            yield walk.places[key], pile


def _facts(cards: Sequence[Card], with_totals: bool) -> Iterator[tuple[str, str, object]]:
    yield "size", "", len(cards)
    if len(cards) <= LARGEST_HAND:
        yield from (("any", "name", design_of(card).name) for card in cards)
    top = design_of(cards[-1])
    yield from (("top", column, cell) for column, cell in (*top.values.items(), ("name", top.name)))
    rows = [design_of(card).values for card in cards] if with_totals else []
    for column in top.values if rows else ():
        if numbers := [cell for row in rows if isinstance(cell := row.get(column), (int, float))]:
            for how, summary in (("total", sum), ("highest", max), ("lowest", min)):
                yield how, column, summary(numbers)
