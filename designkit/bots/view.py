"""The table as one player sees it. This is all that a built-in bot may look at."""

from collections.abc import Iterable
from enum import Enum
from functools import reduce
from operator import attrgetter, or_
from typing import Any

from designkit.engine import Card, Pile, Player
from designkit.engine.card import card_state
from designkit.engine.sight import DEEPEST, ENGINE_NAMES, knows, parts

MOST_NAMED = 6  # a list or dict with more parts than this is pooled under one name
SMALL_PILE = 12

Fact = tuple[Any, ...]  # its kind, the name of what it is about, and values

_design_bit = attrgetter("_bit")


def designs_in(cards: Iterable[Card]) -> int:
    return reduce(or_, map(_design_bit, cards), 0)


class View:
    """Facts, and the cards that the player knows under the name of their pile.

    Names are relative ("my won", "their won"), so that what is learned in one seat holds in all.
    """

    def __init__(self, me: Player) -> None:
        self.me = me
        self.facts: list[Fact] = []
        self.piles: dict[str, list[Card]] = {}
        self.pile_names: dict[int, str] = {}
        self.lookups: list[tuple[str, dict[Any, Any]]] = []  # such as a price or a height by colour
        self._their_numbers: dict[str, float] = {}

    def look_around(self, about: Any) -> "View":
        me = self.me
        match = me._match
        self.facts.append(("number", "round", match.turns // len(match.players)))
        self.look_at(match.game, "")
        self.look_at(me, "my ")
        for other in match.players:
            if other is not me:
                self.look_at(other, "ally " if me.side is not None and other.side == me.side else "their ")
        for name, most in self._their_numbers.items():
            self.facts.append(("number", name, most))
        if about is not None:
            self.add("about", about, 0)
        return self

    def look_at(self, holder: Any, prefix: str) -> None:
        for name, value in holder.__dict__.items():
            if name[0] != "_" and name not in ENGINE_NAMES:
                self.add(prefix + name, value, 0)

    def add(self, name: str, value: Any, depth: int) -> None:
        if isinstance(value, Pile):
            self._add_pile(name, value, depth)
        elif value is None:
            pass
        elif isinstance(value, int | float):
            self._add_number(name, value)
        elif isinstance(value, Card):
            if knows(self.me, value):
                self._add_cards(name, [value], depth)
        elif isinstance(value, str | Enum):
            self.facts.append(("word", name, str(value)))
        elif isinstance(value, Player):
            self.facts.append(("word", name, self.relation(value)))
        elif depth < DEEPEST:
            self._add_parts(name, value, depth + 1)

    def relation(self, other: Player) -> str:
        return f"{(other.seat - self.me.seat) % len(other._match.players)} seats on"

    def known(self, pile: Pile) -> list[Card]:
        bit = self.me._bit
        return pile if pile._sight & bit else [card for card in pile if card._trail.seen & bit]

    def _add_number(self, name: str, number: float) -> None:
        if name.startswith("their "):
            self._their_numbers[name] = max(number, self._their_numbers.get(name, number))
        else:
            self.facts.append(("number", name, number if isinstance(number, int) else round(number, 1)))

    def _add_pile(self, name: str, pile: Pile, depth: int) -> None:
        self.pile_names[id(pile)] = name
        if not depth or name[-1] != "*":
            size = len(pile)
            self._add_number(name + " size", size if size <= SMALL_PILE else size // 6 * 6)
        known = self.known(pile)
        if known or pile._sight & self.me._bit:
            self._add_cards(name, known, depth)

    def _add_cards(self, name: str, cards: list[Card], depth: int) -> None:
        piles = self.piles
        piles[name] = piles[name] + cards if name in piles else cards
        if len(cards) <= SMALL_PILE and depth < 2 and not name.startswith("their "):
            for card in cards:
                if card.__dict__ is not card._printed:
                    for key, state in card_state(card).items():
                        if isinstance(state, Pile | Card):
                            self.add(f"{name} {key}*", state, depth + 1)

    def _add_parts(self, name: str, value: Any, depth: int) -> None:
        me = self.me
        found = parts(value)
        if isinstance(value, dict) and found and isinstance(found[0][1], int | float):
            self.lookups.append((name, value))
        elif isinstance(value, list | set) and found and isinstance(found[0][1], str):
            return  # a list of words is a fixed vocabulary far more often than it is state
        by_seat = len(found) == len(me._match.players) and not isinstance(value, tuple)
        for key, part in found:
            if isinstance(key, Player):
                self.add(("my " if key is me else "their ") + name, part, depth)
                continue
            if isinstance(part, Card) and not isinstance(value, tuple | dict):
                self.add(name, part, depth)
            elif len(found) <= MOST_NAMED and not isinstance(key, Card):
                self.add(f"{name} {key}", part, depth)
            elif not isinstance(part, int | float | str | Player):
                self.add(name + "*", part, depth)
            if by_seat and key == me.seat and not isinstance(part, Card):
                self.add("my " + name, part, depth)
