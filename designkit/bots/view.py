"""The table as one player sees it. This is all that a built-in bot may look at."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Any

from designkit.engine import Card, Pile, Player
from designkit.engine.card import card_state, has_state
from designkit.engine.sight import DEEPEST, ENGINE_NAMES, knows, parts

MOST_NAMED = 6  # a list or dict with more parts than this is pooled under one name
MOST_PARTS = 12
SMALL_PILE = 12
THEIR = "their "
HEEDED = "\x1f"  # parts the names of the entries in a policy that say what to look at

Fact = tuple[Any, ...]  # its kind, the name of what it is about, and values


@dataclass(frozen=True, eq=False)
class Name:
    """What something on the table is called. Each is made once, and so costs nothing at a decision."""

    text: str
    size: str
    theirs: bool  # the rivals' things go together: their cards as one pile, their numbers as the highest
    shared: bool
    pooled: bool
    depth: int


@cache
def named(prefix: str, key: str, depth: int = 0, pooled: bool = False) -> Name:
    text = prefix + key
    return Name(
        text,
        f"{text} size",
        text.startswith(THEIR),
        not text.startswith((THEIR, "my ", "ally ")),
        pooled,
        depth,
    )


ROUND = named("", "round")


def _part(whole: Name, key: str, pooled: bool) -> Name:
    return named(whole.text, f" {key}", whole.depth + 1, pooled)


class Heed(dict[Name, frozenset[str]]):
    """The ways in which each thing on the table is looked at, for one question. By default, in all."""

    def __init__(self, categories: Iterable[str] = (), heeded: Collection[tuple[str, str]] = ()) -> None:
        self.everything = frozenset(("value", "size", "cards", "contents", "step", "any", *categories))
        self.heeded = heeded
        self._attributes: dict[tuple[str, ...], list[tuple[str, Name]]] = {}

    def __missing__(self, name: Name) -> frozenset[str]:
        ways = {way for text, way in self.heeded if text == name.text}
        if ways - {"value"}:
            ways.add("cards")
        if (name.size, "value") in self.heeded:
            ways.add("size")
        if any(text.startswith(f"{name.text} ") and text != name.size for text, _ in self.heeded):
            ways.add("parts")
        self[name] = found = frozenset(ways) if self.heeded else self.everything | {"parts"}
        return found

    def attributes(self, prefix: str, keys: Iterable[str]) -> list[tuple[str, Name]]:
        found = self._attributes.get(key := (prefix, *keys))
        if found is None:
            own = [(k, named(prefix, k)) for k in keys if k[0] != "_" and k not in ENGINE_NAMES]
            # A dict or list of the game's may hold things under other names, such as "my coins".
            wanted = [(k, name) for k, name in own if self[name] or (not prefix and self._by_player(k))]
            found = self._attributes[key] = wanted
        return found

    def _by_player(self, key: str) -> bool:
        return any(self[named(prefix, key)] for prefix in ("my ", THEIR))


class View:
    """Facts, and the cards that the player knows under the name of their pile.

    Names are relative ("my won", "their won"), so that what is learned in one seat holds in all.
    """

    def __init__(self, me: Player, heed: Heed) -> None:
        self.me = me
        self.heed = heed
        self.facts: list[Fact] = []
        self.piles: dict[Name, list[Card]] = {}
        self.lookups: list[tuple[str, dict[Any, Any]]] = []  # such as a price or a height by colour
        self._their_numbers: dict[str, float] = {}

    def look_around(self, about: Any) -> "View":
        me = self.me
        match = me._match
        if self.heed[ROUND]:
            self.facts.append(("number", "round", match.turns // len(match.players)))
        self.look_at(match.game, "")
        self.look_at(me, "my ")
        for other in match.players:
            if other is not me:
                self.look_at(other, "ally " if me.side is not None and other.side == me.side else THEIR)
        self.facts += [("number", name, most) for name, most in self._their_numbers.items()]
        if about is not None:
            self.add(named("", "about"), about)
        return self

    def look_at(self, holder: Any, prefix: str) -> None:
        attributes = holder.__dict__
        for key, name in self.heed.attributes(prefix, attributes):
            value = attributes[key]
            if value.__class__ is Pile:
                self._add_pile(name, value)
            elif value is not None:
                self.add(name, value)

    def add(self, name: Name, value: Any) -> None:
        if isinstance(value, Card):
            if knows(self.me, value):
                self._add_cards(name, [value])
        elif isinstance(value, int | float):
            self._add_number(name, name.text, value if isinstance(value, int) else round(value, 1))
        elif isinstance(value, Pile):
            self._add_pile(name, value)
        elif isinstance(value, str | Enum):
            self.facts.append(("word", name.text, str(value)))
        elif isinstance(value, Player):
            self.facts.append(("word", name.text, self.relation(value)))
        elif value is not None and name.depth < DEEPEST:
            self._add_parts(name, value)

    def name_of(self, pile: Pile | None) -> str | None:
        """The name of a pile that is offered, or that holds an offered card, whether heeded or not."""
        me = self.me
        if pile is None:
            return None
        for prefix, holder in (("", me._match.game), ("my ", me), *((THEIR, p) for p in me._match.players)):
            for key, value in holder.__dict__.items():
                if value is pile:
                    return prefix + key
                if value.__class__ in (dict, list) and key != "players" and len(value) <= MOST_PARTS:
                    for inner, part in parts(value):
                        if part is pile:
                            return f"{prefix}{key} {'of a player' if isinstance(inner, Player) else inner}"
        return "another"

    def relation(self, other: Player) -> str:
        return f"{(other.seat - self.me.seat) % len(other._match.players)} seats on"

    def _add_number(self, name: Name, text: str, number: float) -> None:
        if not name.theirs:
            self.facts.append(("number", text, number))
        elif number >= self._their_numbers.get(text, number):
            self._their_numbers[text] = number

    def _add_pile(self, name: Name, pile: Pile) -> None:
        ways = self.heed[name]
        if "size" in ways and not name.pooled:
            size = len(pile)
            self._add_number(name, name.size, size if size <= SMALL_PILE else size // 6 * 6)
        if "cards" not in ways and "parts" not in ways:
            return
        bit = self.me._bit
        if pile._visible_to & bit:
            self._add_cards(name, pile)
        elif remembered := [card for card in pile if card._state.seen_by & bit]:
            self._add_cards(name, remembered)

    def _add_cards(self, name: Name, cards: list[Card]) -> None:
        piles, ways = self.piles, self.heed[name]
        if "cards" in ways:
            piles[name] = piles[name] + cards if name in piles else cards
        if "parts" not in ways:
            return
        # Where one card of a pile has cards lying on it, most do, so the first and last stand for all.
        if cards and not name.theirs and not name.pooled and (has_state(cards[0]) or has_state(cards[-1])):
            for card in cards:
                for key, state in card_state(card).items():
                    if isinstance(state, Pile | Card):
                        self.add(_part(name, key, True), state)

    def _add_parts(self, name: Name, value: Any) -> None:
        me = self.me
        found = parts(value)
        if isinstance(value, dict) and found and isinstance(found[0][1], int | float):
            self.lookups.append((name.text, value))
        by_seat = len(found) == len(me._match.players) and not isinstance(value, tuple)
        if len(found) > MOST_PARTS and not isinstance(found[0][1], Card | Pile):
            found = found[-MOST_NAMED - 1 :]  # a history, of which only the end is news
        for key, part in found:
            if isinstance(key, Player):
                self.add(named("my " if key is me else THEIR, name.text, name.depth + 1), part)
            elif isinstance(part, Card | str) and isinstance(value, list | set):
                self.add(name, part)
            elif len(found) <= MOST_NAMED and not isinstance(key, Card):
                self.add(_part(name, str(key), name.pooled), part)
            elif not isinstance(part, int | float | str | Player):
                self.add(_part(name, "all", True), part)
            if by_seat and key == me.seat and not isinstance(part, Card | str):
                self.add(named("my ", name.text, name.depth + 1), part)
