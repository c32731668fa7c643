"""Each option of a decision as a list of clues: a subject (what is picked) with one fact about the table."""

from functools import cached_property
from typing import Any

from designkit.bots.columns import Columns
from designkit.bots.lexicon import Lexicon
from designkit.bots.standing import Piles
from designkit.bots.view import SMALL_PILE, Fact, View, named
from designkit.engine import Card, CardDesign, Pile, Player
from designkit.engine.card import card_state
from designkit.engine.sight import cards_in, knows

ALWAYS: Fact = ("always",)
MOST_PARTS = 4  # of a tuple; any further ones count as the last


class Decision:
    """A slot is a part's place in a tuple, from 1, or 0 for an option that is no tuple."""

    def __init__(
        self, lexicon: Lexicon, player: Player, question: str, options: list[Any], about: Any
    ) -> None:
        self.lexicon = lexicon
        self.columns = lexicon.columns
        self.view = View(player, lexicon.heeds.get(question, lexicon.heed_all)).look_around(about)
        self.question = question
        self.facts = [ALWAYS, *self.view.facts]
        self.piles = Piles(self.columns, self.view)
        # Tuples share their parts, so each part, and each pair of them, is looked at once.
        self._known: dict[tuple[int, ...], list[int]] = {}
        self._lying_on: dict[tuple[int, int], tuple[View, Piles]] = {}
        self._options = options
        self.clues = [
            self._of_tuple(o) if o.__class__ in (tuple, list) else self._of_part(o, 0) for o in options
        ]

    def _numbered(self, slot: int, what: str, which: Any, facts: list[Fact]) -> list[int]:
        return list(map(self.lexicon[self.question, slot, what, which].__getitem__, facts))

    def _of_tuple(self, option: tuple[Any, ...] | list[Any]) -> list[int]:
        known, size = self._known, len(option)
        if (size,) not in known:
            known[size,] = self._numbered(0, "parts", size, self.facts)
        found = known[size,].copy()
        for place, part in enumerate(option, 1):
            slot = min(place, MOST_PARTS)
            if (key := (slot, id(part))) not in known:
                known[key] = self._of_part(part, slot)
            found += known[key]
            found += self._numbered(slot, *self._subject(part), [("word", "parts", size)])
            for other_slot, other in enumerate(option[:2], 1):
                # Two cards are compared once, from the later one.
                if other_slot < place or (other_slot > place and not isinstance(other, Card)):
                    if (pair := (*key, other_slot, id(other))) not in known:
                        known[pair] = self._of_pair(part, slot, other, other_slot)
                    found += known[pair]
        return found

    def _subject(self, part: Any) -> tuple[str, Any]:
        if isinstance(part, Card):
            return ("card", part._design.index) if knows(self.view.me, part) else ("hidden card", None)
        if isinstance(part, Pile):
            return "pile", self.view.name_of(part)
        if isinstance(part, Player):
            return "player", part is self.view.me
        if isinstance(part, str | int | float | None):
            return "value", part
        return "value", str(getattr(part, "__name__", None) or getattr(part, "name", type(part).__name__))

    def _of_part(self, part: Any, slot: int) -> list[int]:
        if part.__class__ is Card and knows(self.view.me, part):
            return self._of_card(part._design, part, slot)
        if isinstance(part, tuple) or part.__class__ is list:
            return [clue for inner in part for clue in self._of_part(inner, slot)]
        what, which = self._subject(part)
        facts, card_clues = self.facts, []
        if what == "pile":
            facts = [*facts, ("number", "its size", min(len(part), SMALL_PILE))]
            if part and knows(self.view.me, part[-1]):
                card_clues = self._of_card(part[-1]._design, part[-1], slot)
        elif what == "player":
            facts = self._about_player(part)
        elif what == "value":
            facts = facts + self._looked_up([which])
            if which in self.columns.by_name:
                card_clues = self._of_card(self.columns.by_name[which], None, slot)
            facts += self._contents
        return self._numbered(slot, what, which, facts) + card_clues

    def _of_card(self, kind: CardDesign, card: Card | None, slot: int) -> list[int]:
        fine, facts = self.piles.standing(kind, card)
        facts += self.facts if slot < 3 else [ALWAYS]
        if self.view.lookups:
            facts += self._looked_up([card, kind.name, *map(kind.values.get, self.columns.categories)])
        if card is not None:
            if card._state.pile is not self.view.me.hand:
                facts.append(("word", "it lies in", self.view.name_of(card._state.pile)))
            if card.__dict__ is not card._printed:
                own = View(self.view.me, self.lexicon.heed_all)
                for name, state in card_state(card).items():
                    own.add(named("its ", name), state)
                facts += own.facts
        own_row = self.lexicon[self.question, slot, "card", kind.index]
        any_row = self.lexicon[self.question, slot, "any card", None]
        return [*map(own_row.__getitem__, facts), *map(any_row.__getitem__, fine)]

    def _of_pair(self, part: Any, slot: int, other: Any, other_slot: int) -> list[int]:
        """One part of a tuple beside another, and beside the cards that lie on that one."""
        what, which = self._subject(part)
        name = f"part {other_slot}"
        if not isinstance(other, Card | Pile | Player):
            value = self._subject(other)[1]
            return self._numbered(
                slot, what, which, [("number" if type(value) is int else "word", name, value)]
            )
        if (key := (other_slot, id(other))) not in self._lying_on:
            view = View(self.view.me, self.lexicon.heed_all)
            if isinstance(other, Player):
                view.look_at(other, name + " ")
            else:
                view.add(named(name, ""), other)
            self._lying_on[key] = view, Piles(self.columns, view)
        view, piles = self._lying_on[key]
        facts: list[Fact] = [("word", name, self._subject(other)[1])] if not isinstance(other, Card) else []
        fine: list[Fact] = []
        if what == "card":
            fine, coarse = piles.standing(part._design, part)
            facts += coarse
        else:
            facts += [("holds", f"{n.text} top", c[-1]._design.index) for n, c in view.piles.items() if c]
        return self._numbered(slot, what, which, facts) + self._numbered(slot, "any card", None, fine)

    def _about_player(self, player: Player) -> list[Fact]:
        view, me = self.view, self.view.me
        theirs = View(me, self.lexicon.heed_all)
        theirs.look_at(player, "its ")
        relation = view.relation(player)
        facts = [ALWAYS, ("word", "it is", relation), *theirs.facts, *self._looked_up([player])]
        facts += [("word", "it is", fact[1]) for fact in view.facts if fact[2] == relation]
        facts.append(("word", "ally", me.side is not None and player.side == me.side))
        return facts + _contents(theirs, self.columns)

    def _looked_up(self, keys: list[Any]) -> list[Fact]:
        return [
            ("number", f"its {name}", round(table[key], 1))
            for name, table in self.view.lookups
            for key in keys
            if key is not None and isinstance(table.get(key), int | float)
        ]

    @cached_property
    def _contents(self) -> list[Fact]:
        """Where some options are cards, their standings say as much, at less cost."""
        by_name = self.columns.by_name
        if any(o in by_name if isinstance(o, str) else any(cards_in(o)) for o in self._options):
            return []
        return _contents(self.view, self.columns)


def _contents(view: View, columns: Columns) -> list[Fact]:
    """What the piles hold, for options that are no cards and so cannot be compared with them."""
    facts: list[Fact] = []
    for pile, cards in view.piles.items():
        name = pile.text
        if "contents" not in view.heed[pile]:
            continue
        if cards:
            facts.append(("holds", name + " top", cards[-1]._design.index))
        if 1 < len(cards) <= SMALL_PILE and name.startswith(("my ", "its ", "about")):
            facts += [("holds", name, card._design.index) for card in cards]
        if 0 < len(cards) <= SMALL_PILE and not pile.theirs:
            for rank in columns.ranks:
                facts.append(("number", f"{name} total {rank}", round(total(cards, rank), 1)))
    return facts


def total(cards: list[Card], column: str) -> float:
    return float(sum([card.__dict__[column] or 0 for card in cards]))
