"""Several cards at work at once: a bonus to an attack, a card that plays another, and a draft."""

from pathlib import Path

import pytest
from workbench import write_game

import designkit

FIGHT = """
name,count,text
Jab,12,Deal 2 damage.
Whetstone,8,Your Jabs deal +1 damage.
Feint,8,Gain 1 gold. You may play another card.
Veto,12,Cancel a card.
"""
FIGHT_RULES = """
from designkit import Game, Pile, effect


class Fight(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(4)
        for player in self.players:
            player.hp, player.gold, player.gear = 99, 0, Pile(face_up=True)

    def turn(self, player):
        if not self.draw(player):
            self.end("deck empty")
        self.play(player)

    def play(self, player):
        cards = [card for card in player.hand if card.name != "Veto"]
        self.play_one(player, cards=cards, to=lambda c: player.gear if "Your" in c.text else self.discard)

    def score(self, player):
        return player.hp

    def is_cancelled(self, card, player, target):
        return target and self.react(self.rivals(player), "Veto it?", name="Veto")

    @effect("Jab", "Deal {n} damage.", targets=Game.rivals)
    def jab(self, player, rival, n):
        rival.hp -= n + self.add_up("bonus", player.gear, player)

    @effect("Whetstone", "Your Jabs deal +{n} damage.", on="bonus")
    def whetstone(self, player, n):
        return n

    @effect("Feint", "Gain {n} gold. You may play another card.")
    def feint(self, player, n):
        player.gold += n
        self.play(player)
"""
DRAFT = """
name,count,cost,text
Rose,20,1,
Hoe,10,2,Discard a card from your garden.
Fete,10,3,Gain 2 stars.
"""
DRAFT_RULES = """
from designkit import Game, Pile, effect


class Draft(Game):
    def setup(self):
        self.shuffle(self.deck)
        for player in self.players:
            player.coins, player.stars, player.garden = 50, 0, Pile(face_up=True)

    def turn(self, player):
        if not player.hand:
            self.deal(4)
        picks = self.choose_together("Play a card", {each: list(each.hand) for each in self.players})
        for each, card in picks.items():
            each.coins -= card.cost
            card.move(self.discard if card.text else each.garden)
            if self.can_play(card, each):
                self.resolve(card, each)
        if not player.hand and len(self.deck) < 16:
            self.end("autumn")

    def score(self, player):
        return player.stars + len(player.garden)

    @effect("Hoe", "Discard a card from your garden.", targets=lambda game, player: player.garden)
    def hoe(self, player, plant):
        plant.move(self.discard)

    @effect("Fete", "Gain {n} stars.")
    def fete(self, player, n):
        player.stars += n
"""


def audited(cards, rules):
    result = designkit.audit(write_game({"game.toml": "players = 4", "cards.csv": cards, "rules.py": rules}))
    assert result["problems"] == []
    return result, {card["name"]: card for card in result["cards"]}


def shares(card):
    return {each["what"]: each["share"] for each in card["did"]}


@pytest.mark.slow
def test_a_card_is_not_blamed_for_what_other_cards_add():
    _, cards = audited(FIGHT, FIGHT_RULES)
    assert cards["Jab"]["doubts"] == []
    assert not [what for what in shares(cards["Feint"]) if "from your hand" in what]
    jab = shares(cards["Jab"])
    assert jab["a rival is asked “Veto it?”"] >= jab["it is answered with Veto"]


def test_the_last_card_of_a_draft_does_not_get_the_others_deeds():
    result, cards = audited(DRAFT, DRAFT_RULES)
    assert cards["Fete"]["notes"] == []
    assert "rival" not in " ".join(cards["Hoe"]["notes"])
    assert all(
        share == 1 for card in cards.values() for what, share in shares(card).items() if "it goes" in what
    )
    assert "each player’s hand" in Path(result["files"][0]).read_text(encoding="utf-8")
