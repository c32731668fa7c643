"""`compare` says when an option does nothing in the game being played."""

from pathlib import Path

from workbench import write_game

import designkit

RULES = """
    from designkit import Game

    class Quick(Game):
        def turn(self, player):
            self.end("done", [player])
"""
SETTINGS = """
    players = [2, 3]
    [options]
    hand = 5
    [modes.slow]
    options = { goal = { 2 = 9, 3 = 7 } }
    [modes.race]
    options = { pace = 2 }
    [modes.solo]
    options = { hand = 9 }
"""


def test_options_that_reach_less_far_than_they_seem_are_explained():
    game = write_game({"cards.csv": "name\nCat\n", "rules.py": RULES, "game.toml": SETTINGS})
    changes = ["hand=6", "goal.2=12", "goal.3=8", "pace=4"]
    result = designkit.compare(game, set=changes, players=3, bots="random", games=60, jobs=1)
    other_players, other_mode = result["warnings"]
    assert "goal.2 is for 2 players" in other_players
    assert "has no option 'pace'" in other_mode
    assert other_players in Path(result["files"][0]).read_text(encoding="utf-8")
