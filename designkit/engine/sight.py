"""What lies on the table, found by walking the rules' own attributes, and what a player may know of it."""

from collections import deque
from collections.abc import Iterator
from enum import Enum
from typing import Any

from designkit.engine.card import Card, card_state
from designkit.engine.game import Game, Player
from designkit.engine.match import Match
from designkit.engine.pile import Pile

ENGINE_NAMES = frozenset({"players", "next_player", "options", "random", "seat"})
DEEPEST = 6

Path = tuple[Any, ...]  # players, attribute names, keys, places and cards


def knows(player: Player, card: Card) -> bool:
    """For a card that is offered or kept in an attribute: one that lies in no pile is in the open."""
    state = card._state
    return state.pile is None or bool((state.seen_by | state.pile._visible_to) & player._bit)


def cards_in(thing: Any) -> Iterator[Card]:
    """The cards that an option names."""
    if isinstance(thing, Card):
        yield thing
    elif isinstance(thing, tuple | list) and not isinstance(thing, Pile):
        for part in thing:
            yield from cards_in(part)


def notice(player: Player, options: list[Any], about: Any) -> None:
    """Cards in no pile are held up to the player who is asked about them, who then remembers them."""
    for option in options if about is None else (*options, about):
        for card in (option,) if option.__class__ is Card else cards_in(option):
            if card._state.pile is None:
                card._state.seen_by |= player._bit


def things(match: Match) -> Iterator[tuple[Path, Any]]:
    """Every pile, card, player, number and word that the rules keep on a player or on the game."""
    for start, holder in [*(((player,), player) for player in match.players), ((), match.game)]:
        for name, value in vars(holder).items():
            if name[0] != "_" and name not in ENGINE_NAMES:
                yield from _walk((*start, name), value)


def _walk(path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
    if len(path) > DEEPEST:
        return
    if value is None or isinstance(value, int | float | str | Player):
        yield path, value
    elif isinstance(value, Pile | Card):
        yield path, value
        for card in value if isinstance(value, Pile) else [value]:
            for name, state in card_state(card).items():
                yield from _walk((*path, card, name), state)
    elif isinstance(value, Enum):
        yield path, value.name
    else:
        for key, part in parts(value):
            yield from _walk((*path, key), part)


def parts(value: Any) -> list[tuple[Any, Any]]:
    """What a list, a dict or one of the designer's own objects holds, by key, name or place from 1."""
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, list | tuple | deque):
        return list(enumerate(value, 1))
    if isinstance(value, set | frozenset):
        return list(enumerate(sorted(value, key=repr), 1))
    if isinstance(value, Game) or callable(value):
        return []
    return [(name, part) for name, part in getattr(value, "__dict__", {}).items() if name[0] != "_"]


def holders(match: Match) -> dict[int, Player]:
    """Whose each pile and loose card is, by its id: kept on a player, or under that player in a dict."""
    found = {}
    for path, thing in things(match):
        if isinstance(thing, Pile | Card):
            player = next((step for step in path if isinstance(step, Player)), None)
            if player := getattr(thing, "_owner", None) or player:
                found[id(thing)] = player
    return found
