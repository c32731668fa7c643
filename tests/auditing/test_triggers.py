"""Cards that other cards set off, a card that cancels, and amounts that add up."""

import re
from pathlib import Path

import pytest
from workbench import run_here, write_game

import designkit

CARDS = """
name,count,kind,cost,text
Martyr,8,Unit,1,"When this dies, gain 3 life."
Leech,8,Unit,1,"Whenever you cast a Spell, your opponent loses 1 life."
Purge,8,Spell,1,Destroy all units.
Fair,8,Spell,1,"Everyone gains 1 gold, and you gain 2 more."
Tithe,8,Spell,1,Gain 1 gold. Then gain 3 gold.
Wager,8,Spell,1,Gain 2 gold. Roll a die and double it on an odd number.
Veto,10,Answer,,Cancel a Spell.
"""
RULES = """
from designkit import Game, Pile, effect


class Duel(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(4)
        for player in self.players:
            player.life, player.gold, player.mana, player.field = 50, 0, 99, Pile(face_up=True)

    def turn(self, player):
        if len(self.deck) < 20:
            self.end("dusk")
        self.draw(player)
        cards = [card for card in player.hand if card.kind != "Answer"]
        to = lambda card: player.field if card.kind == "Unit" else self.discard
        self.play_one(player, cards=cards, to=to, pay={"mana": lambda card: PRICE})
        AFTER

    def score(self, player):
        return player.life

    def is_cancelled(self, card, player, target):
        if card.kind == "Spell":
            for unit in player.field:
                if unit.name == "Leech":
                    player.opponent.life -= 1
            return self.react(player.opponent, "Veto it?", name="Veto")

    @effect("Martyr", "When this dies, gain {n} life.", on="dies")
    def martyr(self, player, n):
        player.life += n

    @effect("Purge", "Destroy all units.")
    def purge(self, player):
        for owner in self.players:
            for unit in list(owner.field):
                unit.move(self.discard)
                self.resolve(unit, MOURNER, "dies")

    @effect("Fair", "Everyone gains {n} gold, and you gain {more} more.")
    def fair(self, player, n, more):
        player.opponent.gold += n
        player.gold += n + BONUS

    @effect("Tithe", "Gain {n} gold. Then gain {more} gold.")
    def tithe(self, player, n, more):
        player.gold += n + more

    @effect("Wager", "Gain {n} gold. Roll a die and double it on an odd number.")
    def wager(self, player, n):
        player.gold += n * (1 + self.roll() % 2)
"""


def duel(after="pass", bonus="more", mourner="owner", price="card.cost"):
    rules = RULES.replace("AFTER", after).replace("BONUS", bonus)
    rules = rules.replace("MOURNER", mourner).replace("PRICE", price)
    return write_game({"game.toml": "players = 2", "cards.csv": CARDS, "rules.py": rules})


def test_right_rules_are_told_truly():
    result = designkit.audit(duel())
    did = {card["name"]: {each["what"]: each["share"] for each in card["did"]} for card in result["cards"]}
    assert result["problems"] == []
    assert did["Martyr"]["at “dies”: your life +3"] == 1
    assert did["Leech"]["when it acts by itself: your rival’s life −1"] == 1
    assert did["Veto"]["when played in answer: the card that it answers comes to nothing"] == 1
    for spell in (did["Fair"], did["Tithe"], did["Wager"]):
        assert spell.get("your rival is asked “Veto it?”", 1) >= spell["it is answered with Veto"]
    page = Path(result["files"][0]).read_text(encoding="utf-8")
    assert re.search(r"took \d+ turns each", page)
    assert "who had the card" not in page
    assert "in place of that cost" not in page


def test_a_text_played_for_another_player_and_a_changed_price_are_told():
    game = duel(mourner="owner.opponent", price="card.cost + 2 * bool(player.field)")
    cards = {card["name"]: card for card in designkit.audit(game)["cards"]}
    told = r"At “dies”, “you” was not the player who had the card, but another \((\d+) of \1 times\)"
    assert re.search(told, " ".join(cards["Martyr"]["notes"]))
    shares = [each["share"] for each in cards["Tithe"]["did"] if "your mana" in each["what"]]
    assert len(shares) == 2
    assert sum(shares) == pytest.approx(1, abs=0.01)


def test_one_cards_entry_does_not_hide_the_problem_of_another():
    told = run_here("audit", duel(bonus="more + 2"), "--card", "Tithe").stdout
    assert "No problems found" not in told
    assert "the rest of the game has 1 problem." in " ".join(told.split())


def test_rules_that_fail_are_not_said_to_ignore_a_number():
    result = designkit.audit(duel(after="1 / 0"))
    assert "ZeroDivisionError" in result["error"]
    assert not [note for card in result["cards"] for note in card["notes"] if "never read" in note]


PLAIN_CARDS = """
name,count,kind,damage,text
Shot,8,Attack,2,Deal 2 damage.
Blast,6,Attack,4,Deal 4 damage. You take 1 damage too.
Ram,6,Attack,1,"Deal 1 damage, or 3 if you have less hull than your opponent."
Spy,6,Order,,Destroy one enemy Crew.
Cook,6,Crew,,"When Cook is destroyed, draw 2 cards."
Decoy,6,Response,,"When you are attacked, you may discard this to prevent all of the damage."
"""
PLAIN_RULES = """
from designkit import Game, Pile


class Duel(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(3)
        for player in self.players:
            player.hull, player.crew = 20, Pile(face_up=True)

    def turn(self, player):
        foe = player.opponent
        self.draw(player, refill=self.discard)
        for _ in range(2):
            card = player.choose("Play a card", [None, *(c for c in player.hand if c.kind != "Response")])
            if not card:
                break
            card.move(player.crew if card.kind == "Crew" else self.discard)
            if card.kind == "Attack":
                if not self.react(foe, "Use a Decoy?", about=card, name="Decoy"):
                    bonus = 2 * (card.name == "Ram" and player.hull < foe.hull)
                    foe.hull -= card.damage + bonus - bool(foe.crew)
                if card.name == "Blast":
                    player.hull -= 1
            elif card.name == "Spy" and foe.crew:
                victim = player.choose("Destroy which?", foe.crew)
                victim.move(self.discard)
                if victim.name == "Cook":
                    self.draw(foe, 2, refill=self.discard)
            if min(player.hull, foe.hull) <= 0:
                self.end("sunk")

    def score(self, player):
        return player.hull
"""


def test_shared_damage_and_a_destroyed_cards_text_in_plain_python():
    files = {"game.toml": "players = 2", "cards.csv": PLAIN_CARDS, "rules.py": PLAIN_RULES}
    result = designkit.audit(write_game(files))
    did = {card["name"]: " | ".join(each["what"] for each in card["did"]) for card in result["cards"]}
    assert result["problems"] == []
    assert "your rival’s hull −4" in did["Blast"]
    assert "you draw 2 cards" in did["Cook"] and "draw" not in did["Spy"]
    assert [name for name in did if "in answer" in did[name]] == ["Decoy"]
