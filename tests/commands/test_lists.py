"""`cards`, `count` and `odds`, from the command line; and the examples in their manual."""

import json
import re
import shlex
from pathlib import Path

import pytest
from pypdf import PdfReader
from workbench import ROOT, run_here, write_game

LIST = "name,count,cost\nOtter,3,10\nHeron,2,2\nPike,1,\n"


def test_cards_gives_json_on_one_stream_and_its_guesses_on_the_other():
    done = run_here("cards", write_game({"pond.csv": LIST}) / "pond.csv", "--count-column", "cost", "--json")
    result = json.loads(done.stdout)
    assert (result["designs"], result["total"], result["warnings"]) == (3, 13, [])
    assert result["cards"][0]["fields"] == {"name": "Otter", "count": "3", "cost": "10"}
    assert "counts in 'cost'" in done.stderr


def test_the_make_up_is_in_the_order_of_its_numbers_with_bars_to_scale():
    lines = run_here("cards", write_game({"cards.csv": LIST}), "--by", "Cost").stdout.splitlines()[1:4]
    assert [line.split()[:3] for line in lines] == [
        ["2", "2", "33%"],
        ["10", "3", "50%"],
        ["(blank)", "1", "17%"],
    ]
    assert [line.count("█") for line in lines] == [27, 40, 13]


def test_a_cell_cannot_steer_the_terminal():
    assert "\x1b" not in run_here("cards", write_game({"cards.csv": "name,text\nOtter,\x1b[2Ja\n"})).stdout


def test_count_can_build_again_with_the_new_counts():
    game = write_game({"cards.csv": LIST})
    done = run_here("count", game, "Otter: +4", "Pike: 0", "--build")
    assert re.search(r"Otter +3 +7 +\+4", done.stdout)
    sheets = "".join(page.extract_text() for page in PdfReader("output/game/cards.pdf").pages)
    assert (sheets.count("Otter"), sheets.count("Pike")) == (7, 0)


@pytest.mark.parametrize(("change", "code"), [("Oter: 1", 1), ("Otter", 2)])
def test_one_bad_change_stops_them_all(change, code):
    game = write_game({"cards.csv": LIST})
    assert run_here("count", game, "Heron: 9", change).returncode == code
    assert (game / "cards.csv").read_text() == LIST


@pytest.mark.parametrize("page", ["lists.md", "settings.md"])
def test_the_manuals_examples_print_what_it_shows(page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    for name, content in re.findall(r"`([\w./]+)`:\n\n```\w*\n(.*?)```", text, re.DOTALL):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content, "utf-8")
    commands = re.findall(r"^\$ designkit (.*)\n((?:[^$`].*\n|\n)*)", text, re.MULTILINE)
    assert commands
    for command, shown in commands:
        done = run_here(*shlex.split(command))
        assert (done.stderr + done.stdout).replace("\\", "/").split() == shown.split()
