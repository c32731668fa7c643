"""The draft, while the files change under it."""

import os
import shutil

import pytest
import xlwt
from workbench import write_game

from designkit.errors import DesignError

LIST = "name,count\nCat,3\nDog,6\nOwl,1\n"
MODES = """players = [2, 3]
[options]
hand = 5
[modes.slow]
options = { pace = 1 }
[modes.race]
options = { pace = 2, goal = { 2 = 9, 3 = 7 } }
"""


def saved(page, name="cards.csv"):
    page.do("save")
    return (page.game / name).read_text()


@pytest.fixture
def page(drive):
    return drive(write_game({"cards.csv": LIST, "game.toml": MODES}))


@pytest.mark.parametrize(
    ("name", "broken"),
    [
        ("cards.csv", LIST.replace("count", "cuont")),
        ("cards.csv", LIST.replace("count", "cost")),
        ("cards.csv", LIST[:17]),
        ("cards.csv", ""),
        ("game.toml", ""),
        ("game.toml", "title = "),
    ],
)
def test_the_draft_and_undo_outlast_a_broken_file_and_a_restart(page, name, broken):
    page.do("choose", menu="mode", value="race")
    page.step("Dog", -5)
    page.option("pace", "4")
    page.step("Owl")
    good = (page.game / name).read_text()
    page.write(name, broken)
    page.write(name, good)
    assert page["game"]["menus"]["mode"]["chosen"] == "race"
    page.write(name, broken)
    page.restart()
    page.write(name, good)
    assert (page.changes, page.held) == (["Dog: 6 → 1", "pace (race): 2 → 4", "Owl: 1 → 2"], [])
    page.do("undo")
    assert page.changes == ["Dog: 6 → 1", "pace (race): 2 → 4"]


@pytest.mark.parametrize("content", ["{", '{"version": 1}', '{"version": 2, "lists": 3}', '{"version": 9}'])
def test_a_stored_draft_that_cannot_be_read_is_reported(page, content):
    page.step("Cat")
    path = page.game / ".draft.json"
    path.write_text(content)
    page.restart()
    assert page["draft"]["notes"] and not page.changes and path.read_text() == content
    page.step("Cat")
    assert (path.read_text() == content) == ("9" in content)  # a later release's file is left alone


def test_the_draft_outlasts_the_cache_and_moves_with_its_game(page, drive, monkeypatch, tmp_path):
    page.step("Cat")
    monkeypatch.setitem(os.environ, "DESIGNKIT_CACHE", str(tmp_path / "empty"))
    assert drive(shutil.move(page.game, tmp_path / "moved")).changes == ["Cat: 3 → 4"]


def test_the_draft_of_a_bare_list_stays_when_the_list_gains_settings(drive):
    page = drive(write_game({"cards.csv": LIST}) / "cards.csv")
    page.step("Cat")
    page.do("look", name="party")
    assert drive(page.game).changes == drive(page.game.parent).changes == ["Cat: 3 → 4"]


def test_two_previews_of_a_game_share_its_draft(page, drive):
    other = drive(page.game)
    page.step("Cat")
    other.step("Dog")
    page.step("Cat")
    assert page.changes == ["Cat: 3 → 5", "Dog: 6 → 7"]
    assert saved(other) == "name,count\nCat,5\nDog,7\nOwl,1\n"


def test_saving_one_count_leaves_heading_rows_alone(drive):
    cards = "name,count,text\nBEASTS,,\nCat,3,Purr\nDog,6,Bark\nBIRDS,,\nOwl,1,Hoot\nJay,,Screech\n"
    page = drive(write_game({"cards.csv": cards}))
    page.step("Jay")
    assert saved(page) == cards.replace("Jay,,", "Jay,2,")


def test_a_discarded_change_stays_discarded_when_its_row_returns(page):
    page.step("Dog")
    page.write("cards.csv", LIST.replace("Dog,6\n", ""))
    page.do("discard")
    page.write("cards.csv", LIST)
    assert page.changes == page.held == []


def test_where_the_file_changes_the_same_count_its_value_stands(page):
    page.step("Cat")
    page.step("Dog", -1)
    (page.game / "cards.csv").write_text("name,count\nOwl,8\nDog,6\nCat,9\n")  # and not yet noticed
    assert saved(page) == "name,count\nOwl,8\nDog,5\nCat,9\n"
    assert page.held == ["Cat: 9 in the file, yours is 4"]


def test_a_spreadsheet_that_saves_its_older_copy_is_noticed_and_the_change_can_be_put_back(page):
    for _ in range(2):
        page.step("Cat")
        page.do("save")
    assert page["draft"]["saved"] == "Saved cards.csv."
    page.write("cards.csv", "name,cost\nCat,5\nDog,6\nOwl,1\n")  # no counts are found, so each is 1
    assert not page.held
    page.write("cards.csv", LIST + "Bee,2\n")
    assert (page["draft"]["saved"], page.held) == ("", ["Cat: 3 in the file, yours is 5"])
    page.do("restore", ids=page["draft"]["held"][0]["ids"])
    assert (saved(page), page.held) == (LIST.replace("3", "5") + "Bee,2\n", [])
    page.write("cards.csv", LIST.replace("3", "8"))  # a new value is the designer's own
    assert not page.held


def test_an_older_copy_is_noticed_though_the_card_was_edited_in_it(page):
    page.step("Cat")
    page.do("save")
    page.write("cards.csv", LIST.replace("Cat", "Lynx"))
    assert page.held == ["Cat: 3 → 4"]
    page.assign("Lynx")
    assert (saved(page), page.held) == (LIST.replace("Cat,3", "Lynx,4"), [])
    page.write("cards.csv", LIST.replace("Cat,3", "Puma,4"))
    assert not page.held


def test_undo_goes_back_past_a_save_step_by_step(page):
    page.step("Cat")
    page.step("Cat")
    page.do("save")
    for expected in ("Cat: 5 → 4", "Cat: 5 → 3"):
        page.do("undo")
        assert page.changes == [expected]
    assert (saved(page), page.held) == (LIST, [])


def test_the_message_of_a_failed_save_goes_once_its_cause_has(page):
    page.step("Owl")
    page.write("cards.csv", "")
    assert saved(page) == "" and page["draft"]["refusal"]
    page.write("cards.csv", LIST)
    assert not page["draft"]["refusal"]
    assert saved(page) == LIST.replace("Owl,1", "Owl,2")


def test_the_cells_to_change_in_a_workbook_dwindle_as_they_are_changed(drive, tmp_path):
    def write(cat, dog):
        sheet = (book := xlwt.Workbook()).add_sheet("Cards")
        for row, cells in enumerate([("name", "count"), ("Cat", cat), ("Dog", dog)]):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
        book.save(tmp_path / "cards.xls")

    write(3, 6)
    page = drive(tmp_path / "cards.xls")
    page.step("Cat")
    page.step("Dog")
    page.do("save")
    for counts, left in (((3, 6), ["B2", "B3"]), ((4, 6), ["B3"])):
        write(*counts)
        page.session.read()
        assert [cell for cell in ("B2", "B3") if f"cell {cell}" in page["draft"]["refusal"]["remedy"]] == left
    write(4, 7)
    page.session.read()
    assert not (page["draft"]["refusal"] or page.changes or page.held)


def test_options_of_several_modes_are_kept_explained_and_saved(page):
    page.option("pace", "4")
    assert page["draft"]["notes"] == []
    page.option("hand", "6")
    page.do("choose", menu="mode", value="race")
    page.do("choose", menu="players", value="2")
    shown = {option["name"]: option["value"] for option in page["draft"]["options"]}
    assert shown == {"hand": "6", "pace": "2", "goal.2": "9"}
    for wrong in ("many", "1..5", "2.5"):
        with pytest.raises(DesignError):
            page.option("goal.2", wrong)
    page.option("goal.2", "12")
    page.do("choose", menu="players", value="3")
    other_mode, shared, other_players = page["draft"]["notes"]
    assert "pace (slow) does nothing in the mode 'race'" in other_mode
    assert "'hand' is shared" in shared and "changes slow too" in shared
    assert "for 2 players, so it does nothing with 3" in other_players
    expected = (
        MODES.replace("pace = 1", "pace = 4").replace("hand = 5", "hand = 6").replace("2 = 9", "2 = 12")
    )
    assert saved(page, "game.toml") == expected


def test_a_drafted_value_that_the_game_no_longer_takes_is_held(drive):
    page = drive(write_game({"cards.csv": LIST, "game.toml": '[options]\npassing = "left"\n'}))
    page.option("passing", "twin")
    page.step("Cat")
    page.write("game.toml", settings := 'kit = "draft"\n[options]\npassing = "left"\n')
    assert (page.changes, page.held) == (["Cat: 3 → 4"], ["passing: left → twin"])
    assert saved(page, "game.toml") == settings
    with pytest.raises(DesignError, match="twin"):
        page.option("passing", "twin")


def test_save_refuses_hands_that_the_deck_cannot_deal(drive):
    settings = 'kit = "shedding"\nplayers = 2\n[options]\nhand_size = 3\n'
    cards = "name,count,suit,rank\nRed 1,6,red,1\nBlue 2,6,blue,2\n"
    page = drive(write_game({"cards.csv": cards, "game.toml": settings}))
    page.option("hand_size", "7")
    assert (saved(page, "game.toml"), page.changes) == (settings, ["hand_size: 3 → 7"])
    assert "15 cards" in page["draft"]["refusal"]["cause"]
    page.option("hand_size", "4")
    assert saved(page, "game.toml") == settings.replace("3", "4")
