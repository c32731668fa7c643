"""The manual's examples, run as they are written."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader
from workbench import ROOT, run, write_game

import designkit

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def follow(page, *more):
    """Write the page's files and run its commands. Returns what each printed, by the command's name."""
    text = read(page)
    write_game(dict(re.findall(r"`([\w./-]+)`:\n\n```\w*\n(.*?)```", text, re.DOTALL)), ".")
    printed = {}
    for line in re.findall(r"^\$ designkit (.*)", text, re.MULTILINE):
        done = run(*shlex.split(line), *more)
        assert done.returncode == 0, done.stdout + done.stderr
        printed.setdefault(line.split()[0], []).append(done.stdout + done.stderr)
    return printed


def words_in(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())


def test_from_a_spreadsheet_to_the_table():
    printed = follow("tutorial.md")
    assert "* Drawing Shark raises" in printed["playtest"][0].split("Findings\n")[1].splitlines()[0]
    assert words_in("output/pond/cards.pdf").count("Shark") == 1
    assert Path("output/pond/print-and-play.pdf").exists()


def test_shortening_michu():
    printed = follow("tweaking.md")
    assert re.search(r"not suit: 0\n +turns +5[01]\.\d .* clear", printed["compare"][0])
    assert "The goals are met with" in printed["tune"][0]
    tuned = designkit.playtest("short", bots="random", seed=9)
    assert 45 <= tuned["turns"]["mean"] <= 55
    fewer = {card["name"]: 4 - card["count"] for card in tuned["cards"][-3:] if card["count"] < 4}
    assert fewer and all(re.search(rf"{n} . {name}", printed["print"][1]) for name, n in fewer.items())
    assert f"{67 - sum(fewer.values())} cards" in words_in("output/short/rulebook.pdf")
    assert designkit.cards("michu")["total"] == 67


def test_writing_rules():
    assert "* Seat 1 wins" in follow("rules.md")["playtest"][0]


def test_a_playtest():
    assert "3 players, 1,000 games by learner bots" in follow("playtests.md", "--train", 40)["playtest"][0]


def test_a_script():
    script = re.search(r"```python\n(.*?)```", read("python.md"), re.DOTALL)[1]
    *lengths, error = subprocess.check_output(
        [sys.executable, "-c", script], text=True, timeout=200
    ).splitlines()
    assert [line.split()[0] for line in lengths] == ["0", "4", "8"] and "Did you mean" in error


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_command_has_an_example_and_a_function():
    commands = re.findall(r"^  ([a-z]+)  ", run("--help").stdout.split("Commands:")[1], re.MULTILINE)
    assert len(commands) == 17
    for name in commands:
        assert f"designkit {name}" in run(name, "--help").stdout.split("Example")[1]
        function = {"kits": "list_kits"}.get(name, name)
        assert callable(getattr(designkit, function)) and f"`{function}`" in read("python.md")
