"""Cards that name themselves or what they work against, and steps that move cards one by one."""

import re
from pathlib import Path

from workbench import write_game

import designkit

CARDS = """
name,count,type,cost,text
Fog,12,Loot,0,"When you bank this, gain 1 cash."
Diva,3,Crew,0,"At the start of your turn, pay 1 cash or discard Diva."
Guard,3,Crew,0,"At the start of your turn, discard this card and gain 1 cash."
Lantern,4,Crew,0,+2 strength against Fog.
Keeper’s Dog,4,Crew,0,+1 strength.
Tea,4,Event,0,Another player draws 2 cards.
"""
RULES = """
from designkit import Game, Pile, effect


class Light(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(3)
        self.turns = 0
        for each in self.players:
            each.cash, each.tower, each.crew, each.vault = 2, 50, Pile(face_up=True), Pile(face_up=True)

    def turn(self, player):
        for card in list(player.crew):
            self.resolve(card, player, "start")
        self.draw(player, 2, refill=self.discard)
        for card in player.hand.where(type="Loot"):
            card.move(player.vault)
            self.resolve(card, player, "banked")
        self.play_one(player, to=lambda card: player.crew if card.type == "Crew" else self.discard)
        if self.add_up("strength", player.crew, player) < self.random.randint(1, 3):
            player.tower -= 5
        self.turns += 1
        if self.turns == 12:
            self.end("dawn")

    def score(self, player):
        return len(player.vault)

    @effect("Fog", "When you bank this, gain {n} cash.", on="banked")
    def fog(self, player, n):
        player.cash += n

    @effect("Diva", "At the start of your turn, pay {n} cash or discard Diva.", on="start")
    def diva(self, player, card, n):
        if player.cash >= n and player.choose("Pay?", [True, False]):
            player.cash -= n
        else:
            card.move(self.discard)

    @effect("Guard", "At the start of your turn, discard this card and gain {n} cash.", on="start")
    def guard(self, player, card, n):
        card.move(self.discard)
        player.cash += n

    @effect("Lantern", "+{n} strength against Fog.", on="strength")
    def lantern(self, player, n):
        return n if player.vault else 0

    @effect("Keeper’s Dog", "+{n} strength.", on="strength")
    def dog(self, player, n):
        return n

    @effect("Tea", "Another player draws {n} cards.", targets=Game.rivals)
    def tea(self, player, friend, n):
        self.draw(friend, n, refill=self.discard)
"""


def audit(rules, **options):
    files = {"game.toml": "players = 2", "cards.csv": CARDS, "rules.py": rules}
    return designkit.audit(write_game(files), **options)


def test_right_rules_have_no_problem_and_cards_that_move_one_by_one_are_counted():
    result = audit(RULES)
    assert result["problems"] == []
    page = Path(result["files"][0]).read_text(encoding="utf-8")
    assert re.search(r"1 to \d Fog go from your hand to your vault", page)


def test_a_wrong_bonus_and_a_draw_by_the_wrong_player_are_named():
    rules = RULES.replace("self.draw(friend", "self.draw(player").replace("return n\n", "return 3\n")
    assert {each["subject"] for each in audit(rules)["problems"]} == {"Keeper’s Dog", "Tea"}


def test_a_name_may_be_typed_with_a_straight_apostrophe():
    assert [card["name"] for card in audit(RULES, card="keeper's dog")["cards"]] == ["Keeper’s Dog"]
