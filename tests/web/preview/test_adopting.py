"""A finding's change goes into the draft with one click."""

import pytest
from workbench import write_game

from designkit.errors import DesignError
from designkit.web.tasks import Task

CARDS = "name,count,points,text\nDaisy,9,2,Worth 2 points.\nTulip,9,20,Worth 20 points.\nOak,9,1,\n"
GAME = {"cards.csv": CARDS, "game.toml": 'kit = "draft"\n[options]\nhand_size = 3\n'}
DRAFTED = ["Tulip’s points: 20 → 3", "Tulip’s text: Worth 20 points. → Worth 3 points."]


def test_a_changed_cell_and_its_text_are_drafted_kept_saved_and_undone_together(drive):
    page = drive(game := write_game(GAME))
    page.do("adopt", kind="cell", label="Tulip.points=3")
    page.restart()
    assert page.changes == DRAFTED and (game / "cards.csv").read_text("utf-8") == CARDS
    page.do("save")
    assert (game / "cards.csv").read_text("utf-8") == CARDS.replace("20", "3") and not page.changes
    page.do("undo")
    page.do("save")
    assert (game / "cards.csv").read_text("utf-8") == CARDS and not page.held


def test_counts_and_options_are_drafted_too(drive):
    page = drive(write_game(GAME))
    page.do("adopt", kind="count", label="Oak: 12")
    page.do("adopt", kind="option", label="hand_size=4")
    assert page.changes == ["Oak: 9 → 12", "hand_size: 3 → 4"]


def test_a_drafted_cell_is_held_once_its_row_has_changed(drive):
    page = drive(game := write_game(GAME))
    page.do("adopt", kind="cell", label="Tulip.points=3")
    page.write("cards.csv", edited := CARDS.replace("Tulip", "Rose"))
    page.do("save")
    assert page.held == DRAFTED and (game / "cards.csv").read_text("utf-8") == edited


DICE = {
    "cards.csv": "name\nDie\n",
    "game.toml": """
        players = 1
        [options]
        need = 10
        [modes.normal]
        [modes.hard]
        options = { need = 10 }
        goals = { win_rate = "45%..55%" }
    """,
    "rules.py": """
        from designkit import Game

        class Dice(Game):
            def setup(self):
                pass

            def turn(self, player):
                self.end("rolled", winners=[player] * (2 * self.roll(8) + 2 >= self.options.need))
    """,
}


def test_an_option_is_drafted_only_in_the_mode_that_tried_it(drive):
    page = drive(write_game(DICE))
    page.do("adopt", kind="option", label="need=12")
    page.do("choose", menu="mode", value="hard")
    page.do("adopt", kind="option", label="need=14")
    assert page.changes == ["need: 10 → 12", "need (hard): 10 → 14"]


@pytest.mark.slow
def test_a_missed_goal_is_tuned_and_the_answer_is_drafted_unless_the_game_has_changed(drive, no_playtests):
    page = drive(write_game(DICE))
    page.do("choose", menu="mode", value="hard")
    page.do("choose", menu="bots", value="random")
    page.session.work()
    page.do("tune", on=True)
    no_playtests[-1](Task())
    assert page["tuning"]["has_change"] and "--" not in "".join(page["tuning"]["lines"])
    page.do("adopt-tuned")
    assert page.changes in (["need (hard): 10 → 11"], ["need (hard): 10 → 12"])  # a roll of 5 or more

    page.do("tune", on=True)
    page.session.work()  # which follows the new draft
    assert page["tuning"] is None
    with pytest.raises(DesignError, match="out of date"):
        page.do("adopt-tuned")
