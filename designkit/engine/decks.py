"""A pile for each card list."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from designkit.engine.pile import Pile

if TYPE_CHECKING:
    from designkit.engine.match import Match


class Decks:
    """`self.decks.ID`: a face-down pile of one list's cards, taken from `self.deck` on first use.

    Other components come from the box, and lie face up unless they are tiles.
    """

    __slots__ = ("__dict__", "_match")

    def __init__(self, match: Match) -> None:
        self._match = match

    def __getattr__(self, name: str) -> Pile:
        if name.startswith("_"):
            raise AttributeError(name)
        ids = {re.sub(r"\W", "_", design.list_id): design for design in self._match.spec.designs}
        if name not in ids:
            raise AttributeError(f"there is no list '{name}'; the lists are {', '.join(ids)}", name="")
        list_id, kind = ids[name].list_id, ids[name].kind
        deck = self._match.first_deck if kind == "card" else self._match.box
        cards = [card for card in deck if card._design.list_id == list_id]
        pile = self.__dict__[name] = Pile(cards, face_up=kind not in ("card", "tile"))
        for card in cards:
            list.remove(deck, card)
        return pile

    def __getitem__(self, list_id: str) -> Pile:
        pile: Pile = getattr(self, re.sub(r"\W", "_", list_id))
        return pile
