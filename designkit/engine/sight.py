"""The cards that a question shows to the player who is asked."""

from collections.abc import Iterator, Sequence
from typing import Any

from designkit.engine.card import Card
from designkit.engine.game import Player
from designkit.engine.pile import Pile

_NO_CARD = frozenset({str, int, type(None)})


def cards_in(thing: Any) -> Iterator[Card]:
    """The cards that an option names."""
    if isinstance(thing, Card):
        yield thing
    elif isinstance(thing, tuple | list) and not isinstance(thing, Pile):
        for part in thing:
            yield from cards_in(part)


def notice(player: Player, options: Sequence[Any], about: Any) -> None:
    """Cards in no pile are held up to the player who is asked about them, who then remembers them."""
    for option in options if about is None else (*options, about):
        if option.__class__ is Card:
            if option._state.pile is None:
                option._state.seen_by |= player._bit
        elif (
            option.__class__ not in _NO_CARD
            and isinstance(option, (tuple, list))
            and not isinstance(option, Pile)
        ):
            notice(player, option, None)
