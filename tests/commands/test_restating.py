"""A changed cell never leaves its card's text saying the old number."""

from pathlib import Path

import pytest
from workbench import write_game

import designkit
from designkit import DesignError
from designkit.commands.shared.request import Request
from designkit.project import load, parse_set
from designkit.simulation.restating import doubtful_texts


def text_after(cards, kit, *changes, column="text"):
    settings = f'kit = "{kit}"' if kit else ""
    game = write_game({"cards.csv": cards, "game.toml": settings})
    return Request.of(game, {"set": list(changes)}).project().designs[0].cells[column]


@pytest.mark.parametrize(
    ("points", "text", "new", "expected"),
    [
        (2, "Worth 2 points.", 4, "Worth 4 points."),
        (2, "Worth 2 points.", 0, "Worth 0 points."),
        (2, "Worth 2 points.", 1, "Worth 1 point."),
        (1, "Worth 1 point.", 3, "Worth 3 points."),
        ("", "Worth 2 points.", 4, "Worth 4 points."),
        (2, "Gain 2 points. Worth 2 points.", 4, "Gain 2 points. Worth 4 points."),
        (2, "2 points for each Stone.", 4, "2 points for each Stone."),
        (2, "Worth {points} points.", 4, "Worth {points} points."),
    ],
)
def test_in_a_kit_the_sentence_that_states_the_cell_follows_it(points, text, new, expected):
    cards = f"name,count,points,text\nRuby,30,{points},{text}\nStone,30,1,\n"
    assert text_after(cards, "draft", f"Ruby.points={new}") == expected


def test_several_cells_and_a_translation_follow():
    cards = (
        "name,start,cost,coins,cards,text,text_es\nLab,0,2,2,3,+3 cards. +2 coins.,+3 cartas. +2 monedas.\n"
    )
    changes = ("Lab.coins=10", "Lab.cards=1", "Lab.cost=5")
    assert text_after(cards, "deck-builder", *changes) == "+1 card. +10 coins."
    assert text_after(cards, "deck-builder", *changes, column="text_es") == "+1 cartas. +10 monedas."


def test_a_text_that_cannot_follow_is_refused_unless_it_is_changed_too():
    cards = "name,points,text\nRuby,2,Worth two points.\n"
    with pytest.raises(DesignError, match=r"(?s)would contradict.*\{points\}"):
        text_after(cards, "draft", "Ruby.points=4")
    assert text_after(cards, "draft", "Ruby.points=4", "Ruby.text=Worth four points.") == "Worth four points."


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("damage\nA,Draw 2. Deal 2 damage.,2", "Draw 2. Deal 9 damage."),
        ("strength\nA,Heal 2.,2\nB,Deal 3.,3\nC,Draw 1.,1", "Heal 9."),
        ("attack\nA,Others get +2 attack.,2\nB,It flies.,3\nC,It swims.,1", "Others get +2 attack."),
        ("points\nA,Worth 2 points.,2\nB,It flies.,3\nC,It swims.,1", "Worth 9 points."),
        ("cost\nA,Draw 2 cards.,2", "Draw 2 cards."),
        ("upkeep\nA,Lose 12 fame.,12\nB,Lose 1 fame.,1\nC,It swims.,", "Lose 9 fame."),
    ],
)
def test_with_rules_of_ones_own_text_follows_a_column_that_it_usually_repeats(rows, expected):
    assert text_after(f"name,text,{rows}", None, f"A.{rows.split()[0]}=9") == expected


RULES = """
from designkit import Game

class Short(Game):
    def setup(self):
        pass

    def turn(self, player):
        player.choose("Pick", [1, 2])
        self.end("over", winners=self.players)
"""


def test_tune_writes_every_single_value_but_no_card_that_may_contradict_itself():
    cards = "name,count,gold,text\nMine,1,2,Gain 2 gold.\nHut,2,,It stands.\nInn,3,1,Rest 1 turn.\nPit,4,7,\n"
    game = write_game({"cards.csv": cards, "rules.py": RULES})
    changes = {"set": ["Mine.gold=5", "Hut.gold=4", "Inn.gold=2..3"], "count": ["count > 2: 6"]}
    how = {"goal": "turns=..5", "bots": "random", "games": 20, "jobs": 1, "write": True, **changes}
    with pytest.raises(designkit.DesignError, match="Mine gets gold 5, and still says: Gain 2 gold"):
        designkit.tune(game, **how)
    assert (game / "cards.csv").read_text("utf-8") == cards

    write_game({"cards.csv": cards.replace("Gain 2", "Gain {gold}")})
    tuned = designkit.tune(game, **how)
    rows = [line.split(",")[1:3] for line in Path(tuned["written"][0]).read_text("utf-8").splitlines()]
    assert rows[1:] == [["1", "5"], ["2", "4"], ["6", "2"], ["6", "7"]]
    assert not tuned["warnings"]


def test_a_doubtful_text_is_named_by_its_own_list():
    files = {
        "huts.csv": "name,gold,text\nHut,1,A small house.\n",
        "mines.csv": "name,gold,text\nMine,2,Gain 2 gold.\nPit,3,A deep hole.\n",
        "game.toml": '[[cards]]\nlist = "huts.csv"\n[[cards]]\nlist = "mines.csv"\n',
    }
    ((where, _),) = doubtful_texts(load(write_game(files)), [parse_set("Mine.gold=5")])
    assert "mines.csv" in where
