"""The manual's examples, run as they are written."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from tabletop import played, playtested
from workbench import ROOT, give_playing_time, run_here, words_in, write_game

import designkit

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def follow(page, *more, **own):
    return follow_text(read(page), *more, **own)


def follow_text(text, *more, **own):
    """Write the text's files and run its commands, with `more` flags for those that play, and their `own`.

    Returns what each printed, by the command's name.
    """
    write_game(dict(re.findall(r"`([\w./-]+)`:\n\n```\w*\n(.*?)```", text, re.DOTALL)), ".")
    printed = {}
    for line in re.findall(r"^\$ designkit (.*)", text, re.MULTILINE):
        command = line.split()[0]
        flags = more if command in ("playtest", "compare", "tune", "build") else ()
        done = run_here(*shlex.split(line), *flags, *own.get(command, ()))
        assert done.returncode == 0, done.stdout + done.stderr
        if command == "new":
            give_playing_time(Path("cards", line.split()[1]))
        printed.setdefault(command, []).append(done.stdout + done.stderr)
    return printed


def test_from_prose_to_a_checked_playtest():
    road = read("tutorial.md").split("\n## ")[1]
    start, rest = road.split("Two files come back")
    written, rest = rest.split("### 3.")
    follow_text(start)
    assert "Actions happen and are discarded" in Path("output/picnic/brief.md").read_text("utf-8")
    follow_text(written)
    audited = run_here("audit", "picnic")
    assert (
        audited.returncode == 1 and "1 problem:\n  1. Second Helpings says “Draw 2 cards”" in audited.stdout
    )
    rules = Path("cards/picnic/rules.py")
    mend = re.search(r"change `(.*?)` to `(.*?)`", rest).groups()
    rules.write_text(rules.read_text("utf-8").replace(*mend), "utf-8")
    give_playing_time(rules.parent)
    printed = follow_text(rest, "--bots", "random", "--games", 60)
    assert "is the round finished?" in printed["compare"][0]
    book = words_in("output/picnic/rulebook.pdf")
    assert "Food goes on your blanket" in book and "is the round finished?" in book


@pytest.mark.slow
def test_from_a_spreadsheet_to_the_table_on_a_kit():
    # So few games widen the interval of the gap by 0.03, so the goal of 0.12 is widened alike.
    tune = "--games", 600, "--trials", 40, "--goal", "seat_gap=..0.15"
    few = {"playtest": ("--games", 600), "tune": tune, "build": ("--games", 30)}
    printed = follow_text(read("tutorial.md").split("\n## ")[2], "--bots", "random", **few)
    assert "* Shark is too strong" in printed["playtest"][0].split("Findings\n")[1].splitlines()[0]
    assert "The goals are met" in printed["tune"][0]
    assert designkit.cards("pond")["cards"][-1]["fields"]["Cost"] not in ("2", "3")
    assert words_in("output/pond/cards.pdf").lower().count("duck") == 8
    assert Path("output/pond/print-and-play.pdf").exists()


def margin(games):
    """Four standard errors of the mean length of Michu, whose games vary by about 27 turns."""
    return 4 * 27 / games**0.5


@pytest.mark.slow
def test_shortening_michu():
    printed = follow("tweaking.md", "--games", 200, tune=("--games", 600))
    compared = printed["compare"][0]
    unchanged = re.search(r"^unchanged\n +Turns +([\d.]+)(.*?)\n\n", compared, re.MULTILINE | re.DOTALL)
    no_specials = re.search(r"not suit: 0 copies\n +Turns +([\d.]+) .* clear", compared)
    assert float(unchanged[1]) == pytest.approx(66, abs=margin(200))
    assert float(no_specials[1]) == pytest.approx(51, abs=margin(200))
    # Now and then chance alone gives a finding, and so something to mend.
    assert ("200 games are too few to tell" in unchanged[2]) == ("* " not in unchanged[2])
    assert "The goals are met with" in printed["tune"][0]
    tuned = designkit.playtest("short", bots="random", games=600, seed=9)  # other games than tune's
    assert 45 - margin(600) <= tuned["turns"]["mean"] <= 55 + margin(600)
    fewer = {card["name"]: 4 - card["count"] for card in tuned["cards"][-3:] if card["count"] < 4}
    assert fewer and all(re.search(rf"{n} . {name}", printed["print"][1]) for name, n in fewer.items())
    assert f"{67 - sum(fewer.values())} cards" in words_in("output/short/rulebook.pdf")
    assert designkit.cards("michu")["total"] == 67


@pytest.mark.slow
def test_versions():
    printed = follow("versions.md", "--bots", "random", "--games", 60)
    assert "2 × Swat" in printed["version"][1] and "Swat, count: 4 → 2" in printed["compare"][0]
    assert "How it plays" in words_in("output/pond/sell-sheet.pdf")


def test_writing_rules():
    assert "* Seat 1 wins" in follow("rules.md", "--games", 400)["playtest"][0]


def test_rulings():
    ranked = follow("rulings.md", "--games", 600)["compare"][0]
    assert "Must you land on the goal exactly?" in ranked.split("These change the game")[1].split("\n\n")[0]


def test_a_playtest():
    assert (
        "3 players, 1,000 games by random bots" in follow("playtests.md", "--bots", "random")["playtest"][0]
    )


@pytest.mark.parametrize("page", ["kits.md", "components.md", "exports.md"])
def test_the_commands_of_a_page_run(page):
    assert follow(page, "--bots", "random", "--games", 30)


def test_each_recipe_plays_to_its_end(pool):
    follow("recipes.md")
    write_game(
        {"rules.py": "\n\n".join(re.findall(r"```python\n(.*?)```", read("recipes.md"), re.DOTALL))},
        "recipes",
    )
    for mode in ("market", "draft", "teams", "board", "reaction"):
        assert playtested(pool, "recipes", mode=mode, games=25, bots="random")["win_rate"] == 1, mode
        # A learner may pass for ever in the market.
        result = playtested(pool, "recipes", mode=mode, games=25, train=25)
        assert result["win_rate"] > 0.5 and result["decisions"]["options"] > 1.5, mode


def test_a_kit_learns_the_manuals_phrase(pool):
    designkit.new("mine", kit="deck-builder")
    cards = Path("cards/mine/cards.csv")
    cards.write_text(cards.read_text("utf-8").replace("+2 Coins", "Pick two pockets"), "utf-8")
    assert played(pool, "mine", bots="random", games=2).setup.unplayed
    write_game({"rules.py": re.search(r"```python\n(.*?)```", read("kits.md"), re.DOTALL)[1]}, "cards/mine")
    assert not played(pool, "mine", bots="random", games=2).setup.unplayed


@pytest.mark.slow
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
    commands = re.findall(r"^  ([a-z]+)  ", run_here("--help").stdout.split("Commands:")[1], re.MULTILINE)
    assert len(commands) == 22
    for name in commands:
        assert f"designkit {name}" in run_here(name, "--help").stdout.split("Example")[1]
        function = {"kits": "list_kits"}.get(name, name)
        assert callable(getattr(designkit, function)) and f"`{function}`" in read("python.md")
