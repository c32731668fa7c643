"""One audit shows every different failure."""

from pathlib import Path

import pytest
from workbench import write_game

import designkit

CARDS = "name,count,text\nStone,20,\nPick,4,Gain 1 gem.\nLamp,4,Gain 1 coin.\n"
RULES = """
from designkit import Game, effect


class Mine(Game):
    def setup(self):
        self.shuffle(self.deck)
        for player in self.players:
            player.gems = player.coins = 0

    def turn(self, player):
        if not self.deck:
            self.end("deck empty")
        self.draw(player)
        self.play_one(player, must=True)

    def score(self, player):
        return player.gems + player.coins

    @effect("Pick", "Gain {n} gem.")
    def pick(self, player, n):
        player.gems += n

    @effect("Lamp", "Gain {n} coin.")
    def lamp(self, player, n):
        player.coins += n
"""


def failures(*slips):
    rules = RULES
    for old, new in slips:
        rules = rules.replace(old, new)
    return designkit.audit(write_game({"cards.csv": CARDS, "rules.py": rules}))["error"].split("\n\n")


def test_each_failure_is_told_once_with_its_card_and_so_is_one_that_they_hide():
    count, *met, hidden = failures(
        ("gems += n", "gms += n"), ("coins += n", "cns += n"), ("gems + player", "stars + player")
    )
    assert count == "The rules fail in 3 different ways." and "stars" in hidden and "playing on" in hidden
    assert {("while Pick" in each, "gms" in each, "while Lamp" in each, "cns" in each) for each in met} == {
        (True, True, False, False),
        (False, False, True, True),
    }
    page = Path("output/game/audit.html").read_text("utf-8")
    assert all(name in page for name in ("gms", "cns", "stars")) and "+= n" not in page


def test_a_failure_in_every_turn_hides_none():
    _, first, second = failures(("must=True)", "must=True).nothing"), ("gems + player", "stars + player"))
    assert "nothing" in first and "stars" in second


@pytest.mark.slow
def test_a_later_effect_is_not_missing_where_the_games_fail_before_it():
    rules = RULES.replace('"Gain {n} coin.")', '"At the start of your turn, gain {n} coin.", on="start")')
    rules = rules.replace("player.coins = 0", "player.coins = 0\n            player.lamps = []").replace(
        "        self.play_one(player, must=True)",
        """        if len(self.discard) > 1:
            player.misspelt += 1
        for lamp in player.lamps:
            self.resolve(lamp, player, "start")
        if (card := self.play_one(player, must=True)).name == "Lamp":
            player.lamps.append(card)""",
    )
    cards = CARDS.replace("Gain 1 coin.", '"At the start of your turn, gain 1 coin."')
    audit = designkit.audit(write_game({"cards.csv": cards, "rules.py": rules}))
    assert "misspelt" in audit["error"] and audit["problems"] == []


def test_nothing_is_made_of_a_table_that_was_never_set_up():
    [only] = failures(("self.shuffle(self.deck)", "self.shuffle(self.dek)"))
    assert "dek" in only
