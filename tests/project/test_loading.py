"""A game is the same whatever names it, and nothing that its designer meant is passed over in silence."""

import os
from dataclasses import asdict
from pathlib import Path

import pytest
import xlsxwriter
from workbench import write_game

import designkit
from designkit import DesignError
from designkit.project import Reading, load, reading_notes
from designkit.project.changes.card_tables import save_role

LIST = "name,copies,owned,points,notes\nOtter,3,1,2,secret\nHeron,2,5,1,\n"
SETTINGS = """
    title = "Pond Life"
    kit = "draft"
    players = [2, 3]
    [cards]
    count = "owned"
    size = "tarot"
    roles = { hide = "notes", cost = "pionts" }
    [print]
    paper = "a3"
"""


def workbook(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row.split(","))


def whole(project):
    """All but how it was named, and the name of its output folder."""
    return asdict(project) | {"name": "", "named_list": None}


@pytest.mark.parametrize("settings_name", ["game.toml", "Game.toml", "game.toml.txt", "GAME.TOML.TXT"])
@pytest.mark.parametrize("list_name", ["cards.csv", "My list.txt", "data/deck.csv"])
def test_a_name_a_folder_and_a_list_give_the_same_game(settings_name, list_name):
    named = "" if list_name == "cards.csv" else f'\n    list = "{list_name}"'
    settings = SETTINGS.replace("[cards]", f"[cards]{named}")
    folder = write_game({settings_name: settings, list_name: LIST}, "cards/pond")
    first, *others = (load(game) for game in ("pond", folder, folder / list_name, folder / settings_name))
    assert all(whole(other) == whole(first) for other in others)
    assert (first.title, first.kit, first.printing) == ("Pond Life", "draft", {"paper": "a3"})
    assert (first.lists[0].size, [design.count for design in first.designs]) == ("tarot", [1, 5])
    assert ["Did you mean 'points'" in warning for warning in first.warnings] == [True]


@pytest.mark.parametrize("by_list_first", [False, True])
@pytest.mark.parametrize("path", ["pond/cards.csv", "pond/Pond.csv", "cards/pond/deck.csv"])
def test_a_folder_and_its_only_list_have_one_title_and_one_print_record(path, by_list_first):
    folder = write_game({Path(path).name: LIST}, Path(path).parent)
    assert whole(load(path)) == whole(load(folder)) and load(path).title == "Pond"
    first, second = (path, folder) if by_list_first else (folder, path)
    designkit.print(first)
    assert designkit.print(second, changed=True)["put_in"] == []


def test_a_list_that_merely_lies_in_a_folder_keeps_its_own_title():
    write_game({"pond.csv": LIST}, "Downloads")
    write_game({"one.csv": LIST, "two.csv": LIST}, "cards/drafts")
    assert [load(path).title for path in ("Downloads/pond.csv", "cards/drafts/one.csv")] == ["Pond", "One"]


def test_a_workbook_with_an_entry_for_each_sheet_is_the_same_game_by_its_name():
    entries = (
        f'[[cards]]\nsheet = "{name}"\nsize = "{size}"\n' for name, size in (("A", "mini"), ("B", "tarot"))
    )
    folder = write_game({"game.toml": "".join(entries)})
    workbook(folder / "deck.xlsx", {"A": ["name,count", "Otter,2"], "B": ["name,count", "Heron,3"]})
    assert whole(load(folder / "deck.xlsx")) == whole(load(folder))
    assert [cards.size for cards in load(folder).lists] == ["mini", "tarot"]
    assert [cards.size for cards in load(folder / "deck.xlsx", Reading(sheet="b")).lists] == ["tarot"]


def test_one_of_several_lists_has_its_own_settings_and_a_stranger_is_told_that_it_has_none():
    settings = '[[cards]]\nlist = "cards.csv"\n[[cards]]\nlist = "coins.csv"\nkind = "token"\n'
    write_game({"game.toml": settings} | dict.fromkeys(("cards.csv", "coins.csv", "old.csv"), "name\nA\n"))
    part, stranger = load("game/coins.csv"), load("game/old.csv")
    assert [cards.kind for cards in part.lists] == ["token"] and "name its folder" in reading_notes(part)[-1]
    assert "belongs to another list" in stranger.warnings[0]


def test_a_broken_game_toml_stops_its_list_too_since_it_may_hide_columns():
    write_game({"game.toml": '[cards]\nroles = { hide = "notes"', "cards.csv": LIST})
    with pytest.raises(DesignError, match=r"game\.toml, line 2"):
        designkit.print("game/cards.csv")


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("rulebook.md", "rulebook.md.j2"),
        ("Rulebook.md.j2.txt", "rulebook.md.j2"),
        ("card.xml", "card.xml.j2"),
        ("back.j2", "back.xml.j2"),
        ("settings.toml", "game.toml"),
        ("game (1).toml", "game.toml"),
        ("game.toml.rtf", "game.toml"),
        ("rule.py", "rules.py"),
        *((name, None) for name in ("rulebook.pdf", "rules.txt", "card.png", "pyproject.toml", "cards.xml")),
    ],
)
def test_a_file_with_nearly_the_right_name_is_named(name, meant):
    warnings = load(write_game({"cards.csv": "name\nA\n", name: ""})).warnings
    assert [warning.split()[-1] for warning in warnings] == ([meant] if meant else [])


def test_a_second_game_toml_and_a_template_behind_a_look_are_named():
    files = {"game.toml": '[cards]\nlook = "plain"', "game.toml.txt": "", "card.xml.j2": "<card/>"}
    project = load(write_game({"cards.csv": "name\nA\n"} | files))
    assert "game.toml.txt: This is not used" in project.warnings[0]
    assert "card.xml.j2 is not used, since the cards have the look 'plain'" in reading_notes(project)[-1]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ('[options]\nx = 1\ntitle = "A"\nplayers = [2, 3]', ["line 3: 'title'", "line 4: 'players'"]),
        ('[phrases]\nkit = "duel"', ["line 2: 'kit'"]),
        ('[modes.a.options]\nsize = "tarot"', ["line 2: 'size'"]),
        ('[words.es]\nplayers = "jugadores"', []),
        ("[options]\nversion = 3\nsize = 7\nmargin = 2\nturn_limit = 9", []),
    ],
)
def test_a_key_that_slipped_under_a_table_is_named_unless_the_rules_use_it(settings, named):
    rules = "self.players, self.options.turn_limit, numbers.margin"
    warnings = load(write_game({"cards.csv": "name\nA\n", "game.toml": settings, "rules.py": rules})).warnings
    assert len(warnings) == len(named) and all(map(str.__contains__, warnings, named))


def test_each_sheet_keeps_the_roles_that_were_chosen_for_it():
    rows = ["name,count,Mana,Gold,Notes", "Otter,2,1,3,x"]
    workbook("deck.xlsx", {"Spells": rows, "Big units": [rows[0], "Heron,1,2,4,y"]})
    Path("game.toml").write_text('[cards.roles]\nhide = "Notes"\n')
    for index, header, role in ((0, "Mana", "cost"), (1, "Gold", "cost"), (0, "Notes", None)):
        project = load("deck.xlsx")
        save_role(project, project.lists[index], header, role)
    assert [(cards.roles, cards.printed) for cards in load("deck.xlsx").lists] == [
        ({"cost": "Mana"}, {}),
        ({"cost": "Gold"}, {"Notes": False}),
    ]


def test_a_workbook_that_is_newer_than_its_csv_file_is_named():
    game = write_game({"cards.csv": "name\nOtter\n", "cards.xlsx": "never opened"})
    for seconds, warnings in ((1000, 0), (3000, 1)):
        os.utime(game / "cards.csv", (2000, 2000))
        os.utime(game / "cards.xlsx", (seconds, seconds))
        assert sum("newer than cards.csv" in text for text in load(game).warnings) == warnings


def test_a_second_list_in_a_game_s_folder_is_named_until_it_is_read():
    others = dict.fromkeys(("spells.csv", "rates.csv", "~$spells.xlsx", "cards.tsv"), LIST)
    folder = write_game({"cards.csv": LIST, "rules.py": 'RATES = "rates.csv"', **others})
    assert reading_notes(load(folder))[-1].startswith("Not read as cards: spells.csv. ")
    (folder / "game.toml").write_text('[[cards]]\nlist = "cards.csv"\n[[cards]]\nlist = "spells.csv"\n')
    assert load(folder).notes == ()


def test_a_change_to_a_card_that_was_not_read_names_what_was_left_out():
    workbook("book.xlsx", {"Cards": LIST.splitlines(), "Tools": ["Tool,Weight", "Axe,2", "Saw,3"]})
    with pytest.raises(DesignError, match=r"Left out of book\.xlsx: sheet 'Tools'"):
        designkit.count("book.xlsx", "Axe: 3")
