"""How a card stands to the piles that a player sees: what it matches, beats or follows."""

from itertools import combinations

from designkit.bots.columns import FIRST_AT, PROBES, SIZE, TOP, Columns, Likeness
from designkit.bots.view import SMALL_PILE, Fact, Name, View, designs_in
from designkit.engine import Card, Kind

MOST_PILES = 10
MOST_PAIRED = 4
SHORT_ROW = 5
BEATEN = 1 << PROBES

# A pile's name, the ways in which it is heeded, the cards known in it, and their designs.
Layout = tuple[Name, frozenset[str], list[Card], int]
Row = tuple[str, list[Card], int, int]


def layouts(view: View) -> list[Layout]:
    heed = view.heed
    return [(name, heed[name], cards, designs_in(cards)) for name, cards in view.piles.items()][:MOST_PILES]


def standing(
    columns: Columns, kind: Kind, card: Card | None, piles: list[Layout]
) -> tuple[list[Fact], list[Fact]]:
    """The facts in detail, and roughly enough to be learned for each design."""
    fine: list[Fact] = []
    coarse: list[Fact] = []
    rows: list[Row] = []
    anyhow, likenesses = columns.likenesses(kind)
    own_pile = card._trail.pile if card is not None else None
    for name, ways, cards, designs in piles:
        if cards is own_pile or (card is not None and name.pooled and designs & card._bit):
            cards = [other for other in cards if other is not card]
            designs = designs_in(cards)
        text, count = name.text, len(cards)
        if not count:
            if not name.theirs:
                fine.append(("standing", text, likenesses[0].category if likenesses else "any", 0))
            continue
        near = count <= SMALL_PILE and not name.theirs
        if "step" in ways and not name.theirs and text != "my hand":
            top = cards[-1].__dict__
            for rank in columns.ranks:
                if (own := kind.values.get(rank)) is not None and top[rank] is not None:
                    fine.append(("step", text, rank, round(own - top[rank])))
        size = (count if count < SHORT_ROW else SHORT_ROW) << SIZE
        if "any" in ways and (count <= SMALL_PILE or not likenesses):
            fine.append(("standing", text, "any", anyhow.code(designs) | size))
        for likeness in likenesses:
            category, same = likeness.category, likeness.same
            if category not in ways:
                continue
            code, rough = size, 0
            if designs & same:
                code |= likeness.code(designs & same)
                rough = 1 if code & BEATEN else 2
                if cards[0]._bit & same:
                    code |= 1 << FIRST_AT
                    rough += 2
                elif cards[1]._bit & same:
                    code |= 2 << FIRST_AT
                    rough += 4
                if cards[-1]._bit & same:
                    code |= 1 << TOP
            fine.append(("standing", text, category, code))
            if near:
                coarse.append(("rough", text, category, rough))
                if name.shared and likeness is likenesses[0]:
                    rows.append((text, cards, designs, rough))
    if len(coarse) > 1:
        for first, second in combinations(coarse[:MOST_PAIRED], 2):
            fine.append(("together", first, second))
    if len(rows) > 1:
        fine += _precedence(columns, likenesses[0], rows[:MOST_PAIRED])
    return fine, coarse


def _precedence(columns: Columns, likeness: Likeness, rows: list[Row]) -> list[Fact]:
    """A short row may rank the categories, as a trump card does. Does another pile outrank this card?"""
    facts: list[Fact] = []
    for name, cards, _, rough in rows:
        if len(cards) <= SHORT_ROW:
            earlier = 0
            for card in cards:
                if card._bit & likeness.same:
                    break
                earlier |= columns.likenesses(card._kind)[1][0].same
            for other, others, designs, other_rough in rows:
                if other is not name:
                    outranked = bool(designs & earlier) or other_rough % 2 == 1
                    size = len(others) if len(others) < SHORT_ROW else SHORT_ROW
                    facts.append(
                        ("precedence", name, other, likeness.category, (rough + 1) // 2, outranked, size)
                    )
    return facts
