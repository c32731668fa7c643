"""The draft, while the files change under it."""

import json
import random

import pytest
import xlwt
from workbench import write_game

from designkit.errors import DesignError
from designkit.web.preview.draft.draft_file import draft_path

LIST = "name,count\nCat,3\nDog,6\nOwl,1\n"
KNIGHTS = ["Knight,1,red", "Knight,1,blue", "Knight,1,green", "Page,2,grey"]
MODES = """players = [2, 3]
[options]
hand = 5
[modes.slow]
options = { pace = 1 }
[modes.race]
options = { pace = 2, goal = { 2 = 9, 3 = 7 } }
"""


def listed(rows):
    return "name,count,text\n" + "".join(f"{row}\n" for row in rows)


def saved(page, name="cards.csv"):
    page.do("save")
    return (page.game / name).read_text()


@pytest.fixture
def page(drive):
    return drive(write_game({"cards.csv": LIST, "game.toml": MODES}))


@pytest.mark.parametrize(
    ("rows", "stepped"),
    [
        (["Knight,1,black", *KNIGHTS], 2),
        (sorted(KNIGHTS), 0),
        (KNIGHTS[1:], 0),
        (["Knight,1,red", "Paladin,1,blue", *KNIGHTS[2:]], 1),
        (["Knight,1,green", "Knight,1,red", "Page,2,grey", "Paladin,1,blue"], 3),
        (["Knight,1,red", "Knight,1,navy", *KNIGHTS[2:]], 1),
        (["Knight,1,red", *KNIGHTS[2:]], None),
        (["Knight,1,red", *KNIGHTS[2:], "Knight,1,black"], None),
        ([*KNIGHTS, "Knight,1,blue"], None),
        (["Knight,1,pink", "Knight,1,navy", *KNIGHTS[2:]], None),
    ],
)
def test_a_step_follows_its_row_or_is_held_and_not_written(drive, rows, stepped):
    page = drive(write_game({"cards.csv": listed(KNIGHTS)}))
    page.step("blue")
    page.write("cards.csv", listed(rows))
    assert page.held == (["Knight: 1 → 2"] if stepped is None else [])
    assert saved(page) == listed(r.replace(",1,", ",2,") if at == stepped else r for at, r in enumerate(rows))


def test_rows_that_differ_only_in_their_counts_are_told_apart(drive):
    page = drive(write_game({"cards.csv": "name,count\nKnight,1\nKnight,2\nKnight,3\n"}))
    page.step("2", 5)
    page.write("cards.csv", "name,count\nKnight,4\nKnight,3\nKnight,1\nKnight,2\n")
    page.step("3", -2)
    page.step("1", 2)
    assert saved(page) == "name,count\nKnight,4\nKnight,1\nKnight,3\nKnight,7\n"
    assert page.changes == page.held == []


def test_a_rename_is_followed_and_shown(page):
    page.step("Dog")
    page.write("cards.csv", LIST.replace("Dog", "Hound"))
    assert page.changes == ["Hound (was Dog): 6 → 7"]


@pytest.mark.parametrize("seed", range(25))
def test_no_count_lands_on_another_card_and_none_is_dropped_unsaid(drive, seed):
    """The test knows each row by a serial number that the file does not have. Exact twins share one."""
    chance, serials = random.Random(seed), iter(range(10**6))

    def new_row():
        serial = next(serials)
        name = chance.choice(["Knight", "Knight", "Page", f"Card {serial}"])
        return {"serial": serial, "name": name, "count": chance.randint(1, 3), "text": f"Text {serial}"}

    def text():
        return listed(f"{row['name']},{row['count']},{row['text']}" for row in rows)

    rows = [new_row() for _ in range(6)]
    page = drive(write_game({"cards.csv": text()}))
    pending = {}  # the page's id -> the serial and the count that is wanted
    for _ in range(30):
        move = chance.choice(["step", "step", "edit", "edit", "save", "restart", "break"])
        if move == "step":
            at = chance.randrange(len(rows))
            card = page["cards"][at]["id"]
            shown = {change["id"]: int(change["wanted"]) for change in page["draft"]["changes"]}
            pending[card] = rows[at]["serial"], shown.get(card, rows[at]["count"]) + 10
            page.do("count", id=card, by=10)
        elif move == "edit":
            touched = set()
            for edit in chance.sample(["sort", "insert", "delete", "rename", "reword", "twin", "recount"], 2):
                at = chance.randrange(len(rows))
                row, twins = rows[at], [each for each in rows if each["serial"] == rows[at]["serial"]]
                if edit == "sort":
                    chance.shuffle(rows)
                elif edit == "insert" and "delete" not in touched:  # else it could pass for an edit
                    rows.insert(at, new_row())
                elif edit == "delete" and len(rows) > 3 and "insert" not in touched:
                    del rows[at]
                elif edit == "twin":
                    rows.insert(chance.randrange(len(rows)), dict(row))
                for each in twins:
                    if edit == "rename":
                        each["name"] = f"Renamed {row['serial']}"
                    elif edit == "reword":
                        each["text"] = f"Reworded {row['serial']}"
                    elif edit == "recount":
                        each["count"] += 1000
                touched.add(edit)
            page.write("cards.csv", text())
        elif move == "save":
            ids = [card["id"] for card in page["cards"]]
            for change in page["draft"]["changes"]:
                rows[ids.index(change["id"])]["count"] = pending.pop(change["id"])[1]
            assert saved(page) == text()
        elif move == "restart":
            page.restart()
        else:
            page.write("cards.csv", chance.choice(["", text().replace("count", "cuont", 1)]))
            page.write("cards.csv", text())

        serial_of = {card["id"]: row["serial"] for card, row in zip(page["cards"], rows, strict=True)}
        applied = {c["id"]: (serial_of[c["id"]], int(c["wanted"])) for c in page["draft"]["changes"]}
        held = {card for group in page["draft"]["held"] for card in group["ids"]}
        assert applied == {card: wanted for card, wanted in pending.items() if card not in held}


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


@pytest.mark.parametrize("content", ["{", '{"version": 1}', '{"version": 2}'])
def test_a_stored_draft_that_cannot_be_read_is_reported(page, content):
    page.step("Cat")
    path = draft_path(str(page.game))
    assert json.loads(path.read_text())["version"] == 1
    path.write_text(content)
    page.restart()
    assert page["draft"]["notes"] and not page.changes
    page.step("Cat")
    assert (path.read_text() == content) == ("2" in content)  # a later release's file is left alone


def test_a_discarded_change_stays_discarded_when_its_row_returns(page):
    page.step("Dog")
    page.write("cards.csv", LIST.replace("Dog,6\n", ""))
    page.do("discard")
    page.write("cards.csv", LIST)
    assert page.changes == page.held == []


def test_where_the_file_changes_the_same_count_its_value_stands(page):
    page.step("Cat")
    page.step("Dog", -1)
    (page.game / "cards.csv").write_text("name,count\nBee,2\nOwl,8\nDog,6\nCat,9\n")  # and not yet noticed
    assert saved(page) == "name,count\nBee,2\nOwl,8\nDog,5\nCat,9\n"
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
    for wrong in ("many", "1..5"):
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
