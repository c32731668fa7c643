"""A quicker walk for the learner, which counts what a seat sees in place of describing it.

Numbers, words, cards and piles are read here, and all else is left to the walk that `observe` uses.
"""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from itertools import compress, islice
from typing import Any, Generic, NamedTuple, TypeVar

from designkit.engine.card import Card, design_index
from designkit.engine.game import Player
from designkit.engine.match import Match
from designkit.engine.observation import DEEPEST, PLAIN, Walk, is_public
from designkit.engine.pile import Pile, has_secret_order
from designkit.engine.places import Place, Position, Value

K = TypeVar("K")
V = TypeVar("V")

NUMBERS = frozenset({int, bool, float})
MOST_REMEMBERED = 20_000


class Memo(dict[K, V], Generic[K, V]):
    def __init__(self, make: Callable[[K], V]) -> None:
        self.make = make

    def __missing__(self, key: K) -> V:
        if len(self) > MOST_REMEMBERED:
            self.clear()
        value = self[key] = self.make(key)
        return value


class Counts(NamedTuple):
    """What a seat sees, or a part of that."""

    piles: list[int]  # for each, its number and how many of the cards are its own
    cards: "array[int]"  # designs; -1 for a hidden one
    facts: list[int]
    amounts: list[float]

    def add(self, more: "Counts") -> None:
        self.facts.extend(more.facts)
        self.amounts.extend(more.amounts)
        if more.piles:
            self.piles.extend(more.piles)
            self.cards.extend(more.cards)

    def add_partly_known(self, number: int, shown: list[int], unordered: Sequence[int]) -> None:
        """The cards that are known to lie somewhere in the pile go between its ends."""
        if unordered:
            shown[1:1] = unordered
            shown.append(shown[-1] if len(shown) > len(unordered) + 1 else -1)
        self.piles.extend((number, len(shown)))
        self.cards.fromlist(shown)


class Counters(NamedTuple):
    """Where the things in one place are counted."""

    fact: int  # for a number
    size: int  # the fact for a pile's size
    pile: int | None
    words: dict[Value, Counts]


class Unusual(Exception):
    """A pile with two names, or an option that is an object."""


class CounterTree:
    """A place as one seat reads it, with the places within it."""

    def __init__(self, place: Place, counters: Mapping[Place, Counters]) -> None:
        self.place = place
        self.fact, self.size, self.pile, self.words = counters[place]
        self.parts: dict[Any, CounterTree] = Memo(lambda step: CounterTree(place[step], counters))
        self.positions: list[CounterTree] = []
        self.states: dict[str, int] = Memo(lambda name: counters[place.on_card(None, None)[name]].fact)
        self.attributes: dict[tuple[str, ...], tuple[list[CounterTree], list[bool]]] = Memo(
            lambda names: ([self.parts[name] for name in names if is_public(name)], [*map(is_public, names)])
        )

    def first(self, count: int) -> list["CounterTree"]:
        if (known := len(self.positions)) < count:
            self.positions += [self.parts[Position(at)] for at in range(known, count)]
        return self.positions


class CountingWalk(Walk):
    """Writes to the table all that it can. Only the rest is in `piles` and `values`."""

    __slots__ = ("nodes", "states", "table")

    def __init__(self, match: Match, seat: int, nodes: list[CounterTree], table: Counts) -> None:
        self.nodes, self.table = nodes, table
        self.states: dict[tuple[int | None, int | None], list[Any]] = {}  # keys for the rest of cards' state
        super().__init__(match, seat)

    def _attributes(self) -> None:
        nodes: list[CounterTree] = []
        values: list[Any] = []
        for node, holder in zip(self.nodes, (*self.match.players, self.match.game)):  # noqa: B905
            attributes = holder.__dict__
            own, public = node.attributes[tuple(attributes)]
            nodes += own
            values += compress(attributes.values(), public)
        self._read(nodes, values)

    def _read(self, nodes: Iterable[CounterTree], values: Iterable[Any]) -> None:
        piles, cards, facts, amounts = self.table
        places, bit, hold_state = self.places, self.bit, self.hold_state
        for node, value in zip(nodes, values):  # noqa: B905
            kind = value.__class__
            if kind is Pile:
                if (key := id(value)) in places:
                    raise Unusual
                places[key] = node.place
                if not value:
                    continue
                facts.append(node.size)
                amounts.append(size := len(value))
                if (number := node.pile) is None:
                    pass
                elif value._visible_to & bit:
                    if (last := value._last_read) is None or last[0] != value:
                        last = value._last_read = [*value], array("i", [*map(design_index, value)])
                    piles += number, size
                    cards += last[1]
                elif value._remembered or not value._visible_to:
                    self._read_hidden(number, value)
                if key in hold_state:
                    self._read_states(node, value)
            elif kind in NUMBERS:
                facts.append(node.fact)
                amounts.append(value)
            elif value is None:
                pass
            elif kind is Card and value._state.pile is not None:
                state = value._state
                if node.pile is not None and (state.seen_by | state.pile._visible_to) & bit:
                    piles += node.pile, 1
                    cards.append(value._index)
            elif kind is str:
                self.table.add(node.words[value])
            elif kind is list and len(node.place.path) < DEEPEST:
                if value:
                    self._read(node.first(len(value)), value)
            elif kind is dict and len(node.place.path) < DEEPEST and PLAIN.issuperset(map(type, value)):
                self._read(map(node.parts.__getitem__, value), value.values())
            else:
                self._add(node.place, value)

    def _pile(self, place: Place, pile: Pile) -> None:
        if id(pile) in self.places:
            raise Unusual
        super()._pile(place, pile)

    def _read_hidden(self, number: int, pile: Pile) -> None:
        bit, unordered = self.bit, () if pile._visible_to else self._unordered(pile)
        if pile._remembered:
            shown = [card._index if card._state.seen_by & bit else -1 for card in pile]
            if has_secret_order(pile):
                shown.sort()  # as `_in_order` would, but quicker
            self.table.add_partly_known(number, shown, unordered)
        elif unordered:
            self.table.add_partly_known(number, [-1] * len(pile), unordered)

    def _read_states(self, node: CounterTree, pile: Pile) -> None:
        if not pile._visible_to & self.bit:
            return self._states_in(node.place, pile)
        facts, amounts, known = self.table.facts, self.table.amounts, node.states
        for card in pile:
            if (attributes := card.__dict__) is not card._printed:
                for name, value in islice(reversed(attributes.items()), len(attributes) - len(card._printed)):
                    if type(value) in NUMBERS:
                        facts.append(known[name])
                        amounts.append(value)
                    elif value is not None and name[0] != "_" and (value.__class__ is not list or value):
                        self._state_of(node.place.on_card(card._index, pile.index(card)), name, value)

    def key(self, option: Any) -> object:
        """All that an option's row depends on."""
        kind = option.__class__
        if kind is Card:
            state = option._state
            pile = state.pile
            is_known = pile is None or (state.seen_by | pile._visible_to) & self.bit
            key = option._index if is_known else None, self.places.get(id(pile))
            if option.__dict__ is option._printed and not self.states:
                return key
            attributes = option.__dict__ if is_known else option._printed
            own = islice(reversed(attributes.items()), len(attributes) - len(option._printed))
            others = self.states.get((key[0], self._card(option).position), ()) if self.states else ()
            return (
                *key,
                *[each for each in own if each[1].__class__ in NUMBERS and each[0][0] != "_"],
                *others,
            )
        if kind is str or option is None:
            return option
        if kind is tuple or kind is list:
            return tuple, *[part if part.__class__ is str else self.key(part) for part in option]
        if kind in NUMBERS:
            return kind, option
        if kind is Player:
            return Player, option.seat
        if kind is Pile:
            cards = self._in_order(option)
            ends = [card._index if self._knows(card) else None for card in cards[:1] + cards[-1:]]
            return Pile, self.places.get(id(option)), len(option), *ends
        if isinstance(option, Enum):
            return option.name
        raise Unusual
