"""A card that is being played lies on the discard pile, but cannot be drawn or fetched from it."""

import pytest
from tabletop import Staged, names
from workbench import write_game

CARDS = """name,count,text
Stone,3,
Dig,1,Draw 2 cards.
Recall,1,Take a discarded card.
"""
RULES = """
from designkit import Game, effect


class Quarry(Game):
    @effect("Dig", "Draw {n} cards.")
    def dig(self, player, n):
        self.draw(player, n, refill=self.discard)

    @effect("Recall", "Take a discarded card.", targets=lambda game, player: game.discard)
    def recall(self, player, target):
        target.move(player.hand)
"""


def played(name, stones, rules=RULES):
    table = Staged(write_game({"cards.csv": CARDS, "rules.py": rules}))
    game, me = table.game, table.players[0]
    table.lay(me.hand, name)
    table.lay(game.discard, *["Stone"] * stones)
    game.deck.clear()
    game.play_one(me, must=True)
    return table, game, me


@pytest.mark.parametrize("stones", [0, 1, 3])
def test_a_card_that_draws_is_not_reshuffled(stones):
    _, game, me = played("Dig", stones)
    assert names(me.hand) == ["Stone"] * min(stones, 2) and names(game.discard) == ["Dig"]
    game.draw(me, 5, refill=game.discard)
    assert sorted(names(me.hand)) == ["Dig", *["Stone"] * stones]


def test_a_piles_own_refill_spares_it_too():
    rules = RULES.replace("self.draw(player, n, refill=", "self.deck.draw(refill=")
    _, game, _ = played("Dig", 2, rules)
    assert (names(game.deck), names(game.discard)) == (["Stone"], ["Dig"])
    with pytest.raises(IndexError, match="only the card that is being played"):
        played("Dig", 0, rules)


def test_a_card_cannot_fetch_itself():
    table, _, me = played("Recall", 1)
    assert table.asked[-1][1] == ["Stone"] == names(me.hand)
