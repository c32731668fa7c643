import re

import pytest
from workbench import ROOT, write_game

from designkit import DesignError
from designkit.project import Range, Reading, load, pick_mode, pick_players, translate
from designkit.project.settings import schema


def game(settings, cards="name,count\nOtter,3\n", **flags):
    return load(write_game({"game.toml": settings, "cards.csv": cards}), Reading(**flags))


def test_a_mode_takes_what_it_does_not_say_from_the_game():
    project = game("""
        players = [2, 3]
        [options]
        hand_size = 5
        target = { 2 = 20, 3 = 15 }
        [goals]
        turns = "40..60"
        tracked.bids = "..5%"
        [modes.long]
        [modes.party]
        players = [5, 8]
        options = { hand_size = 3 }
        goals = { turns = 9 }
    """)
    usual, party = pick_mode(project), pick_mode(project, "party")
    assert (usual.name, pick_players(usual), pick_players(party)) == ("long", 3, 5)
    assert usual.options_for(2) == {"hand_size": 5, "target": 20}
    assert party.goals == {"turns": Range(9, 9), "tracked.bids": Range(None, 0.05)}
    with pytest.raises(DesignError, match="'target' has no value for 5 players"):
        party.options_for(5)
    with pytest.raises(DesignError, match="2 to 3 players, not 9"):
        pick_players(usual, 9)
    with pytest.raises(DesignError, match="Did you mean 'party'"):
        pick_mode(project, "prty")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('\n\n# titel\ntitel = "A"', "line 2: There is no key 'titel'.\nDid you mean 'title'"),
        ('[theme]\npaper = "a"\n[print]\npaper = 4', "line 4: 'print.paper' cannot be 4"),
        ('[[cards]]\nsize = "a"\n[[cards]]\nsize = true', "line 4: 'cards.size' cannot be true"),
        ("[print]\nplayers = [2, 4]", "belongs at the top"),
        ('layout = "duplex"', r"belongs under \[print\]"),
        ('name = "Pirates"', "game's name, write 'title'"),
        ("hand_size = 5", r"go under \[options\]"),
        ("players = [\n4,\n2]", "line 1: 'players' cannot be"),
        ("[modes.a]\nrule = 'A'", "line 2: .*\nDid you mean 'rules'"),
        ('[goals]\nturns = "60..40"', "line 2: .* backwards"),
        ("[goals]\nturns = 40..60", "line 2: (.|\n)* in quotes"),
        ("players = 2-4", r"players = \[2, 4\]"),
        ("title = “A”", "straight quotes"),
        ('[cards]\nlist = "data\\cards.csv"', "with / in place"),
        ('[cards]\nlist = "gone.csv"', "line 2: The list .*gone.csv does not exist"),
        ("cards = 3", "must be a table"),
        ("[options]\nrate = nan", "cannot be nan"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="nesting"),
    ],
)
def test_a_fault_is_named_with_its_line(settings, message):
    with pytest.raises(DesignError, match=message) as caught:
        game(settings)
    assert "game.toml" in caught.value.place


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_may_be_saved_as_notepad_saves_them(encoding):
    assert game('title = "Café"\r\nplayers = 2\r\n'.encode(encoding)).title == "Café"


def test_keys_override_guesses_and_flags_override_keys():
    settings = '[cards]\nname = "b"\ncount = "c"\nheader = 1\nskip_rows = [3]\nback = false\n'
    cards = "name,b,c,d\nA,B,2,7\nC,D,3,1\n"
    assert [(d.name, d.count) for d in game(settings, cards).designs] == [("B", 2)]
    [flagged] = game(settings, cards, count_column="d").lists
    assert (flagged.designs[0].count, flagged.back) == (7, "")


def test_a_translation_takes_its_columns_place_or_falls_back():
    project = game('languages = ["en", "es"]', "Name,Text,Name (es),text_es\nOtter,Swim,Nutria,\n")
    spanish, [warning] = translate(project.designs[0], "es", project)
    assert (spanish.name, spanish.texts["name"], spanish.cells) == (
        "Nutria",
        "Nutria",
        {"Name": "Nutria", "Text": "Swim"},
    )
    assert "cell D2" in warning
    english, warnings = translate(project.designs[0], None, project)
    assert (english.cells, warnings) == ({"Name": "Otter", "Text": "Swim"}, [])
    french, [warning] = translate(project.designs[0], "fr", project)
    assert french.cells == english.cells
    assert "no columns like text_fr" in warning
    with pytest.raises(DesignError, match="not a language's code"):
        translate(project.designs[0], "../x", project)


def test_the_version_of_the_format_is_optional_and_a_later_one_is_named_before_its_keys():
    assert load(write_game({"cards.csv": "name\nA\n", "game.toml": "version = 1"})).title == "Game"
    with pytest.raises(DesignError, match=r"line 2: This file is from a later release"):
        load(write_game({"game.toml": "holograms = true\nversion = 2"}))
    with pytest.raises(DesignError, match="this file's format, which is 1"):
        load(write_game({"game.toml": 'version = "0.3 beta"'}))


def test_the_manual_lists_every_key():
    text = (ROOT / "docs/settings.md").read_text("utf-8")
    tables = (schema.GAME, *schema.TABLES.values(), schema.keys_of(["modes", "any"]))
    assert [key for table in tables for key in table if not re.search(rf"`\[*{key}[]`.]", text)] == []
