"""Quick copies of the values that the rules keep. Unlike a walk, one may be made while a card is moving."""

from collections import deque
from enum import Enum
from typing import Any

from designkit.engine.card import Card
from designkit.engine.game import Game, Player
from designkit.engine.match import Match
from designkit.engine.observation import ENGINE_NAMES, PLAIN
from designkit.engine.pile import Pile
from designkit.engine.places import Position, Seat

DEEPEST = 4  # lists, dicts and objects
MISSING = object()

_KEPT_WHOLE = PLAIN | {Pile, Card, Player}


class ValueCopy:
    def __init__(self, match: Match) -> None:
        self._game = _attributes(match.game, DEEPEST)
        self._players = [_attributes(player, DEEPEST) for player in match.players]
        marked = match.spec.with_state
        self._cards = dict(zip(map(id, marked), map(dict.copy, map(vars, marked)), strict=True))

    def at(self, path: tuple[Any, ...], card: Card | None = None) -> Any:
        """The value at the path of a place, or at a path that starts from a card."""
        found: Any = self._game if card is None else self._cards.get(id(card))
        if card is None and isinstance(path[0], Seat):
            found, path = self._players[path[0].number - 1], path[1:]
        for step in path:
            if not isinstance(found, dict):
                return MISSING
            found = found.get(step.index if isinstance(step, Position) else step, MISSING)
        return MISSING if card is not None and isinstance(found, list | dict | set) else found


def _attributes(holder: object, depth: int) -> dict[Any, Any]:
    return {
        name: value if value.__class__ in _KEPT_WHOLE else _copied(value, depth)
        for name, value in holder.__dict__.items()
        if name[0] != "_" and name not in ENGINE_NAMES
    }


def _copied(thing: Any, depth: int) -> Any:
    """Each container becomes a dict."""
    if not depth or isinstance(thing, Pile | Card | Player | Game):
        return MISSING
    if isinstance(thing, dict):
        parts: Any = ((Seat(k.seat) if k.__class__ is Player else k, part) for k, part in thing.items())
    elif isinstance(thing, list | tuple | deque):
        parts = enumerate(thing)
    elif isinstance(thing, set | frozenset):
        return frozenset(thing)
    elif isinstance(thing, str | Enum):
        return thing
    else:
        return (
            _attributes(thing, depth - 1) if hasattr(thing, "__dict__") and not callable(thing) else MISSING
        )
    return {key: part if part.__class__ in _KEPT_WHOLE else _copied(part, depth - 1) for key, part in parts}
