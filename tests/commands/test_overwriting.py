"""No command replaces a file that designkit did not make for the same game."""

import ast
import re
import shutil
from pathlib import Path

import pytest
from workbench import ROOT, write_game

import designkit
from designkit import DesignError

RULES = """
    from designkit import Game

    class Once(Game):
        def turn(self, player):
            self.end("done", winners=[player])
"""
SETTINGS = 'rulebook.minutes = 10\n[cards]\nsize = "20x20mm"\n'
PLAY = {"bots": "random", "games": 60, "jobs": 1}
WRITERS = {
    "print": designkit.print,
    "calibrate": lambda game, **flags: designkit.print(game, calibrate=True, **flags),
    "rulebook": designkit.rulebook,
    "playtest": lambda game, **flags: designkit.playtest(game, **PLAY, **flags),
    "compare": lambda game, **flags: designkit.compare(game, count="Cat: 2", **PLAY, **flags),
}


def game(cards="Cat\nDog\n", folder="game"):
    files = {"cards.csv": f"name\n{cards}", "rules.py": RULES, "game.toml": SETTINGS}
    return write_game(files | {"card.xml.j2": "<card><text>{{ name }}</text></card>"}, folder)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def images(folder):
    return sorted(path.stem for path in Path(folder).glob("*.png"))


@pytest.mark.parametrize("command", WRITERS)
def test_the_designers_files_stay(command):
    folder = write_game({"old.pdf": b"%PDF-1.4 mine", "page.html": "<!doctype html>"}, game())
    before = contents(folder)
    for path in before:
        with pytest.raises(DesignError, match="It stays as it is"):
            WRITERS[command](folder, output=path)
    assert contents(folder) == before


@pytest.mark.parametrize("command", WRITERS)
def test_an_output_is_replaced_for_its_own_game_alone(command):
    WRITERS[command](game(), output="made")
    WRITERS[command](game("Cat\nDog\nElk\n"), output="made")
    with pytest.raises(DesignError, match="made for another game, game"):
        WRITERS[command](game("Cat\nOwl\n", "other"), output="made")


@pytest.mark.parametrize("name", ["Cat.png", "quantities.csv", "backs/back.png"])
def test_an_export_into_the_art_folder_replaces_nothing_there(name):
    art = write_game({name: "front,back,count\nCat.png,,1\n"}, game() / "art")
    before = contents(art)
    with pytest.raises(DesignError, match="It stays as it is"):
        designkit.export("game", output=art)
    assert contents(art) == before


def test_another_games_export_stays():
    designkit.export(game(), output="shop")
    before = contents("shop")
    with pytest.raises(DesignError, match="another game"):
        designkit.export(game("Owl\nElk\n", "other"), output="shop")
    assert contents("shop") == before


def test_a_second_list_leaves_nothing_of_the_export_of_one():
    designkit.export(game())
    lists = (
        '[[cards]]\nlist = "cards.csv"\nsize = "20x20mm"\n[[cards]]\nlist = "more.csv"\nsize = "20x20mm"\n'
    )
    designkit.export(write_game({"game.toml": lists, "more.csv": "name\nOwl\n"}))
    assert sorted(path.name for path in Path("output/game/png").glob("[!.]*")) == ["cards", "more"]


class TestOutputsOfRelease1:
    @pytest.fixture(autouse=True)
    def at_an_o(self, tmp_path):
        shutil.copytree(ROOT / "tests/release1/workspace", tmp_path, dirs_exist_ok=True)
        shutil.move("output/harbour", "sent")

    @pytest.mark.parametrize(("command", "name"), [("print", "cards.pdf"), ("playtest", "playtest.html")])
    def test_a_file_is_replaced_for_its_own_game_alone(self, command, name):
        before = (path := Path("sent", name)).read_bytes()
        with pytest.raises(DesignError, match="did not make it for this game"):
            WRITERS[command](game(), output=path)
        WRITERS[command]("harbour", output=path)
        assert path.read_bytes() != before

    def test_a_pdf_with_the_designers_notes_stays(self):
        with Path("sent/cards.pdf").open("ab") as file:
            file.write(b"99 0 obj << /Type /Annot >> endobj\nstartxref\n0\n%%EOF\n")
        with pytest.raises(DesignError, match="did not make it"):
            designkit.print("harbour", output="sent/cards.pdf")

    def test_an_export_is_replaced_for_its_own_game_alone(self):
        before = contents("sent")
        with pytest.raises(DesignError, match="did not make it for this game"):
            designkit.export(game("Salt\nOwl\n"), output="sent/png/goods")
        assert contents("sent") == before
        designkit.count("harbour", "Silk: 0")
        designkit.export("harbour", output="sent/png")
        assert images("sent/png/goods") == ["Café", "Salt", "Wool"]

    def test_another_games_loose_image_stays(self):
        Path("fin").mkdir()
        before = Path(shutil.copy("sent/png/goods/Salt.png", "fin")).read_bytes()
        with pytest.raises(DesignError, match="did not make it for this game"):
            designkit.export(game("Salt\n"), output="fin")
        assert Path("fin/Salt.png").read_bytes() == before


_WRITING_METHODS = {
    "write_text", "write_bytes", "unlink", "rmdir", "rename", "touch", "mkdir", "symlink_to", "hardlink_to",
    "replace_file", "Transaction",
}  # fmt: skip
_WRITING_FUNCTIONS = re.compile(
    r"shutil\.(copy\w*|move|rmtree|make_archive|unpack_archive)|(np|numpy)\.save\w*"
    r"|os\.(remove\w*|replace|renames?|makedirs|link|symlink|truncate)"
)
# Files that write for themselves, and why that cannot harm a designer's file.
ALLOWED = {
    "bots/policy.py": "only into memory",
    "project/cache.py": "only inside the cache folder",
    "project/reader/formats/google.py": "only the copy of a sheet, under a name made from its address",
    "simulation/pool.py": "only removes the temporary folder that it made",
    "simulation/rules/watchdog.py": "only inside the pool's temporary folder",
    "simulation/rules/data_files.py": "only a worker's copies, in a temporary folder of its own",
}


def writes(source):
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        function = ast.unparse(call.func)
        name = function.rpartition(".")[2]
        texts = [each.value for each in (*call.args[:2], *(k.value for k in call.keywords if k.arg == "mode"))
                 if isinstance(each, ast.Constant)]  # fmt: skip
        opens = name == "open" and any(re.fullmatch(r"[bt]?(r?b?\+|[wax]\+?)[bt]?\+?", str(t)) for t in texts)
        renames = name == "replace" and "." in function and len(call.args) == 1 and not call.keywords
        if name in _WRITING_METHODS or _WRITING_FUNCTIONS.fullmatch(function) or opens or renames:
            yield f"line {call.lineno}: {function}"


@pytest.mark.parametrize(
    "line",
    [
        "p.write_text('')",
        "open(p, 'w')",
        "p.open(mode='r+b')",
        "shutil.copy2(a, b)",
        "a.replace(b)",
        "os.remove(a)",
    ],
)
def test_the_search_for_writes_finds_them(line):
    assert len(list(writes(f"{line}; open(p, 'rb'); text.replace('a', 'b')"))) == 1


def test_no_code_writes_around_the_guard():
    package = ROOT / "designkit"
    found = {
        name: calls
        for path in package.rglob("*.py")
        if not (name := path.relative_to(package).as_posix()).startswith("project/storage/")
        and (calls := list(writes(path.read_text(encoding="utf-8"))))
    }
    around = {name: calls for name, calls in found.items() if name not in ALLOWED}
    assert around == {}, (
        "Use write_output, write_outputs, write_record or write_cache from designkit.project."
    )
    assert found.keys() == ALLOWED.keys()
