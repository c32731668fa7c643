"""What one seat may see of a game, found by walking the attributes that the rules keep."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache, partial
from itertools import islice
from numbers import Number
from random import Random
from types import ModuleType
from typing import Any

from designkit.engine.card import Card, design_index, pile_of
from designkit.engine.game import Game, Player
from designkit.engine.match import Match
from designkit.engine.pile import EVERYONE, Pile, has_secret_order
from designkit.engine.places import ROOT, OnCard, Place, Record, Seat, SeenCard, SeenPile, Value
from designkit.engine.secrets import Secrets

ENGINE_NAMES = frozenset({"players", "next_player", "options", "random", "seat"})
DEEPEST = 8
SEQUENCES = (list, tuple, deque)
PLAIN: frozenset[Any] = frozenset({type(None), bool, int, float, str})


@dataclass(slots=True)
class Observation:
    seat: int | None  # None sees every card
    turn: int
    piles: dict[Place, SeenPile]  # each once, players' first; a second name for one is among the values
    values: dict[Place, Value]  # lists, dicts and objects are taken apart, so no tuples and no records
    options: list[Value]
    about: Value
    unread: list[Place]  # what the rules keep there is of no kind that can be shown


def observe(match: Match, seat: int | None, options: Sequence[Any] = (), about: Any = None) -> Observation:
    """The table as a seat sees it, with the options and the `about` of a question to that seat, if any.

    It leaves out attributes whose names start with `_`, rivals' secrets, and hidden cards' faces and state.
    """
    walk = Walk(match, seat)
    shown = [
        walk._card(each) if each.__class__ is Card else each if each.__class__ in PLAIN else walk.show(each)
        for each in options
    ]
    about = None if about is None else walk.show(about)
    return Observation(seat, match.turns, walk.piles, walk.values, shown, about, walk.unread)


def places_by_id(match: Match, seat: int | None = None) -> dict[int, Place]:
    """Where each pile, loose card and object of the rules is kept, by its `id`."""
    return Walk(match, seat).places


def knows(player: Player, card: Card) -> bool:
    """For a card that is offered or kept in an attribute: one that lies in no pile is in the open."""
    state = card._state
    return state.pile is None or bool((state.seen_by | state.pile._visible_to) & player._bit)


@cache
def _seat(number: int) -> tuple[Seat, Place]:
    return Seat(number), ROOT[Seat(number)]


def is_public(name: str) -> bool:
    return name[0] != "_" and name not in ENGINE_NAMES


@cache
def _public(place: Place, names: tuple[str, ...]) -> list[tuple[str, Place]]:
    return [(name, place[name]) for name in names if is_public(name)]


@lru_cache(maxsize=1024)
def _unseen_pile(size: int, owner: int | None) -> SeenPile:
    return SeenPile([None] * size, False, owner)


def _fields(thing: Any) -> dict[str, Any] | None:
    """The public attributes of one of the designer's objects; None for a thing that has no attributes."""
    slots = [name for kind in type(thing).__mro__ for name in getattr(kind, "__slots__", ())]
    if not slots and not hasattr(thing, "__dict__"):
        return None
    found = {name: getattr(thing, name, None) for name in slots} | getattr(thing, "__dict__", {})
    return {name: value for name, value in found.items() if name[0] != "_"}


class Walk:
    __slots__ = ("bit", "hold_state", "holders", "match", "named", "piles", "places", "unread", "values")

    def __init__(self, match: Match, seat: int | None, holders: dict[Place, Card] | None = None) -> None:
        """`holders` is filled with the cards that the rules keep something on."""
        self.match, self.holders = match, holders
        self.bit = 0 if seat is None else 1 << (seat - 1)
        self.piles: dict[Place, SeenPile] = {}
        self.values: dict[Place, Value] = {}
        self.places: dict[int, Place] = {}
        self.unread: list[Place] = []
        marked = match.spec.with_state
        self.hold_state = {*map(id, map(pile_of, marked))} if marked else ()  # ids of piles
        self.named: list[tuple[Place, Card]] = []  # shown last, when every pile has its place
        self._attributes()
        for place, card in self.named:
            shown = self._card(card)
            self.values[place] = SeenCard(None) if shown.design is None else shown

    def _attributes(self) -> None:
        values, piles, places, bit = self.values, self.piles, self.places, self.bit
        seats = [(_seat(player.seat)[1], player) for player in self.match.players]
        for root, holder in (*seats, (ROOT, self.match.game)):
            attributes = holder.__dict__
            for name, place in _public(root, tuple(attributes)):
                value = attributes[name]
                kind = value.__class__
                if kind is Pile:
                    # Most piles look as they last did, and a call would cost more than the rest.
                    last, key = value._last_seen, id(value)
                    if last and value._visible_to & bit and last[0] == value and key not in places:
                        places[key], piles[place] = place, last[1]
                        if key in self.hold_state:
                            self._states_in(place, value)
                    else:
                        self._pile(place, value)
                elif kind in PLAIN:
                    values[place] = value
                else:
                    self._add(place, value)

    def _add(self, place: Place, value: Any) -> None:
        if value.__class__ is dict or value.__class__ is list:
            self._add_parts(place, value)
        elif isinstance(value, Card):
            self.values[place] = None
            self.named.append((place, value))
            if value._state.pile is None and self.places.setdefault(id(value), place) is place:
                self._card_state(place, value, None)
        elif isinstance(value, Pile):
            self._pile(place, value)
        elif isinstance(value, (Player, Enum, str, Number)) or value is None:
            self.values[place] = self.show(value)
        else:
            self._add_parts(place, value)

    def _add_parts(self, place: Place, value: Any) -> None:
        if len(place.path) < DEEPEST:
            for part, inner in self._parts(place, value):
                if inner.__class__ in PLAIN:
                    self.values[part] = inner
                elif inner.__class__ is Pile:
                    self._pile(part, inner)
                else:
                    self._add(part, inner)

    def _parts(self, place: Place, value: Any) -> Iterable[tuple[Place, Any]]:
        if value.__class__ is dict:
            known = [*map(place.parts.get, value)]
            if all(known):  # each key is a word or a number that has been met before
                return zip(known, value.values(), strict=True)  # type: ignore[arg-type]
        if isinstance(value, SEQUENCES):
            return zip(place.first(len(value)), value, strict=False)
        if isinstance(value, dict | Mapping):
            return [
                (place[key if key.__class__ in PLAIN else self._key(key)], part)
                for key, part in value.items()
                if key.__class__ is not Card or self._knows(key)
            ]
        if isinstance(value, set | frozenset):
            return self._parts(place, sorted(value, key=lambda part: repr(self._key(part))))
        if isinstance(value, Game | Random | ModuleType | type | range):
            return ()
        if value.__class__ is Secrets and self.bit not in (0, value._bit):
            return ()
        if callable(value):
            self.values[place] = _function_name(value)
        elif hasattr(value, "tolist"):  # an array
            self._add(place, value.tolist())
        elif (first := self.places.setdefault(id(value), place)) is not place:
            self.values[place] = first
        elif (fields := _fields(value)) is None:
            self.unread.append(place)
        else:
            return [(place[name], part) for name, part in fields.items()]
        return ()

    def _key(self, key: Any) -> Any:
        if not isinstance(key, Card):
            shown = self.show(key)
            return shown.place or shown if isinstance(shown, Record) else shown
        if not self._knows(key):
            return OnCard(None)
        pile = key._state.pile
        return OnCard(key._index, None if pile is None else self._in_order(pile).index(key))

    def _pile(self, place: Place, pile: Pile) -> None:
        first = self.places.setdefault(id(pile), place)
        if first is not place:
            self.values[place] = first
            return
        bit, visible_to = self.bit, pile._visible_to
        owner = None if pile._owner is None else pile._owner.seat
        if visible_to & bit or not bit:
            if (last := pile._last_seen) is None or last[0] != pile:
                pile._last_seen = last = (
                    [*pile],
                    SeenPile([*map(design_index, pile)], visible_to == EVERYONE, owner),
                )
            self.piles[place] = last[1]
        else:
            unordered = self._unordered(pile) if pile and not visible_to else ()
            if pile._remembered:
                cards = [card._index if card._state.seen_by & bit else None for card in self._in_order(pile)]
                self.piles[place] = SeenPile(cards, False, owner, unordered)
            elif unordered:
                self.piles[place] = SeenPile([None] * len(pile), False, owner, unordered)
            else:
                self.piles[place] = _unseen_pile(len(pile), owner)
        if id(pile) in self.hold_state:
            self._states_in(place, pile)

    def _in_order(self, pile: Pile) -> list[Card]:
        """A pile as the seat sees it: in a rival's hand, the unknown cards and then the known, by design."""
        bit = self.bit
        if pile._visible_to & bit or not bit or not has_secret_order(pile):
            return pile
        cards = sorted(pile, key=lambda card: card._index if card._state.seen_by & bit else -1)
        if pile._sorted:  # else a blind pick of the first card would always get the lowest
            unknown = [card for card in cards if not card._state.seen_by & bit]
            Random(f"{self.match.seed} {self.match.turns}").shuffle(unknown)
            cards[: len(unknown)] = unknown
        return cards

    def _states_in(self, place: Place, pile: Pile) -> None:
        in_view = not self.bit or pile._visible_to & self.bit or pile._remembered
        if in_view or self.holders is not None or self.match.spec.piles_on_cards:
            for position, card in enumerate(self._in_order(pile)):
                if card.__dict__ is not card._printed:
                    self._card_state(place, card, position)

    def _card_state(self, place: Place, card: Card, position: int | None) -> None:
        attributes = card.__dict__
        state = [
            *islice(reversed(attributes.items()), len(attributes) - len(card._printed))
        ]  # after the columns
        if self.holders is None:
            for name, value in state:
                if value is not None and (value.__class__ is not list or value) and name[0] != "_":
                    break
            else:
                return  # many rules give every card an empty list or None at the start
        known = self._knows(card)
        on = place.on_card(card._index if known else None, position)
        if self.holders is not None:
            self.holders[on] = card
        for name, value in reversed(state):
            # State would give a hidden card away, but cards that lie on it are there for all to see.
            if name[0] != "_" and (known or (isinstance(value, Pile) and value)):
                self._state_of(on, name, value)

    def _state_of(self, card: Place, name: str, value: Any) -> None:
        if value.__class__ in PLAIN:
            self.values[card.parts.get(name) or card[name]] = value
        elif len(card.path) <= DEEPEST:
            self._add(card[name], value)

    def _unordered(self, pile: Pile) -> tuple[int, ...]:
        """The unknown cards of a pile, if they are all that the seat has yet to see of a shuffle it knew."""
        bit, shuffle_id = self.bit, pile[0]._state.shuffle_id or pile[-1]._state.shuffle_id
        if not shuffle_id or not (shuffle := self.match.shuffles[shuffle_id - 1]).known & bit:
            return ()
        for draw in shuffle.draws[:-7:-1]:  # a card that a rival has just drawn settles it at once
            state = draw[0]._state
            lying = state.pile
            if (
                state.shuffle_id == shuffle_id
                and lying is not pile
                and lying is not None
                and not (state.seen_by | lying._visible_to) & bit
            ):
                return ()
        designs = []
        for card in shuffle.cards:
            state = card._state
            lying = state.pile
            if (
                state.shuffle_id == shuffle_id
                and not (state.seen_by | (0 if lying is None else lying._visible_to)) & bit
            ):
                if lying is not pile or state.shuffle is None:
                    return ()
                designs.append(card._index)
        unknown = sum([not card._state.seen_by & bit for card in pile])
        return tuple(sorted(designs)) if len(designs) == unknown else ()

    def _knows(self, card: Card) -> bool:
        state = card._state
        return state.pile is None or not self.bit or bool((state.seen_by | state.pile._visible_to) & self.bit)

    def _card(self, card: Card) -> SeenCard:
        state, bit = card._state, self.bit
        pile = state.pile
        if pile is None:
            return SeenCard(card._index)
        design = card._index if not bit or (state.seen_by | pile._visible_to) & bit else None
        place = self.places.get(id(pile))
        return (
            SeenCard(design) if place is None else SeenCard(design, place, self._in_order(pile).index(card))
        )

    def show(self, thing: Any, depth: int = 0) -> Value:
        """An option, or a part of one, as plain data."""
        if isinstance(thing, Card):
            return self._card(thing)
        if thing.__class__ in PLAIN:
            return thing  # type: ignore[no-any-return]
        if isinstance(thing, Player):
            return _seat(thing.seat)[0]
        if isinstance(thing, Pile):
            return self.places.get(id(thing)) or Record("a pile")
        if depth >= DEEPEST:
            return None
        if isinstance(thing, SEQUENCES):
            return tuple([part if part.__class__ in PLAIN else self.show(part, depth + 1) for part in thing])
        if isinstance(thing, Enum):
            return thing.name
        if isinstance(thing, str):
            return str(thing)
        if isinstance(thing, Number):
            number = complex(thing).real  # type: ignore[call-overload]
            return int(number) if number.is_integer() else float(number)
        if isinstance(thing, set | frozenset):
            return tuple(sorted((self.show(part, depth + 1) for part in thing), key=repr))
        return self._record(thing, depth + 1)

    def _record(self, thing: Any, depth: int) -> Record:
        place = self.places.get(id(thing))
        fields: Mapping[Any, Any]
        if isinstance(thing, Mapping):
            name, fields = "", thing
        elif isinstance(thing, partial):
            name, fields = _function_name(thing), {**dict(enumerate(thing.args)), **thing.keywords}
        elif hasattr(thing, "__qualname__"):
            name, fields = _function_name(thing), {}
        else:
            name = type(thing).__name__
            # An object that the rules keep may lead to every other, so only its own plain fields are shown.
            fields = {} if isinstance(thing, Game) or (place and depth > 2) else _fields(thing) or {}
        shown = tuple((self.show(key, depth), self.show(part, depth)) for key, part in fields.items())
        return Record(name, shown, place)


def _function_name(function: Any) -> str:
    function = getattr(function, "func", function)
    name = getattr(function, "__name__", type(function).__name__)
    return f"lambda, line {function.__code__.co_firstlineno}" if name == "<lambda>" else str(name)
