"""Cards that are played against a card which was turned up, and a column with the name of a method."""

from pathlib import Path

from workbench import write_game

import designkit

CARDS = """
name,count,type,move,text
Wolf,8,Monster,3,
Pit,4,Trap,,Discard a card.
Boots,10,Gear,2,
Potion,6,Item,,Gain 4 health.
Pebble,4,Junk,,
"""
RULES = """
from designkit import Game, Pile


class Chase(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.woods, self.met = Pile(), Pile(face_up=True)
        self.deck.give([card for card in self.deck if card.type in ("Monster", "Trap")], self.woods)
        self.players[0].health, self.players[0].lead = 10, 0
        self.deal(3)

    def turn(self, player):
        if not self.woods:
            self.end("out of the woods", winners=[player])
        self.draw(player, refill=self.discard)
        self.woods.give(found := self.woods.top, self.met)
        if found.type == "Monster":
            self.flee(player, found)
        elif found.name == "Pit":
            player.hand.give(player.choose("Discard a card", player.hand), self.discard)

    def flee(self, player, monster):
        while card := player.choose("Play a card", [*(c for c in player.hand if c.type != "Junk"), None]):
            player.hand.give(card, self.discard)
            if card.type == "Gear":
                player.lead += card.move
            elif card.name == "Potion":
                player.health += 4
        player.health -= monster.move
"""


def game(rules):
    return write_game({"game.toml": "players = 1", "cards.csv": CARDS, "rules.py": rules})


def test_cards_played_against_a_monster_have_plays_and_numbers_of_their_own():
    move = designkit.Card.move
    result = designkit.audit(game(RULES))
    cards = {card["name"]: card for card in result["cards"]}
    did = {name: [each["what"] for each in card["did"]] for name, card in cards.items()}
    assert not result["problems"] and not result["error"]
    assert "your health +4" in did["Potion"] and "your lead +2" in did["Boots"]
    assert not any("lead" in what or "+4" in what for what in did["Wolf"])
    assert any("discard 1 card" in what for what in did["Pit"])
    assert not any("never read" in note for card in cards.values() for note in card["notes"])
    assert designkit.Card.move is move


def test_a_card_that_only_another_cards_question_offers_is_not_said_never_to_be_offered():
    rules = RULES.replace('"Play a card"', '"Run with what?"').replace(
        '"Discard a card", player.hand', '"Discard a card", [c for c in player.hand if c.type != "Junk"]'
    )
    rules = rules.replace('found.name == "Pit":', 'found.name == "Pit" and player.hand.where(type="Gear"):')
    designkit.audit(game(rules))
    (page,) = Path("output").rglob("audit.html")
    assert page.read_text(encoding="utf-8").count("never among a question") == 1  # the Pebble


def test_a_column_that_hides_move_is_named_as_the_cause():
    rules = RULES.replace("player.hand.give(card, self.discard)", "card.move(self.discard)")
    error = designkit.audit(game(rules))["error"]
    assert "A column called Move" in error and "blank cell" not in error
