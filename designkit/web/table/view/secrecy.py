"""Which questions must go unnoticed, and which attributes the host may choose to show."""

from contextlib import suppress
from itertools import count
from typing import Any

from designkit.engine import Card, GameSpec, Question, ResumableGame, pile_of
from designkit.engine.discretion import ALWAYS_OPEN, attributes_of
from designkit.engine.observation import Walk
from designkit.engine.places import Place
from designkit.engine.sight import cards_in
from designkit.engine.verbs import Reactions

TRIAL_ANSWERS = 400  # of a game at random, in which the attributes are looked for
LOOK_EVERY = 7


class _Tried(BaseException):
    """The trial game has gone far enough."""


def declines(option: Any) -> bool:
    return option is None or option is False or (isinstance(option, str) and option.lower() in ("pass", "no"))


def is_telling(question: Question) -> bool:
    """Whether rules may well ask it only of a player who holds a certain card. `react` asks everybody."""
    offers = [option for option in question.options if not declines(option)]
    if isinstance(question.options, Reactions) or len(offers) == len(question.options):
        return False
    is_hidden = any(_lies_hidden(card) for card in cards_in(offers))
    return is_hidden or all(isinstance(option, str | bool) for option in offers)


def _lies_hidden(card: Card) -> bool:
    pile = pile_of(card)
    return pile is None or not pile.face_up


def kept_attributes(spec: GameSpec) -> dict[str, str]:
    """Each attribute that has a value in a game at random, and whether it is on a player, card or game."""
    game, looks = ResumableGame(spec, 0, [None] * spec.players), count()
    found: dict[str, str] = {}

    def look(*_: object) -> None:
        if (number := next(looks)) > TRIAL_ANSWERS:
            raise _Tried
        if number < 3 * LOOK_EVERY or not number % LOOK_EVERY:
            holders: dict[Place, Card] = {}
            for place, value in Walk(game.match, None, holders).values.items():
                for owner, name in () if isinstance(value, Place) else attributes_of(place, holders):
                    found.setdefault(name, "card" if owner.on else "player" if owner.path else "game")

    with suppress(Exception, SystemExit, _Tried):  # the real game reports a fault
        game.start(look, look)
    game.close()
    settled = {*ALWAYS_OPEN, "secret", *getattr(game.match.game, "_bookkeeping", ())}
    return {name: owner for name, owner in found.items() if name not in settled}
