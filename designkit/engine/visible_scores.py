"""The scores of a game in play, as far as one seat can work them out."""

import inspect
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from typing import Any, NoReturn

from designkit.engine.card import Card
from designkit.engine.game import GameOver
from designkit.engine.match import Match, points
from designkit.engine.secrets import Secrets

_ENGINE_ATTRIBUTES = frozenset({"_match", "_bit", "_chooser"})


class _Peeked(BaseException):
    """Not an Exception, so that neither `getattr` with a default nor the rules swallow it."""


class _CoveredCard:
    """Stands in for a hidden card, or for a rival's secrets. It can be counted, and nothing else."""

    def _refuse(self, *_: Any) -> NoReturn:
        raise _Peeked

    __getattr__ = __getitem__ = __eq__ = __hash__ = _refuse


class _Unknown:
    """Stands for an attribute that an object lacks, and that may only have been taken away."""

    def __get__(self, holder: object, owner: type) -> NoReturn:
        raise _Peeked


def _missing_column(card: Card, name: str) -> NoReturn:
    raise AttributeError(name) if vars(card) else _Peeked


@lru_cache(maxsize=64)
def _guarded(kind: type, names: frozenset[str]) -> type:
    methods = {name for name in names if hasattr(inspect.getattr_static(kind, name, None), "__get__")}
    members: dict[str, Any] = dict.fromkeys(names - methods - {"hand"}, _Unknown())
    if kind is Card:
        members["__getattr__"] = _missing_column
    return type(kind.__name__, (kind,), {"__slots__": (), **members})


@contextmanager
def no_defaults(holders: Collection[object], names: Collection[str]) -> Iterator[None]:
    """Within, a score that looks in vain for one of these attributes is unknown, whatever its default."""
    kinds: list[type] = [type(holder) for holder in holders]
    guarded = frozenset(names)
    try:
        for holder, kind in zip(holders, kinds, strict=True):
            object.__setattr__(holder, "__class__", _guarded(kind, guarded))
        yield
    finally:
        for holder, kind in zip(holders, kinds, strict=True):
            object.__setattr__(holder, "__class__", kind)


def visible_scores(match: Match, seat: int | None) -> list[float | None]:
    """By seat; None where `score` needs a hidden card or a private attribute. Seat None sees everything."""
    scores: list[float | None] = [None] * len(match.players)
    with ExitStack() as covers:
        covers.enter_context(_unnoticed(match))
        if seat is not None:
            covers.enter_context(_cards_covered(match, 1 << (seat - 1)))
            covers.enter_context(_private_attributes_removed(match, seat))
        for index, player in enumerate(match.players):
            with suppress(Exception, GameOver, _Peeked):  # some rules can only be scored at the end
                scores[index] = points(match.game.score(player))
    return scores


@contextmanager
def _unnoticed(match: Match) -> Iterator[None]:
    """A `score` that says something or rolls a die leaves no trace."""
    logs, generator = match.logs.copy(), match.game.random
    state = generator.getstate()
    match.logs.clear()
    try:
        yield
    finally:
        match.logs.extend(logs)
        generator.setstate(state)


@contextmanager
def _cards_covered(match: Match, bit: int) -> Iterator[None]:
    hidden: dict[int, tuple[Card, dict[str, Any]]] = {}
    piles = {}
    for card in match.spec.cards:
        pile = card._state.pile
        if pile is not None and not (card._state.seen_by | pile._visible_to) & bit:
            hidden[id(card)] = card, card.__dict__
            piles[id(pile)] = pile
    contents = [(pile, list(pile)) for pile in piles.values()]
    cover: Any = _CoveredCard()
    try:
        for card, _ in hidden.values():  # for those that an attribute names
            object.__setattr__(card, "__dict__", {})
        for pile, cards in contents:
            list.__setitem__(pile, slice(None), [cover if id(card) in hidden else card for card in cards])
        yield
    finally:
        for card, columns in hidden.values():
            object.__setattr__(card, "__dict__", columns)
        for pile, cards in contents:
            list.__setitem__(pile, slice(None), cards)


@contextmanager
def _private_attributes_removed(match: Match, seat: int) -> Iterator[None]:
    kept = [(vars(holder), dict(vars(holder))) for holder in (match.game, *match.players)]
    try:
        for attributes, before in kept:
            for name in before:
                if name[0] == "_" and name not in _ENGINE_ATTRIBUTES:
                    del attributes[name]
        for player in match.players:
            if player.seat != seat and isinstance(player.secret, Secrets):
                player.secret = _CoveredCard()
        yield
    finally:
        for attributes, before in kept:
            attributes.clear()
            attributes.update(before)
