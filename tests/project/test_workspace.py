import os
from pathlib import Path

import pytest
from workbench import ROOT, write_game

from designkit import DesignError
from designkit.project import Reading, find_games, find_template, inside, load

LIST = "name\nOtter\n"


def test_a_game_is_found_by_name_folder_or_file(monkeypatch):
    assert "michu" in find_games()
    assert load("michu").bundled
    home = write_game({"cards/michu/pond.tsv": LIST, "cards/michu/game.toml": ""}, "home")
    monkeypatch.chdir(home)
    assert find_games() == ["michu"]
    for game in ("michu", "cards/michu", "cards/michu/game.toml", home / "cards/michu"):
        project = load(game)
        assert (project.name, project.workspace, len(project.designs), project.bare) == (
            "michu",
            home,
            1,
            False,
        )
    assert load("cards/michu/pond.tsv").title == "Michu"
    monkeypatch.chdir("cards/michu")
    assert load("michu").folder == load(".").folder == Path.cwd()


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("mitchu", "Did you mean 'michu'"),
        ("two/aa.csv", "Did you mean"),
        ("two", "a.csv, b.csv"),
        (".", "holds no"),
    ],
)
def test_a_game_that_is_not_found_gets_a_suggestion(game, message):
    write_game({"a.csv": LIST, "b.csv": LIST}, "two")
    with pytest.raises(DesignError, match=message):
        load(game)


def test_templates_are_looked_for_from_near_to_far():
    places = ["cards/pond", "templates/pond", "templates/default"]
    home = write_game(
        {"cards/pond/cards.csv": LIST} | {f"{place}/card.xml.j2": "" for place in places}, "home"
    )
    project = load(home / "cards/pond")
    for place in places:
        assert find_template(project, "card.xml.j2") == home / place / "card.xml.j2"
        (home / place / "card.xml.j2").unlink()
    assert find_template(project, "card.xml.j2") == ROOT.resolve() / "templates/default/card.xml.j2"
    assert find_template(project, "none.xml.j2") is None


@pytest.mark.parametrize(
    "path", ["../art/a.png", "..\\art\\a.png", "art/../../a.png", "C:\\a.png", "/a.png", "a\0"]
)
def test_a_path_cannot_leave_the_workspace(path):
    project = load(write_game({"cards.csv": LIST}))
    assert inside(project, "art\\a.png", project.folder) == project.folder / "art/a.png"
    with pytest.raises(DesignError, match="outside the workspace"):
        inside(project, path, project.folder)


@pytest.mark.skipif(os.name == "nt", reason="links need rights there")
def test_a_link_leaves_the_workspace_only_where_allowed():
    art, game = write_game({"a.png": b""}, "art"), write_game({"cards.csv": LIST})
    (game / "link").symlink_to(art)
    with pytest.raises(DesignError, match="allow_folders"):
        inside(load(game), "link/a.png", game)
    assert inside(load(game, Reading(allow_folder=["art"])), "link/a.png", game) == art / "a.png"
    write_game({"game.toml": 'allow_folders = ["../art"]'})
    assert inside(load(game), "link/a.png", game) == art / "a.png"
