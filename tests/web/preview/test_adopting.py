"""A finding's change goes into the draft with one click."""

from workbench import write_game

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
