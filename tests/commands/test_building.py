import json
import re
from pathlib import Path

import pypdfium2
import pytest
from workbench import run, run_here, write_game

import designkit
from designkit import DesignError

QUICK = {"games": 20, "bots": "random", "jobs": 1, "paper": "a4"}
GAME = {
    "cards.csv": "name,count,name_es\nAnt,7,Hormiga\nBee,4,Abeja\n",
    "game.toml": 'players = 2\nlanguages = ["en", "es"]\nrulebook.minutes = 10\n',
    "card.xml.j2": '<card><text y="30">FRONT {{ name }}</text></card>',
    "back.xml.j2": '<card><text y="30">BACK {{ name }}</text></card>',
    "rules.py": """
        from designkit import Game

        class Draw(Game):
            def setup(self):
                self.shuffle(self.deck)

            def turn(self, player):
                player.hand.append(self.deck.draw())
                if not self.deck:
                    self.end("deck ran out", winners=[player])
    """,
}


def pages(path):
    pdf = pypdfium2.PdfDocument(Path(path).read_bytes())
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]


def output():
    paths = (path for path in Path("output").rglob("[!.]*") if "versions" not in path.parts)
    return {path: path.read_bytes() for path in paths if path.is_file()}


def test_one_count_changes_sheets_components_and_playtest():
    folder = write_game(GAME)
    for ants in (7, 12):
        designkit.count(folder, f"Ant: {ants}")
        [game] = designkit.build(folder, **QUICK)["games"]
        assert " ".join(pages("output/game/cards.pdf")).count("FRONT Ant") == ants
        assert " ".join(pages("output/game/cards.es.pdf")).count("FRONT Hormiga") == ants
        assert f"{ants} × Ant" in " ".join(pages("output/game/rulebook.pdf"))
        assert game["playtests"][0]["turns"]["mean"] == ants + 4
        assert f"{ants + 4}" in re.findall(
            r"\d+", Path("output/game/playtest.html").read_text(encoding="utf-8")
        )


def test_every_game_language_and_mode_is_built_and_listed():
    modes = '[modes.easy]\nrules = "Draw"\n[modes."very hard"]\nrules = "Draw"\n'
    write_game(GAME | {"game.toml": GAME["game.toml"] + modes}, "cards/bugs")
    write_game({"cards.csv": "name\nRock\n"}, "cards/rocks")
    done = run_here("build", "--games", 20, "--bots", "random", "--jobs", 1)
    printed = ["cards", "rulebook", "print-and-play"]
    expected = [f"bugs/{name}{lang}.pdf" for lang in ("", ".es") for name in printed]
    expected += [
        "bugs/playtest.html",
        "bugs/playtest-very-hard.html",
        *(f"rocks/{name}.pdf" for name in printed),
    ]
    paths = [Path("output", name) for name in expected]
    assert done.stderr.splitlines()[-len(paths) :] == [f"Made {path}" for path in paths]
    assert set(output()) == set(paths)
    assert "Rocks has no rules.py, so there is no playtest." in done.stderr


@pytest.mark.slow
def test_an_example_builds_from_an_empty_folder():
    done = run(
        "build", "hearts", "--games", 20, "--bots", "random", "--jobs", 1, "--paper", "letter", "--json"
    )
    result = json.loads(done.stdout)
    assert result["games"][0]["editions"][0]["cards"] == 52
    assert pypdfium2.PdfDocument(result["files"][1])[0].get_size() == (612, 792)


@pytest.mark.parametrize("rules", ["One", "One {{ page_break() }} Two"], ids=["odd pages", "three pages"])
@pytest.mark.parametrize("extra", ["", " {{ page_break() }} More"])
def test_print_and_play_keeps_backs_behind_their_fronts(rules, extra):
    files = {name: text for name, text in GAME.items() if name != "rules.py"}
    designkit.build(write_game(files | {"rulebook.md.j2": f"Rule {rules}{extra}"}), lang="en", **QUICK)
    texts = pages("output/game/print-and-play.pdf")
    first = len(texts) - 4  # 11 cards fill two sheets
    assert first % 2 == 0
    assert f"{first + 1}–{len(texts)} 11 cards" in texts[0]
    assert "flipping on the long edge" in texts[0]
    assert any("Rule One" in text for text in texts[2:first])
    sides = [(text.count("FRONT"), text.count("BACK")) for text in texts[first:]]
    assert sides == [(9, 0), (0, 9), (2, 0), (0, 2)]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ('[cards]\nback = ""', "a una sola cara"),
        ('[print]\nlayout = "fold"', "Dobla"),
        ('[print]\nflip = "short"', "borde corto"),
    ],
)
def test_the_guide_suits_the_sheets(settings, words):
    files = {"cards.csv": GAME["cards.csv"], "game.toml": GAME["game.toml"] + settings}
    result = designkit.build(write_game(files), lang="es", **QUICK)
    assert words in pages("output/game/print-and-play.es.pdf")[0]
    assert result["warnings"] == []


@pytest.mark.parametrize(
    ("damage", "flags", "message"),
    [
        ({"game.toml": '[cards]\nlist = "gone.csv"'}, {}, r"gone\.csv"),
        ({"cards.csv": "name,count\nAnt,-1\n"}, {}, r"cards\.csv, line 2"),
        ({"card.xml.j2": "<card>\n{{ nmae }}</card>"}, {}, r"card\.xml\.j2, line 2"),
        ({"rulebook.es.md.j2": "\n\nHola\n{{ total('Wasp') }}"}, {}, r"rulebook\.es\.md\.j2, line 2"),
        ({"rules.py": GAME["rules.py"].replace("player.hand", "player.hnad")}, {}, r"rules\.py, line 8"),
        ({}, {"players": 9}, "not 9"),
    ],
)
def test_a_fault_replaces_nothing(damage, flags, message):
    folder = write_game(GAME)
    write_game(dict.fromkeys(("cards.pdf", "rulebook.pdf", "playtest.html"), b"earlier"), "output/game")
    before = output()
    write_game(damage)
    with pytest.raises(DesignError, match=message):
        designkit.build(folder, **QUICK, **flags)
    assert output() == before


def test_a_file_that_cannot_be_written_puts_the_others_back():
    designkit.print(write_game(GAME), size="mini")
    write_game({"playtest.html/in the way": b""}, "output/game")
    before = output()
    with pytest.raises(DesignError, match=r"playtest\.html"):
        designkit.build(write_game(GAME), **QUICK)
    assert output() == before


def test_a_broken_game_does_not_stop_the_others():
    write_game({"a.csv": "name,count\nAnt,-1\n", "b.csv": "name,count\nBee,1\n"}, ".")
    done = run_here("build", "a.csv", "b.csv", "c.csv")
    assert done.returncode == 1
    assert all(
        words in done.stderr for words in ("a.csv, line 2", "Not built: a.csv, c.csv", "Built: output")
    )
    assert {path.parent.name for path in output()} == {"b"}


def test_the_games_that_were_built_are_told_in_full_beside_one_that_failed():
    write_game({"a.csv": "name,count\nAnt,-1\n", "b.csv": "name,count\nBee,TBD\nCod,2\n"}, ".")
    done = run_here("build", "a.csv", "b.csv")
    assert "3 cards on 1 sheet" in done.stdout
    assert "'TBD' is not a number" in done.stderr
    assert [f"Made {path}" in done.stderr for path in output()] == [True] * 3
    assert run_here("build", "a.csv", "b.csv", "--json").stdout == ""


def test_a_usual_language_for_printing_does_not_narrow_a_build():
    files = {"cards.csv": GAME["cards.csv"], "game.toml": GAME["game.toml"] + '[print]\nlang = "es"'}
    [game] = designkit.build(write_game(files), **QUICK)["games"]
    assert [edition["lang"] for edition in game["editions"]] == ["en", "es"]


def test_two_games_of_one_name_each_get_an_output_folder():
    write_game({"one/a.csv": "name\nAnt\n", "two/a.csv": "name\nBee\n"}, ".")
    assert len(designkit.build("one/a.csv", "two/a.csv", "./one/a.csv")["games"]) == 2
    assert "Bee" in pages("output/two-a/cards.pdf")[0]
    assert "Ant" in pages("output/a/cards.pdf")[0]
