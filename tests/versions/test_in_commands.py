"""Versions in the commands that stamp, copy, compare and playtest."""

from pathlib import Path

from pond import picture, pond
from workbench import run_here, words_in, write_game

import designkit

FEW = "--bots", "random", "--games", 60, "--jobs", 1


def test_a_stamp_names_the_version_on_each_card_and_calls_for_no_reprint():
    pond()
    designkit.version("pond", "Essen")
    assert words_in(designkit.print("pond", stamp=True)["files"][0]).count("Essen") == 5 + 1
    pond(target=4)
    assert designkit.print("pond", stamp=True, changed=True)["put_in"] == []


def test_a_version_is_copied_out_with_the_files_that_lay_elsewhere():
    write_game({"game.toml": '[cards]\nlist = "../../data/deck.csv"\n'}, "cards/pond")
    write_game({"deck.csv": "name,art\nDuck,duck.png\n", "art/duck.png": picture("red")}, "data")
    designkit.version("pond", "v1")
    write_game({"deck.csv": "name\nSwan\n", "art/duck.png": picture("blue")}, "data")
    designkit.new("again", from_="pond@v1")
    assert designkit.cards("again")["cards"][0]["name"] == "Duck"
    assert Path("cards/again/art/duck.png").read_bytes() == picture("red")
    designkit.new("copy", from_="pond")
    assert designkit.version("copy")["versions"] == []


def test_compare_lists_the_changes_and_playtest_the_games_on_paper():
    pond(**{"playtests/results.csv": "version,minutes,fun,comments\nv1,25,4,Too <short>\n"})
    designkit.version("pond", "v1")
    pond("Duck,3,2,Quack\nShark,2,5,Bite\n", target=5)
    said = run_here("compare", "pond@v1", "pond", *FEW).stdout
    assert "Target: 3 → 5\n  Duck, cost: 1 → 2" in said and "+2.0" in said
    assert "Duck, cost: 1 → 2" in Path("output/pond@v1/compare.html").read_text("utf-8")
    assert "v1: 1 game on paper, 25 min, fun 4.0 of 5" in run_here("playtest", "pond", *FEW).stdout
    assert "Too &lt;short&gt;" in Path("output/pond/playtest.html").read_text("utf-8")
