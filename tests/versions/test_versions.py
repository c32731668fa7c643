"""Named versions: keeping them, reading them again, and what changed between them."""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from pond import RULES, picture, pond
from pypdf import PdfReader
from workbench import run_here, words_in, write_game

import designkit
from designkit import DesignError
from designkit.project import load
from designkit.project.reader.formats.google import download_for
from designkit.project.versions.entering import enter_game


def on_paper(result):
    """Each card of a print, as the words that can be read on it."""
    text = "".join(page.extract_text() for file in result["files"] for page in PdfReader(file).pages)
    return Counter(re.findall(r"\[(\w+/\d/\w+)\]", text))


def contents(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and "versions" not in path.parts)
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}


def test_five_versions_with_prints_reprints_and_games_on_paper():
    lists = [
        "Duck,3,1,Quack\nShark,2,5,Bite\nFrog,2,2,Hop\n",
        "Duck,3,1,Quack\nShark,2,6,Bite\nFrog,2,2,Hop\n",  # a cell
        "Frog,4,2,Hop\nNewt,1,3,Hide\nDuck,1,1,Quack\nShark,2,6,Bite\n",  # counts, a new card, another order
        "Toad,4,2,Hop\nDuck,1,1,Quack\nShark,2,5,Bite\n",  # a new name, a card gone, a cell as it once was
        "Toad,4,2,Hop\nDuck,1,1,Quack\nShark,2,5,Bite\n",  # only the rules
    ]
    decks, names, box = [], [], Counter()
    for number, rows in enumerate(lists, 1):
        folder = pond(rows, target=3 if number < 5 else 6)
        cells = [line.split(",") for line in rows.splitlines()]
        decks.append(Counter({f"{name}/{cost}/{text}": int(count) for name, count, cost, text in cells}))
        before = contents(folder)
        if number != 3:  # which is printed without being named
            designkit.version("pond", f"v{number}", message=f"Try {number}")
        printed = designkit.print("pond", changed=number > 1)
        assert contents(folder) == before
        names.append(printed["version"])
        assert all(f"version {names[-1]} · revision" in words_in(file) for file in printed["files"])
        box = swapped(box, printed)
        assert box == decks[-1]
        typed = {"version": names[-1], "players": "2", "minutes": str(10 * number), "fun": str(number)}
        enter_game(load("pond"), typed)
    assert names == ["v1", "v2", "print-1", "v4", "v5"]

    for old, new in [(0, 1), (1, 2), (2, 3), (3, 4), (0, 4), (3, 1)]:
        reprint = designkit.print(f"pond@{names[new]}", changed=True, since=names[old])
        assert swapped(decks[old], reprint) == decks[new]
        told = designkit.version(f"pond@{names[new]}", since=names[old])
        assert (told["take_out"], told["put_in"]) == (reprint["take_out"], reprint["put_in"])
    assert designkit.print("pond", changed=True)["files"] == []  # old versions are not the last print

    listed = designkit.version("pond")
    assert listed["current"] == "v5" and listed["versions"][1]["note"] == "Try 2"
    assert on_paper(designkit.print(f"pond@{listed['versions'][2]['revisions'][0]}")) == decks[2]
    assert [(each["paper"]["minutes"], each["paper"]["fun"]) for each in listed["played"]] == [
        (10 * number, number) for number in range(1, 6)
    ]
    for game, cover in (("pond", "50 min"), ("pond@v2", "20 min")):
        book = words_in(designkit.rulebook(game)["files"][0])
        assert cover in book and f"Version v{cover[0]}" in book

    charted = designkit.version("pond", chart=True, bots="random", games=20, jobs=1)
    assert [each["bots"]["turns"]["value"] for each in charted["played"]] == [3, 3, 3, 3, 6]
    assert Path(charted["files"][0]).read_text("utf-8").count('<circle class="dot"') == 4 * 5


def swapped(deck, reprint):
    """The deck once the named cards are taken out of it, and the printed ones put in."""
    faces = {face.split("/")[0]: face for face in deck}
    out = Counter({faces[each["name"]]: each["count"] for each in reprint.get("take_out", ())})
    assert out <= deck
    return deck - out + on_paper(reprint)


def test_what_changed():
    ruling = '[rulings.tie]\nquestion = "Who wins a tie?"\nanswer = "{}"\n'
    book = {"rulebook.md.j2": "## Play\n\nDraw **{{ options.target }}** cards and pass.\n\nBe kind.\n"}
    folder = pond("Duck,3,1,Quack\nShark,2,5,Bite\nFrog,1,2,Hop\nEel,1,4,Zap\n", **book)
    (folder / "game.toml").write_text((folder / "game.toml").read_text() + ruling.format("Nobody."))
    designkit.version("pond", "v1")
    pond("Toad,1,2,Hop\nShark,1,6,<Bite>\nDuck,3,1,Quack\nNewt,2,3,Hide\n", target=5)
    (folder / "game.toml").write_text((folder / "game.toml").read_text() + ruling.format("Both."))
    (folder / "rules.py").write_text(RULES + "# later\n")
    result = designkit.version("pond", since="V1")
    assert [tuple(each.values()) for each in result["changes"]] == [
        ("Toad", "name", "Frog", "Toad"),
        ("Shark", "count", 2, 1),
        ("Shark", "cost", "5", "6"),
        ("Shark", "text", "Bite", "<Bite>"),
        ("Newt", "count", 0, 2),
        ("Eel", "count", 1, 0),
    ]
    assert result["options"] == [{"name": "target", "mode": None, "before": 3, "after": 5}]
    assert [(each["before"], each["after"]) for each in result["rulings"]] == [("Nobody.", "Both.")]
    assert result["other_files"] == ["rules.py"]
    page = Path(result["files"][0]).read_text("utf-8")
    assert "<span>Draw </span><del>3</del><ins>5</ins>" in page and "Be kind" not in page
    assert page.count("<img") == 6 and not re.search("<Bite>|Duck|rules.py", page)


def test_swaps_name_cards_as_the_deck_of_that_language_does_and_tell_two_lists_apart():
    settings = 'languages = ["en", "es"]\n[[cards]]\nlist = "cards.csv"\n[[cards]]\nlist = "drums.csv"\n'

    def write(moth, cost, rule):
        header = "name,name_es,cost,text\n"
        files = {"cards.csv": f"{header}Moth,{moth},1,a\nDrum,Tambor,1,a\n", "game.toml": settings}
        books = {"rulebook.md.j2": "Play.", "rulebook.es.md.j2": f"{rule} y roba una carta del mazo."}
        pond(**files, **books, **{"drums.csv": f"{header}Drum,Bombo,{cost},b\n"})

    def names(result):
        return [line.partition("× ")[2] for line in result["swaps"] if "×" in line]

    write("Polilla", 1, "Juega dos")
    designkit.version("pond", "v1")
    designkit.print("pond", lang="es")
    write("Mariposa", 2, "Descarta tres")
    assert names(designkit.version("pond", since="v1")) == ["Drum (drums)"] * 2
    page = designkit.version("pond", since="v1", lang="es")
    for result in page, designkit.print("pond", changed=True, lang="es"):
        assert names(result) == ["Polilla", "Bombo", "Mariposa", "Bombo"]
        assert [each["name"] for each in result["put_in"]] == ["Moth", "Drum"]
    html = Path(page["files"][0]).read_text("utf-8")
    assert page["files"][0].endswith(".es.html") and not page["warnings"]
    assert "Saca del mazo" in html and "Moth" not in html
    assert "<del>Juega dos</del><ins>Descarta tres</ins>" in html


@pytest.mark.parametrize(
    ("lists", "changes", "told"),
    [
        ({"day": "Ant,2 Bee,3", "night": "Bee,1 Owl,1"}, [], "no card to swap"),
        ({"dawn": "Ant,2 Bee,3", "night": "Bee,1 Owl,1"}, [], "no card to swap"),
        (
            {"dawn": "Bee,3", "night": "Bee,1 Owl,1 Ant,3"},
            [("Ant", "count", 2, 3), ("Ant", "list", "day", "night")],
            "Put in 1 1 × Ant Move to another deck 2 2 × Ant : day → night",
        ),
        (
            {"dawn": "Ant,2", "noon": "Bee,3", "night": "Bee,1 Owl,1"},
            [("Ant", "list", "day", "dawn"), ("Bee", "list", "day", "noon")],
            "Update your deck Move to another deck 5",
        ),
        (
            {"day": "Ant,2 Bee,1", "night": "Bee,3 Owl,1"},
            [("Bee", "count", 3, 1), ("Bee", "count", 1, 3)],
            "Bee (night) → no swap count 1 3",
        ),
    ],
)
def test_cards_that_go_to_another_list_are_told_and_a_renamed_list_is_not(lists, changes, told):
    def write(lists):
        files = {f"{name}.csv": "\n".join(["name,count", *rows.split()]) for name, rows in lists.items()}
        return write_game({**files, "game.toml": "".join(f'[[cards]]\nlist = "{each}"\n' for each in files)})

    designkit.version(write({"day": "Ant,2 Bee,3", "night": "Bee,1 Owl,1"}), "v1")
    result = designkit.version(write(lists), since="v1")
    assert [tuple(each.values())[:4] for each in result["changes"]] == changes
    assert told in " ".join(re.sub("<[^>]*>", " ", Path(result["files"][0]).read_text("utf-8")).split())
    moves = [note for note in designkit.print("game", since="v1")["notes"] if " moves " in note]
    assert moves == [f"{name} moves from {a} to {b}." for name, column, a, b in changes if column == "list"]


def test_a_renamed_column_is_one_line():
    designkit.version(write_game({"cards.csv": "name,cost,bite,legs\nAnt,1,1,6\nBee,2,2,6\n"}), "v1")
    folder = write_game({"cards.csv": "name,price,sting,legs\nAnt,1,1,6\nBee,2,2,4\n"})
    told = run_here("version", folder, "--since", "v1").stdout.split("\n\n")[0].splitlines()
    assert told[1:4] == [
        "  Moved from column 'cost' to 'price': 2 cells",
        "  Moved from column 'bite' to 'sting': 2 cells",
        "  Bee, legs: 6 → 4",
    ]


def test_the_page_of_changes_is_wholly_in_its_language():
    def write(text, size, teams):
        settings = f"""languages = ["en", "es", "fr"]
            players = [2, 3]
            options = {{ hand_size = {{ 2 = {size}, 3 = 4 }}, teams = false }}
            modes = {{ full = {{}}, quick = {{ options = {{ teams = {teams} }} }} }}
            words.es = {{ "hand size" = "mano", teams = "equipos", quick = "rápido" }}
        """
        rows = f"name,cost,text,text_es,text_fr\nDuck,1,Quack,{text}\n"
        pond(**{"game.toml": settings, "cards.csv": rows, "rulebook.md.j2": "Play."})

    write("Cua,", 5, "false")
    designkit.version("pond", "v1")
    write("Cuac,Cuac", 6, "true")
    html = Path(designkit.version("pond", since="v1", lang="es")["files"][0]).read_text("utf-8")
    text = " ".join(re.sub("<[^>]*>", " ", html.partition("<main>")[2]).split())
    assert "Mano 5 6 con 2 jugadores, 4 con 3 jugadores Equipos (rápido) no sí" in text
    assert text.endswith("añade 1 texto Cua Cuac Hecho con designkit.")


def test_a_name_that_is_kept_again_loses_no_note():
    pond()
    for note in ("Cheap Ducks", "", "Long game", "Cheap Ducks"):
        [kept] = designkit.version("pond", "Con night", message=note)["versions"]
    assert kept["note"] == "Cheap Ducks · Long game"


def test_tokens_are_not_among_the_cards_in_the_deck():
    lists = '[[cards]]\nlist = "cards.csv"\n[[cards]]\nlist = "coins.csv"\nkind = "token"\n'
    pond(**{"coins.csv": "name,count\nCoin,20\n", "game.toml": f"[options]\ntarget = 3\n{lists}"})
    assert designkit.playtest("pond", bots="random", games=10, jobs=1)["metrics"]["deck_size"]["value"] == 5


def test_the_page_for_testers_keeps_the_designers_notes_to_itself():
    pond(**{"cards.csv": "name,cost,text,notes\nDuck,1,Quack,Weak\nEel,1,Zap,\n"})
    designkit.version("pond", "v1")
    pond(**{"cards.csv": "name,cost,text,notes\nDuck,2,Quack,Secret\nEel,1,Zap,Secret\n"})
    result = designkit.version("pond", since="v1")
    page = Path(result["files"][0]).read_text("utf-8")
    assert len(result["changes"]) == 3 and "<del>1</del><ins>2</ins>" in page
    assert "Secret" not in page and "Eel" not in page

    pond(**{"cards.csv": "name,cost,text,remarks\nDuck,1,Quack,Quack\nEel,1,Zap,\n"})  # words of the card
    assert "Duck" not in Path(designkit.version("pond", since="v1")["files"][0]).read_text("utf-8")


def test_files_outside_the_folder_are_kept_too(tmp_path):
    template = '<card><image src="{{ art }}" height="20"/><text>{{ name }}</text></card>'
    arts = ["near.png", "far.png", (tmp_path / "far/full.png").as_posix()]
    rows = "name,art\n" + "".join(f"Card{number},{art}\n" for number, art in enumerate(arts))
    settings = f"""
        allow_folders = ["../../../far"]
        [[cards]]
        list = "../../data/deck.csv"
        [[cards]]
        list = "{(tmp_path / "far/more.csv").as_posix()}"
        [[cards]]
        list = "{(address := "http://127.0.0.1:9/spreadsheets/d/abc/edit#gid=0")}"
    """
    write_game(
        {"game.toml": settings, download_for(address).copy_name: "name,art\nSheet,near.png\n"},
        "ws/cards/pond",
    )
    write_game({"card.xml.j2": template, "rulebook.md.j2": "![Map](map.png)"}, "ws/templates/pond")
    write_game({"deck.csv": rows, "art/near.png": picture("red"), "map.png": picture("tan")}, "ws/data")
    far = {"far.png": picture("blue"), "full.png": picture("green"), "more.csv": "name,art\nMore,near.png\n"}
    write_game(far | {"private.png": picture("black")}, "far")
    designkit.version("ws/cards/pond", "v1")
    first = designkit.print("ws/cards/pond")
    pdf = Path(first["files"][0]).read_bytes()
    assert not first["warnings"] and first["version"] == "v1"
    assert picture("black") not in [path.read_bytes() for path in Path("ws").glob("*/*/versions/contents/*")]

    write_game({"full.png": picture("pink")}, "far")
    assert designkit.print("ws/cards/pond")["version"] == "print-1"
    Path("ws").rename("moved")
    for gone in ("moved/data", "moved/templates"):
        shutil.rmtree(gone)
    for path in [*Path("moved/cards/pond").glob("*.*"), Path("far/far.png"), Path("far/more.csv")]:
        path.unlink()
    again = designkit.print("moved/cards/pond@v1", refresh=True)
    assert not again["warnings"] and Path(again["files"][0]).read_bytes() == pdf
    assert len(PdfReader(designkit.rulebook("moved/cards/pond@v1")["files"][0]).pages) == 1


def test_a_list_among_other_files_keeps_only_what_it_uses():
    write_game(
        {"pond.csv": "name,art\nDuck,duck.png\n", "duck.png": picture("red"), "tax.txt": "x"}, "Downloads"
    )
    before = contents("Downloads")
    assert "output" in designkit.version("Downloads/pond.csv", "v1")["notes"][0]
    assert contents("Downloads") == before and not Path("Downloads/versions").exists()
    assert len(list(Path("output/pond/versions/contents").iterdir())) == 3  # two files, and their listing
    write_game({"pond.csv": "name,art\nSwan,\n"}, "Downloads")
    assert designkit.cards("Downloads/pond.csv@v1")["cards"][0]["name"] == "Duck"


def test_a_version_is_read_only():
    folder = pond()
    designkit.version("pond", "v1")
    for command in (
        ("count", "pond@v1", "Duck: 9"),
        ("looks", "pond@v1", "--copy", "plain"),
        ("version", "pond@v1", "v2"),
    ):
        done = run_here(*command)
        assert done.returncode == 1 and "stays as it was kept" in done.stderr
    load("pond@v1").lists[0].path.write_text("name\nEdited in the cache\n")
    assert designkit.cards("pond@v1")["total"] == 5
    assert designkit.version("pond", "V1", message="Same")["versions"][0]["note"] == "Same"
    (folder / "cards.csv").write_text("name\nOther\n")
    with pytest.raises(DesignError, match="a version 'v1' already"):
        designkit.version("pond", "V1")


def test_names_are_safe_on_every_system():
    pond()
    for name in ("", "a/b", "a\\b", "..", "v1.", "CON", "nul.1", "a:b", "a@b", "a?", "now", "x" * 41, "-x"):
        with pytest.raises(DesignError, match="cannot be a version's name"):
            designkit.version("pond", name)
    assert not Path("cards/pond/versions").exists()
    for name in ("1.10", "Essen demo", "cafe\u0301", "संस्करण"):
        designkit.version("pond", name)
    assert [load(f"pond@{name}").version for name in ("essen DEMO", "CAF\xc9")] == ["Essen demo", "caf\xe9"]
    write_game({"me@home.csv": "name\nDuck\n"}, ".")
    assert designkit.cards("me@home.csv")["total"] == 1


def test_damage_and_later_formats_are_told_and_spoil_no_other_version():
    for number in (1, 2, 3, 4):
        store = pond(f"Duck,{number},1,Quack\n") / "versions"
        designkit.version("pond", f"v{number}")
    record = json.loads((store / "v1.version.json").read_text())
    assert record["version"] == 1
    (store / "v1.version.json").write_text(json.dumps(record | {"version": 2}))
    (store / "v2.version.json").write_text("{")
    (store / "out.version.json").write_text(
        json.dumps(record | {"folders": {"/etc": record["folders"]["."]}})
    )
    next(p for p in store.glob("contents/*") if b"Duck,3" in p.read_bytes()).write_text("name\nSwan\n")
    for name, cause in (("v1", "later release"), ("v2", "damaged"), ("v3", "damaged"), ("out", "damaged")):
        with pytest.raises(DesignError, match=cause):
            load(f"pond@{name}")
    with pytest.raises(DesignError, match="exists already"):
        designkit.version("pond", "v1")
    assert len(designkit.version("pond")["warnings"]) == 2 and designkit.cards("pond@v4")["total"] == 4


KILLED = """
import os, sys, designkit
steps, replace = iter(range(int(sys.argv[1]))), os.replace
os.replace = lambda *paths: os._exit(9) if next(steps, None) is None else replace(*paths)
designkit.version("pond", "v2")
"""


@pytest.mark.slow
def test_a_kill_at_any_step_loses_no_version():
    store = pond() / "versions"
    designkit.version("pond", "v1")
    pond("Swan,7,1,Hiss\n", target=4)
    shutil.copytree(store, "before")
    for step in range(4):  # two files, their listing and the record
        shutil.rmtree(store)
        shutil.copytree("before", store)
        assert subprocess.run([sys.executable, "-c", KILLED, str(step)], check=False).returncode == 9
        listed = designkit.version("pond")
        assert [each["name"] for each in listed["versions"]] == ["v1"] and not listed["warnings"]
        designkit.version("pond", "v2")
        assert [designkit.cards(f"pond@{name}")["total"] for name in ("v1", "v2")] == [5, 7]
        assert not list(store.rglob(".designkit-*"))


def test_a_print_goes_on_where_no_version_can_be_kept():
    pond(versions="a file in the way")
    printed = designkit.print("pond")
    assert printed["cards"] == 5 and printed["version"] is None
    assert "No version could be kept" in printed["warnings"][0]


def test_testers_see_a_row_with_no_copies_as_no_card():
    pond("Duck,3,1,Quack\nShark,2,5,Bite\nOwl,0,2,Hoot\nIdea,0,9,Secret\n")
    designkit.version("pond", "v1")
    folder = pond("Duck,3,1,Quack\nShark,0,5,Bite\nOwl,1,2,Hoot\nPlan,0,9,Secret\n")
    (folder / "game.toml").write_text("players = [2, 5]\n")
    page = Path(designkit.version("pond", since="v1")["files"][0]).read_text("utf-8")
    assert re.findall(r'alt="([^"]+)"', page) == ["Shark, before", "Owl, now"]
    assert ">Gone<" in page and ">New<" in page and "Plan" not in page and "–5" in page


def test_swaps_tell_namesakes_apart_by_what_is_printed_on_them():
    rows = "name,count,cost,text,notes\nFox,2,2,Run away.,a\nFox,2,{},Hide in the hedge.,b\nOwl,{},1,Hoot.,\n"
    game = write_game({"cards.csv": rows.format(3, 1)})
    designkit.print(game)
    (game / "cards.csv").write_text(rows.format(4, 2))
    for result in designkit.version(game, since="print-1"), designkit.print(game, changed=True):
        swaps = [line.strip() for line in result["swaps"] if "×" in line]
        assert swaps == ["2 × Fox (cost 3)", "2 × Fox (cost 4)", "1 × Owl"]


def test_the_name_of_a_forgotten_print_is_not_given_to_another_deck():
    game = write_game({"cards.csv": "name\nFox\n"})
    assert designkit.print(game)["version"] == "print-1"
    (game / "versions/print-1.version.json").unlink()
    (game / "cards.csv").write_text("name\nOwl\n")
    assert designkit.print(game)["version"] == "print-2"


@pytest.mark.parametrize(
    ("setting", "named", "is_swapped"),
    [
        ('[cards]\nsize = "bridge"', "cards.size", True),
        ('[goals]\nturns = "2..9"', "goals.turns", False),
        ('[words.en]\ndeck = "pond"', "words.en", False),
    ],
)
def test_any_setting_that_differs_is_named(setting, named, is_swapped):
    settings = pond() / "game.toml"
    designkit.version("pond", "v1")
    settings.write_text(settings.read_text().replace("target = 3", "target = 4") + setting)
    result = designkit.version("pond", since="v1")
    assert result["other_settings"] == [named] and bool(result["put_in"]) == is_swapped
    assert ("differ only in their look" in Path(result["files"][0]).read_text("utf-8")) == is_swapped


def test_a_second_list_does_not_make_the_first_one_s_settings_differ():
    first = 'list = "cards.csv"\nsize = "bridge"\n'
    folder = write_game({"cards.csv": "name\nDuck\n", "game.toml": f"[cards]\n{first}"})
    designkit.version(folder, "v1")
    (folder / "game.toml").write_text(f"[[cards]]\n{first}")
    assert designkit.version(folder, since="v1")["other_settings"] == []
    (folder / "coins.csv").write_text("name\nCoin\n")
    (folder / "game.toml").write_text(f'[[cards]]\n{first}[[cards]]\nlist = "coins.csv"\n')
    assert designkit.version(folder, since="v1")["other_settings"] == ["cards"]


def test_a_renamed_game_has_not_changed_and_a_copy_suggests_its_own_name():
    designkit.new("pond", kit="draft")
    designkit.version("pond", "v1")
    for parent in map(Path, ("cards", "templates")):
        (parent / "pond").rename(parent / "lake")
    result = designkit.version("lake", since="v1")
    assert (result["current"], result["other_files"]) == ("v1", [])
    assert designkit.version("lake", "v1", message="Renamed")["kept"] == "v1"
    designkit.new("sea", from_="lake@v1")
    assert set(re.findall(r"designkit (?:build|compare) (\w+)", Path("cards/sea/game.toml").read_text())) == {
        "sea"
    }


def test_a_game_that_has_lost_its_list_still_names_its_versions():
    folder = pond()
    designkit.version("pond", "Essen")
    (folder / "cards.csv").unlink()
    with pytest.raises(DesignError, match=r"versions are: Essen.*new pond-again --from pond@Essen"):
        designkit.version("pond")


def test_a_revision_on_the_table_cannot_be_made_to_stand_for_other_files():
    pond()
    revision = designkit.print("pond")["revision"]
    designkit.version("pond", "v1")
    pond("Duck,9,1,Quack\n")
    with pytest.raises(DesignError, match="revision on the sheets of version print-1"):
        designkit.version("pond", revision.upper())
    listed = designkit.version("pond", "v2")["versions"]
    assert [each["same_as"] for each in listed] == ["v1", None, None]
    assert load(f"pond@{revision}").version == "print-1"
