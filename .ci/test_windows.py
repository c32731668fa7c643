"""The same commands on Linux and on Windows' Python, with the same results. `.ci/windows` runs these."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, ImageChops
from workbench import ROOT, give_playing_time

WINDOWS = ["wine", os.environ["WINDOWS_PYTHON"]]
# Windows' code page has neither the Polish nor the Greek letters.
GAME = "Żółw Ω"
AWKWARD = "Café & %OS% $5 ^Note!"
LIST = f"""\
name,count,type,points,art,text
Żubr,12,Beast,2,żubr.png,
Piñata,10,Toy,3,party-popper,Draw a card.
Ωμέγα,8,Toy,,omega,1 point for each Beast.
{AWKWARD},6,Toy,1,coffee,
""".replace("\n", "\r\n")
SETTINGS = """\
title = "Żółw — ω"
kit = "draft"
players = 2

[cards]
look = "fantasy"

[options]
hand_size = 4
rounds = 2

[rulebook]
minutes = 10
""".replace("\n", "\r\n")


class Computer:
    """One system's Python, in a workspace of its own."""

    def __init__(self, python, folder, cache):
        self.python, self.folder = python, folder
        self.environment = os.environ | {"DESIGNKIT_CACHE": cache}
        self.game = folder / "cards" / GAME
        (self.game / "art").mkdir(parents=True)
        (self.game / "cards.csv").write_bytes(LIST.encode())
        (self.game / "game.toml").write_bytes(SETTINGS.encode())
        Image.radial_gradient("L").convert("RGB").save(self.game / "art" / "żubr.png")
        for part in ("cards", "templates"):
            shutil.copytree(ROOT / part / "michu", folder / part / "michu")
        give_playing_time(folder / "cards" / "michu")

    def run(self, *arguments, code=0):
        done = subprocess.run(
            [*self.python, *arguments], cwd=self.folder, env=self.environment, input="", capture_output=True,
            encoding="utf-8", timeout=300, check=False,
        )  # fmt: skip
        assert done.returncode == code and "Traceback" not in done.stderr, done.stdout + done.stderr
        return done

    def designkit(self, *words):
        return json.loads(self.run("-m", "designkit", *words, "--json").stdout)

    def path(self, named):
        return self.folder / named.removeprefix("Z:").replace("\\", "/")

    def pages(self, *words):
        """The text and the pixels of each page that the command makes."""
        document = pypdfium2.PdfDocument(self.path(self.designkit(*words)["files"][0]).read_bytes())
        return [(page.get_textpage().get_text_range(), page.render(1.5).to_pil()) for page in document]


@pytest.fixture
def linux(tmp_path, tmp_path_factory):
    return Computer([sys.executable], tmp_path / "linux", f"{tmp_path_factory.getbasetemp()}/linux")


@pytest.fixture
def windows(tmp_path, tmp_path_factory):
    return Computer(WINDOWS, tmp_path / "Łukasz's games", f"Z:{tmp_path_factory.getbasetemp()}/Łukasz")


def same_pixels(one, other):
    return one.size == other.size and not ImageChops.difference(one, other).getbbox(alpha_only=False)


def test_it_is_windows_without_utf_8(windows):
    said = windows.run("-c", "import sys; print(sys.platform, open(sys.executable).encoding)").stdout
    assert said.split() == ["win32", "cp1252"]


@pytest.mark.parametrize("command", ["print", "rulebook"])
@pytest.mark.parametrize(("game", "phrase"), [(GAME, "Żółw"), ("michu", "Michu")], ids=["kit", "michu"])
def test_pages_are_the_same(linux, windows, command, game, phrase):
    words = (command, game, "--paper", "a4")  # which otherwise follows the system's region
    expected, found = linux.pages(*words), windows.pages(*words)
    assert any(phrase.casefold() in text.casefold() for text, _ in found)
    for number, (one, other) in enumerate(zip(expected, found, strict=True), 1):
        assert one[0] == other[0], f"page {number}"
        assert same_pixels(one[1], other[1]), f"page {number}"


def test_images_and_their_names_are_the_same(linux, windows):
    expected, found = (
        {Path(file.replace("\\", "/")).name: each.path(file) for file in result["files"]}
        for each in (linux, windows)
        for result in [each.designkit("export", GAME, "--to", "png")]
    )
    assert found.keys() == expected.keys() >= {"Żubr.png", "Ωμέγα.png", "quantities.csv"}
    assert found["quantities.csv"].read_bytes() == expected["quantities.csv"].read_bytes()
    assert same_pixels(Image.open(found["Żubr.png"]), Image.open(expected["Żubr.png"]))


def test_count_changes_one_cell_and_only_that_is_printed_again(windows):
    windows.designkit("print", GAME)
    windows.designkit("count", GAME, "Ωμέγα: 9")
    assert (windows.game / "cards.csv").read_bytes() == LIST.replace("Ωμέγα,8", "Ωμέγα,9").encode()
    again = windows.designkit("print", GAME, "--changed")
    assert (again["put_in"], again["take_out"]) == ([{"name": "Ωμέγα", "count": 1}], [])


def test_a_list_that_another_program_holds_open_is_left_whole(windows):
    script = "import sys, designkit.cli; held = open(sys.argv.pop()); designkit.cli.main()"
    done = windows.run("-c", script, "count", GAME, "Żubr: 1", f"cards/{GAME}/cards.csv", code=1)
    assert "holds this file open" in done.stderr
    assert (windows.game / "cards.csv").read_bytes() == LIST.encode()
    assert sorted(each.name for each in windows.game.iterdir()) == ["art", "cards.csv", "game.toml"]


@pytest.mark.parametrize("game", [GAME, "michu"], ids=["kit", "rules"])
def test_a_playtest_gives_the_same_figures(linux, windows, game):
    words = ("playtest", game, "--bots", "random", "--games", "60")
    expected, found = linux.designkit(*words, "--jobs", "1"), windows.designkit(*words, "--jobs", "2")
    assert found["games"] == 60
    for key in ("turns", "seats", "endings", "decisions", "cards", "metrics"):
        assert rounded(found[key]) == rounded(expected[key]), key
    assert found["game"] in windows.path(found["files"][0]).read_text("utf-8")


def rounded(figures):
    """The systems' logarithms and roots differ in their last bits."""
    return json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 9))


def test_cmd_takes_an_awkward_name_in_a_printed_command_as_text(windows):
    words = ("--bots", "random", "--count", f"{AWKWARD}: 60", "--jobs", "1")
    printed = windows.designkit("playtest", GAME, *words, "--games", "2")["replay"]
    paste = "import subprocess, sys; subprocess.check_call(f'{sys.executable} -m {sys.argv[1]}', shell=True)"
    pasted = json.loads(windows.run("-c", paste, f"{printed.replace(' K ', ' 1 ')} --json").stdout)
    assert AWKWARD in " ".join(pasted["story"])
    assert pasted["story"] == windows.designkit("replay", GAME, "1", *words)["story"]


def test_the_learner_learns(windows):
    """Its figures depend on the library for linear algebra, so they are not compared."""
    words = ("--bots", "learner,random", "--train", "400", "--games", "200", "--jobs", "2")
    assert windows.designkit("playtest", GAME, *words)["bots"]["learner"]["interval"][0] > 0.5
