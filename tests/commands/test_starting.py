from pathlib import Path

import pytest
from tabletop import played
from workbench import give_playing_time, real_list, words_in, write_game

import designkit
from designkit import DesignError
from designkit.analysis.to_json import playtest_json


def plays(game):
    result = designkit.playtest(game, bots="random", games=20, jobs=1)
    assert "unfinished" not in result["endings"]
    return result


def rulebook(game):
    [path] = designkit.rulebook(game)["files"]
    return words_in(path)


def test_a_new_game_prints_plays_and_has_a_rulebook(pool):
    assert designkit.new('Kim\'s "Big" Pond')["game"] == "kim-s-big-pond"
    assert designkit.check("kim-s-big-pond")["problems"] == []
    assert designkit.print("kim-s-big-pond")["cards"] == 36
    assert plays("kim-s-big-pond")["endings"] == {"target reached": 1}
    assert "unfinished" not in played(pool, "kim-s-big-pond", games=20, train=20).endings
    give_playing_time("cards/kim-s-big-pond")
    assert 'Kim\'s "Big" Pond' in rulebook("kim-s-big-pond")


@pytest.mark.slow
@pytest.mark.parametrize(
    "cards",
    [
        "name\nOtter\n",
        "name,count\nOtter,30\n",
        'ID;Nom;Qté;"Coût ""{{ x }}"" \\"\n1;A;5;-1\n2;B;5;X\n3;C;5;2,5\n4;D;5;\n',
        "text\nA long sentence with no name.\nAnd another one, as long.\nAnd a third.\n",
    ],
)
def test_a_game_is_built_round_any_list(cards):
    Path("mine.csv").write_text(cards, "utf-8")
    designkit.new("pond", from_="mine.csv")
    assert designkit.cards("pond")["total"] == designkit.cards("mine.csv")["total"]
    assert plays("pond")["games"] == 20
    give_playing_time("cards/pond")
    assert "Setting up" in rulebook("pond")


def test_a_real_workbook_becomes_a_game():
    designkit.new("wais", from_=real_list("waisgame.xlsx"))
    assert len(plays("wais")["cards"]) == 49


def test_the_flags_that_read_a_list_and_its_art_come_along():
    files = {
        "mine.csv": "2,Otter,art\\o.png\n3,Heron,h\n",
        "art/o.png": b"1",
        "art/h.png": b"2",
        "other.png": b"3",
    }
    designkit.new("pond", from_=write_game(files) / "mine.csv", header=0, name_column="B", count_column="A")
    assert designkit.cards("pond")["total"] == 5
    assert sorted(path.name for path in Path("cards/pond").rglob("*.png")) == ["h.png", "o.png"]


def test_a_copy_of_an_example_is_the_same_game_and_can_be_changed(pool):
    designkit.new("mine", from_="michu")
    michu = playtest_json(played(pool, "michu", bots="random", games=20))
    assert plays("mine")["turns"] == michu["turns"]
    assert Path("templates/mine/card.xml.j2").exists()
    assert designkit.count("mine", "Swat: 0")["total"] == {"before": 67, "after": 63}


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("old", None, "exists already"),
        ("../up", None, "cannot be a game's name"),
        ("pond", "mitchu", "michu"),
    ],
)
def test_a_game_that_cannot_be_made_leaves_all_as_it_was(name, source, message):
    write_game({"cards.csv": "mine"}, "cards/old")
    with pytest.raises(DesignError, match=message):
        designkit.new(name, from_=source)
    assert [(path.as_posix(), path.read_text()) for path in Path().rglob("*.*")] == [
        ("cards/old/cards.csv", "mine")
    ]


def test_art_comes_along_and_prints_however_its_name_is_spelled():
    dot = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/></svg>'
    pictures = ["Otter.svg", "art/drago\u0301n.svg", "Art2/Deep/HERON.SVG"]
    cards = "name,art\nA,otter\nB,drag\xf3n.svg\nC,art2/deep/heron\n"
    designkit.new("pond", from_=write_game({"mine.csv": cards} | dict.fromkeys(pictures, dot)) / "mine.csv")
    assert all(Path("cards/pond", name).exists() for name in pictures)
    write_game({"card.xml.j2": '<card><image src="{{ art }}"/></card>'}, "templates/pond")
    assert designkit.print("pond")["warnings"] == []
