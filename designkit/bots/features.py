"""Each option of a decision as a list of clues: a subject (what is picked) with one fact about the table."""

from itertools import combinations
from typing import Any

from designkit.bots.columns import FIRST_AT, PROBES, SIZE, TOP, Columns
from designkit.bots.lexicon import Lexicon
from designkit.bots.view import SMALL_PILE, Fact, Name, View, designs_in, named
from designkit.engine import Card, Kind, Pile, Player
from designkit.engine.card import card_state, has_state
from designkit.engine.sight import knows

ALWAYS: Fact = ("always",)
MOST_PILES = 10
MOST_SLOTS = 4
MOST_PAIRED = 4
BEATEN = 1 << PROBES

Layout = tuple[Name, list[Card], int]  # a pile's name, the cards known in it, and their designs


def clues(lexicon: Lexicon, player: Player, question: str, options: list[Any], about: Any) -> list[list[int]]:
    decision = _Decision(lexicon, View(player).look_around(about), question)
    return [
        decision.of_tuple(option) if option.__class__ in (tuple, list) else decision.of_part(option, 0, ())
        for option in options
    ]


class _Decision:
    def __init__(self, lexicon: Lexicon, view: View, question: str) -> None:
        self.lexicon = lexicon
        self.columns = lexicon.columns
        self.view = view
        self.question = question
        self.facts = [ALWAYS, *view.facts]
        self.piles = _layouts(view)
        self._contents: list[Fact] | None = None
        self._standings: dict[tuple[int, int], tuple[list[Fact], list[Fact]]] = {}

    def ids(self, slot: int, what: str, which: Any, facts: list[Fact]) -> list[int]:
        return list(map(self.lexicon[self.question, slot, what, which].__getitem__, facts))

    def of_tuple(self, option: tuple[Any, ...] | list[Any]) -> list[int]:
        found = self.ids(0, "parts", len(option), self.facts)
        for slot, part in enumerate(option):
            others = [(other, thing) for other, thing in enumerate(option) if other != slot]
            found += self.of_part(part, min(slot + 1, MOST_SLOTS), others)
        return found

    def of_part(self, part: Any, slot: int, others: Any) -> list[int]:
        view, me = self.view, self.view.me
        beside = self.beside(others) if others else []
        if isinstance(part, Card):
            if not knows(me, part):
                return self.ids(slot, "hidden card", None, self.facts)
            return self.of_card(part._kind, part, slot, others, beside)
        if isinstance(part, Pile):
            beside.append(("number", "its size", min(len(part), SMALL_PILE)))
            found = self.ids(slot, "pile", view.pile_names.get(id(part)), self.facts + beside)
            if part and knows(me, part[-1]):
                found += self.of_card(part[-1]._kind, part[-1], slot, others, beside)
            return found
        if isinstance(part, Player):
            theirs = View(me)
            theirs.look_at(part, "its ")
            facts = [ALWAYS, ("word", "it is", view.relation(part)), *theirs.facts, *beside]
            facts += _contents(theirs.piles, self.columns)
            facts += [("word", "it is", f[1]) for f in view.facts if f[2] == view.relation(part)]
            if me.side is not None:
                facts.append(("word", "ally", part.side == me.side))
            return self.ids(slot, "player", part is me, facts + self.looked_up([part]))
        if isinstance(part, tuple | list):
            return [clue for inner in part for clue in self.of_part(inner, slot, others)]
        if not isinstance(part, str | int | float | None):
            part = getattr(part, "__name__", None) or getattr(part, "name", type(part).__name__)
        if self._contents is None:
            self._contents = _contents(view.piles, self.columns)
        found = self.ids(slot, "value", part, self.facts + self._contents + beside + self.looked_up([part]))
        if part in self.columns.by_name:
            found += self.of_card(self.columns.by_name[part], None, slot, others, beside)
        return found

    def of_card(self, kind: Kind, card: Card | None, slot: int, others: Any, beside: list[Fact]) -> list[int]:
        key = (kind.index, id(card._trail.pile) if card else 0)
        if key not in self._standings:
            self._standings[key] = _standing(self.columns, kind, card, self.piles)
        fine, coarse = self._standings[key]
        facts = [*self.facts, *coarse, *beside]
        if others:
            close, rough = _standing(self.columns, kind, card, self.piles_in(others))
            fine = fine + close
            facts += rough
        if self.view.lookups:
            facts += self.looked_up([card, kind.name, *map(kind.values.get, self.columns.categories)])
        if card is not None:
            facts.append(("word", "it lies in", self.view.pile_names.get(key[1])))
            if has_state(card):
                own = View(self.view.me)
                for name, state in card_state(card).items():
                    own.add(named("its ", name), state)
                facts += own.facts
        return self.ids(slot, "card", kind.index, facts) + self.ids(slot, "any card", None, fine)

    def beside(self, others: list[tuple[int, Any]]) -> list[Fact]:
        """Facts about the other parts of the same option."""
        facts: list[Fact] = [("word", "parts", len(others))]
        for slot, other in others[:MOST_SLOTS]:
            if isinstance(other, int | float):
                facts.append(("number", f"part {slot}", other))
            elif isinstance(other, str):
                facts.append(("word", f"part {slot}", other))
            elif isinstance(other, Player):
                facts.append(("word", f"part {slot} is me", other is self.view.me))
        return facts

    def piles_in(self, others: list[tuple[int, Any]]) -> list[Layout]:
        """The other parts of the same option, and what lies on them, as piles to compare a card with."""
        view = View(self.view.me)
        for slot, other in others[:2]:
            if isinstance(other, Card | Pile):
                view.add(named("part ", str(slot)), other)
            elif isinstance(other, Player):
                view.look_at(other, f"part {slot} ")
        return _layouts(view)

    def looked_up(self, keys: list[Any]) -> list[Fact]:
        return [
            ("number", f"its {name}", table[key])
            for name, table in self.view.lookups
            for key in keys
            if key is not None and isinstance(table.get(key), int | float)
        ]


def _contents(piles: dict[Name, list[Card]], columns: Columns) -> list[Fact]:
    """What the piles hold, for options that are no cards and so cannot be compared with them."""
    facts: list[Fact] = []
    for pile, cards in piles.items():
        name = pile.text
        if cards:
            facts.append(("holds", name + " top", cards[-1]._kind.index))
        if 1 < len(cards) <= 2 * SMALL_PILE and name.startswith(("my ", "its ", "about")):
            facts += [("holds", name, card._kind.index) for card in cards]
        if 0 < len(cards) <= SMALL_PILE:
            for rank in columns.ranks:
                total = sum([card.__dict__[rank] or 0 for card in cards])
                facts.append(("number", f"{name} total {rank}", total))
    return facts


def _layouts(view: View) -> list[Layout]:
    return [(name, cards, designs_in(cards)) for name, cards in view.piles.items()][:MOST_PILES]


def _standing(
    columns: Columns, kind: Kind, card: Card | None, piles: list[Layout]
) -> tuple[list[Fact], list[Fact]]:
    """How a design stands to each pile: in detail, and roughly enough to be learned for each design."""
    fine: list[Fact] = []
    coarse: list[Fact] = []
    anyhow, *likenesses = columns.likenesses(kind)
    own_pile = card._trail.pile if card else None
    for name, cards, designs in piles:
        if cards is own_pile or (card and name.pooled and designs & card._bit):
            cards = [other for other in cards if other is not card]
            designs = designs_in(cards)
        if not cards:
            coarse.append(("rough", name.text, "", 0))
            continue
        text, size = name.text, len(cards)
        near = size <= SMALL_PILE and not name.theirs
        if not name.theirs and name.text != "my hand":
            top = cards[-1].__dict__
            for rank in columns.ranks:
                if (own := kind.values.get(rank)) is not None and top[rank] is not None:
                    fine.append(("step", text, rank, round(own - top[rank])))
        size = (size if size < 5 else 5) << SIZE
        if near or not likenesses:
            fine.append(("standing", text, "any", anyhow[designs] | size))
        for likeness in likenesses:
            same = likeness.same
            code, rough = size, 0
            if designs & same:
                code |= likeness[designs & same]
                rough = 1 if code & BEATEN else 2
                if cards[0]._bit & same:
                    code |= 1 << FIRST_AT
                    rough += 2
                elif cards[1]._bit & same:
                    code |= 2 << FIRST_AT
                    rough += 4
                if cards[-1]._bit & same:
                    code |= 1 << TOP
            fine.append(("standing", text, likeness.category, code))
            if near:
                coarse.append(("rough", text, likeness.category, rough))
    fine += [("together", *pair) for pair in combinations(coarse[:MOST_PAIRED], 2)]
    return fine, coarse
