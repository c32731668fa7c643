"""Saving a game between two turns, when all its state is on the game, its players and its cards."""

from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum
from functools import partial
from random import Random
from types import FunctionType, MethodType, ModuleType
from typing import Any

from designkit.engine.card import Card, CardDesign, CardState, card_state
from designkit.engine.match import GameSpec, Match
from designkit.engine.observation import DEEPEST, PLAIN
from designkit.engine.pile import Pile, Shuffle
from designkit.engine.secrets import Secrets

_CONSTANT = (type, ModuleType, Enum, Card, CardDesign, GameSpec, Match, Shuffle, range)
_ENGINE_NAMES = frozenset({"_match", "_chooser", "_bit"})


class Snapshot:
    """Restores the very objects that it saved, so references between them stay as they are."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.complete = True  # False if the rules keep an iterator, which cannot be put back
        self._lists: list[tuple[list[Any], list[Any]]] = []
        self._dicts: list[tuple[Any, Any]] = []  # and sets
        self._piles: list[tuple[Pile, tuple[Any, ...]]] = []
        self._others: list[Callable[[], object]] = []
        self._met: set[int] = set()
        self._cards = [(card, card.__dict__, card._index) for card in match.spec.cards]
        self._states = [(card._state, _saved(card._state)) for card in match.spec.cards]
        self._known = [(shuffle, shuffle.known, len(shuffle.draws)) for shuffle in match.shuffles]
        self._with_state = match.spec.with_state.copy()
        self._dicts += [(card.__dict__, card.__dict__.copy()) for card in self._with_state]
        self._dicts += [(each, each.copy()) for each in (vars(match), match.tracked, match.together)]
        self._lists += [(each, each.copy()) for each in (match.answers, match.option_counts, match.shuffles)]
        self._met.add(id(match.game.random))  # the caller sets it, since it seldom wants the saved one
        self.random = match.game.random.getstate()
        self._save_all([match.game, match.players, match.first_deck, match.box])
        self._save_all([value for card in self._with_state for value in card_state(card).values()])

    def _save_all(self, things: Any) -> None:
        for thing in things:
            if (
                thing.__class__ not in PLAIN
                and not isinstance(thing, _CONSTANT)
                and id(thing) not in self._met
            ):
                self._met.add(id(thing))
                self._save(thing)

    def _save(self, thing: Any) -> None:
        if isinstance(thing, Pile):
            self._lists.append((thing, list(thing)))
            marks = thing._owner, thing._visible_to, thing._last_top, thing._remembered, thing._sorted
            self._piles.append((thing, marks))
        elif isinstance(thing, list):
            self._lists.append((thing, list(thing)))
            self._save_all(thing)
        elif isinstance(thing, dict):
            self._dicts.append((thing, thing.copy()))
            self._save_all([*thing, *thing.values()])
        elif isinstance(thing, set):
            self._dicts.append((thing, thing.copy()))
            self._save_all(thing)
        elif isinstance(thing, tuple | frozenset):
            self._save_all(thing)
        elif isinstance(thing, deque | bytearray):
            self._others += thing.clear, partial(thing.extend, list(thing))
            self._save_all(thing)
        elif isinstance(thing, MethodType):
            return self._save_all([thing.__self__])
        elif isinstance(thing, partial):
            return self._save_all([thing.func, thing.args, thing.keywords])
        elif isinstance(thing, FunctionType):
            self.complete &= not thing.__closure__
        elif isinstance(thing, Iterator | Random):
            self.complete = False
        elif hasattr(thing, "__array__") and getattr(thing, "shape", None):
            self._others.append(partial(thing.__setitem__, ..., thing.copy()))
        else:
            for name in _slots(thing):
                self._others.append(partial(object.__setattr__, thing, name, getattr(thing, name)))
                self._save_all([getattr(thing, name)])
        if (attributes := getattr(thing, "__dict__", None)) is not None:
            self._dicts.append((attributes, attributes.copy()))
            self._save_all([value for name, value in attributes.items() if name not in _ENGINE_NAMES])

    def restore(self) -> None:
        """All but the state of `game.random`, which is in `self.random`."""
        for items, saved in self._lists:
            list.__setitem__(items, slice(None), saved)
        for entries, saved in self._dicts:
            if entries or saved:
                entries.clear()
                entries.update(saved)
        for pile, marks in self._piles:
            pile._owner, pile._visible_to, pile._last_top, pile._remembered, pile._sorted = marks
            pile._last_seen = None
        for restore in self._others:
            restore()
        for card, face, index in self._cards:
            if card.__dict__ is not face:
                set_face(card, face, index)
        for s, state in self._states:
            s.pile, s.seen_by, s.shuffle_id, s.shuffle, s.draw, s.picked_from, s.candidates = state
        for shuffle, known, draws in self._known:
            shuffle.known = known
            del shuffle.draws[draws:]
        self.match.spec.with_state = self._with_state.copy()


def _saved(s: CardState) -> tuple[Any, ...]:
    return s.pile, s.seen_by, s.shuffle_id, s.shuffle, s.draw, s.picked_from, s.candidates


def _slots(thing: Any) -> list[str]:
    names = [name for kind in type(thing).__mro__ for name in getattr(kind, "__slots__", ())]
    return [name for name in names if name[:2] != "__" and hasattr(thing, name)]


def set_face(card: Card, face: dict[str, Any], index: int) -> None:
    object.__setattr__(card, "__dict__", face)
    object.__setattr__(card, "_index", index)


def hidden_values(match: Match) -> dict[tuple[Any, ...], Any]:
    """All that the rules keep in `player.secret` or under a name that starts with `_`, by its path."""
    found: dict[tuple[Any, ...], Any] = {}
    met = {id(match.game), id(match.game.random), *map(id, match.players)}

    def walk(path: tuple[Any, ...], parts: Any, hidden: bool, named: bool) -> None:
        for key, part in parts:
            within = hidden or (named and key[0] == "_") or part.__class__ is Secrets
            if named and key in _ENGINE_NAMES:
                continue
            if part.__class__ in PLAIN or isinstance(part, Pile | Card | Enum) or id(part) in met:
                if within:
                    found[*path, repr(key)] = (
                        part if part.__class__ in PLAIN else repr(part).partition(" at 0x")[0]
                    )
            elif len(path) < DEEPEST and not isinstance(part, _CONSTANT):
                inner, is_object = _parts(part)
                walk((*path, repr(key)), inner, within, is_object)

    walk((), vars(match.game).items(), False, True)
    for player in match.players:
        walk((player.seat,), vars(player).items(), False, True)
    for card in match.spec.with_state:
        walk(("card", card._state.number), card_state(card).items(), False, True)
    return found


def _parts(thing: Any) -> tuple[Any, bool]:
    """Its keys and values, and whether those are attributes."""
    if isinstance(thing, dict):
        return thing.items(), False
    if isinstance(thing, set | frozenset):
        return ((part, True) for part in thing), False
    if isinstance(thing, list | tuple | deque):
        return enumerate(thing), False
    if hasattr(thing, "tolist"):
        return [(0, thing.tolist())], False
    return [*getattr(thing, "__dict__", {}).items(), *((n, getattr(thing, n)) for n in _slots(thing))], True
