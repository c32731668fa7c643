"""The learner reads whatever a player could. Seat 1 wins by finding the one right answer of three."""

import pytest
from tabletop import first_seat_wins
from workbench import write_game

import designkit

RULES = """
from dataclasses import dataclass
from functools import partial

from designkit import Game, Pile

@dataclass
class Offer:
    price: int

def owl(): pass
def fox(): pass
def elk(): pass

class Quiz(Game):
    def turn(self, player):
        self.shuffle(self.deck)
        right = self.random.randrange(3)
        BODY
        won = player.choose("Which?", options) is options[right]
        self.end("asked", winners=[player if won else player.opponent])
"""
PUZZLES = {
    "the end of a long list": "self.track = [0] * 40; self.track[37 + right] = 1; options = [37, 38, 39]",
    "a grid": "self.grid = [[None] * 5 for _ in range(5)]; self.grid[right + 2][3] = player; "
    "options = [(2, 3), (3, 3), (4, 3)]",
    "state on a card": "self.row = Pile(self.deck.take(3), face_up=True); self.row[right].ripe = True; "
    "options = list(self.row)",
    "dicts": "options = [{'price': 5 + (n == right)} for n in range(3)]",
    "dataclasses": "options = [Offer(5 + (n == right)) for n in range(3)]",
    "functions": "self.hint = 'abc'[right]; options = [owl, fox, elk]",
    "partial functions": "options = [partial(owl, price=n == right) for n in range(3)]",
    "what lies in its own deck": "options = ['Owl', 'Fox', 'Elk']; player.deck = Pile(); "
    "self.deck.give(self.deck.where(name=options[right]), player.hand); "
    "player.hand.give(player.hand, player.deck); self.shuffle(player.deck)",
}


def quiz(body):
    files = {"cards.csv": "name,count\nOwl,2\nFox,2\nElk,2\n", "game.toml": "players = 2\n"}
    return write_game(files | {"rules.py": RULES.replace("BODY", body)})


@pytest.mark.slow
@pytest.mark.parametrize("puzzle", PUZZLES)
def test_the_learner_reads(pool, puzzle):
    assert first_seat_wins(pool, quiz(PUZZLES[puzzle]), games=200, train=2000) > 0.9


def test_what_it_cannot_read_is_said_once():
    game = quiz("self.bag = iter([right]); options = [object(), object(), object()]")
    warnings = designkit.playtest(game, games=20, train=20, jobs=1)["warnings"]
    assert len(warnings) == 1
    assert "'bag'" in warnings[0] and "the options of 'Which?'" in warnings[0]
