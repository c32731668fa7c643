"""A number that an `@effect` reads can be set, compared and tuned, and the printed card follows."""

import pytest
from workbench import write_game

import designkit
from designkit import DesignError
from designkit.commands.shared.request import Request

CARDS = """
name,count,text,text_es
Dig,60,Draw a card. Gain 1 gold from a mine.,
Haul,0,Draw 2 cards.,Roba 2 cartas.
Twice,0,Draw 2 cards. Draw 3 cards.,
"""
RULES = """
from designkit import Game, effect

class Mine(Game):
    def turn(self, player):
        self.resolve(self.deck.top, player)
        if not self.deck:
            self.end("empty", [player])

    @effect("Haul", "Draw {n} cards.")
    def haul(self, player, n):
        self.draw(player, n)

    @effect("Dig", "Gain {gold} gold from a mine.")
    def dig(self, player, gold):
        player.gold = gold
"""


@pytest.fixture
def game():
    settings = 'players = 2\n[patches.rich]\nset = ["Dig.gold=7"]'
    return write_game({"cards.csv": CARDS, "rules.py": RULES, "game.toml": settings})


def texts(game, *changes, **flags):
    designs = Request.of(game, {"set": list(changes), **flags}).project().designs
    return [
        cell for design in designs[:2] for cell in (design.cells["text"], design.cells["text_es"]) if cell
    ]


def test_only_the_number_that_is_read_changes(game):
    changed = ["Draw 3 cards. Gain 2 gold from a mine.", "Draw 4 cards.", "Roba 4 cartas."]
    assert texts(game, "Dig.gold=2", "Dig.n=3", "Haul.n=4") == changed
    assert texts(game, "Haul.n=1")[1] == "Draw 1 card."
    assert texts(game, patch="rich")[0] == "Draw a card. Gain 7 gold from a mine."


@pytest.mark.parametrize(
    ("change", "said"),
    [("Twice.n=1", "not plain which number"), ("Haul.m=1", "reads are: n"), ("Haul.n=1.5", "whole number")],
)
def test_a_number_that_cannot_be_changed_is_explained(game, change, said):
    with pytest.raises(DesignError, match=said):
        texts(game, change)


@pytest.mark.slow
def test_it_is_compared_and_tuned(game):
    quick = {"bots": "random", "games": 60}
    variants = designkit.compare(game, set="Dig.n=2..3", **quick)["variants"]
    assert [each["result"]["turns"]["mean"] for each in variants] == [60, 30, 20]
    assert designkit.tune(game, goal="turns=14..16", set="Dig.n=1..5", write=True, trials=6, **quick)["met"]
    assert "Dig,60,Draw 4 cards. Gain 1 gold from a mine.," in (game / "cards.csv").read_text("utf-8")
