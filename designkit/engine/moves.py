"""The moves of cards between piles, as one seat sees them."""

from typing import NamedTuple

from designkit.engine.card import Card, CardMove
from designkit.engine.match import Match
from designkit.engine.pile import Pile


class SeenMove(NamedTuple):
    card: Card
    seen: bool  # whether the seat saw its face
    source: Pile | None  # None is no pile
    target: Pile | None
    seen_by: int  # every seat that saw its face, as bits


class MoveLog:
    """Make it before the game starts. Seat None sees every card."""

    def __init__(self, match: Match, seat: int | None) -> None:
        self._bit = None if seat is None else 1 << (seat - 1)
        self._entered: list[CardMove] = []
        self._piles: dict[Card, Pile | None] = dict.fromkeys(match.spec.cards, match.first_deck)
        self._piles.update(dict.fromkeys(match.box, match.box))
        for card in match.spec.cards:
            card._state.move_log = self._entered

    def take(self) -> list[SeenMove]:
        """The moves since the last call. Those of cards that now lie in no pile come last."""
        moved: list[tuple[Card, Pile | None, int]] = [*self._entered]
        self._entered.clear()
        last = self._piles | {card: pile for card, pile, _ in moved}
        moved += [(c, None, c._state.seen_by) for c in last if c._state.pile is None and last[c] is not None]
        moves = []
        for card, pile, seen_by in moved:
            seen = self._bit is None or bool(seen_by & self._bit)
            moves.append(SeenMove(card, seen, self._piles[card], pile, seen_by))
            self._piles[card] = pile
        return moves
