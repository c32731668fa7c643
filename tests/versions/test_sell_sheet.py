"""The page for publishers."""

import tomllib
from pathlib import Path

import pytest
from pond import RULES, pond
from pypdf import PdfReader
from workbench import words_in, write_game

import designkit

BOOK = """
## The idea

Race across the pond. {{ "Mind the sharks. " * 30 }}

**The first to {{ options.target }} wins.**

## Setting up

1. Shuffle.
2. Deal.

## Your turn

1. **Draw** a card.
2. Play it.
   - A detail.
"""


def test_it_comes_from_the_rulebook_and_asks_for_what_is_missing():
    pond(**{"rulebook.md.j2": BOOK, "playtests/results.csv": "players,minutes\n2,14\n2,16\n2,90\n"})
    made = designkit.rulebook("pond", sell_sheet=True)
    words = words_in("output/pond/sell-sheet.pdf")
    for part in ("Race across the pond.", "sharks. The first to 3 wins.", "2 players", "15 min", "5 cards"):
        assert part in words
    assert "1 Draw a card. 2 Play it. Components" in words and "Player 2" in words and "Shuffle" not in words
    assert words.count("Mind the sharks.") < 30 and "contact = " in made["warnings"][0]
    assert "estimate" not in " ".join(made["notes"])
    assert "minutes = " not in made["warnings"][0] and "as it was kept" not in made["warnings"][0]
    designkit.version("pond", "v1")
    assert "v1 stays as it was kept" in designkit.rulebook("pond@v1", sell_sheet=True)["warnings"][0]


def test_a_time_that_nobody_measured_is_called_an_estimate(monkeypatch):
    monkeypatch.setattr("designkit.rulebooks.playing_time.PlayingTime._find_mean_turns", lambda *_: 80)
    pond(**{"rulebook.md.j2": BOOK})
    notes = " ".join(designkit.rulebook("pond", sell_sheet=True)["notes"])
    assert "80 min, is an estimate from bots' games at 60 seconds a turn" in notes


@pytest.mark.parametrize(("heading", "warns"), [("Le Marché", True), ("MARKET: the rules", False)])
def test_it_says_when_the_rulebook_has_another_name_for_the_game(heading, warns):
    files = {"cards.csv": "name\nDuck\n", "game.toml": 'title = "Market"', "rulebook.md.j2": f"# {heading}"}
    warnings = " ".join(designkit.rulebook(write_game(files), sell_sheet=True)["warnings"])
    assert (f"“Market”, but the rulebook's cover says “{heading}”" in warnings) == warns


@pytest.mark.parametrize(("steps", "paper"), [(2, "letter"), (60, "a5")])
def test_the_designers_own_words_always_fit_on_one_page(steps, paper):
    own = (
        'players = 2\n[rulebook]\nage = 8\nminutes = 20\ncontact = "Me <me_*@example.com>"\nhook = "Hook."\n'
    )
    own += f"steps = {['Step.'] * (steps - 1) + ['77) Step.']}"
    folder = write_game({"cards.csv": "name\nDuck\nSwan\n", "game.toml": own})
    made = designkit.rulebook(folder, sell_sheet=True, paper=paper)
    words = words_in(made["files"][0])
    assert len(PdfReader(made["files"][0]).pages) == 1 and words.count("Step.") == steps
    assert "Ages 8+" in words and "Me <me_*@example.com>" in words and "77)" not in words
    assert ["crowded" in each for each in made["warnings"]] == [True] * (steps > 2)


PASTED = """Two wizards duel.
SETUP
Deal 4 cards.
Your turn:
1) Draw a card.
2) Play one, and then
rest.

End of the game

The last wizard wins.

10. Gold
30. Silver
1. Bow.
Red deck
Blue deck
"""


def test_headings_and_steps_are_found_in_plain_text():
    files = {"cards.csv": "name\nDuck\n", "rules.txt": PASTED, "rulebook.md.j2": '{{ prose("rules.txt") }}'}
    folder = write_game(files)
    made = designkit.rulebook(folder, sell_sheet=True)
    words = words_in(made["files"][0])
    assert "How it plays 1 Draw a card. 2 Play one, and then rest. How it ends The last wizard" in words
    assert "Deal 4" not in words
    assert list(tomllib.loads(made["warnings"][0].partition("add:")[2])) == ["contact", "age", "minutes"]
    book = words_in(designkit.rulebook(folder)["files"][0])
    assert "10. Gold 30. Silver 1 Bow. Red deck Blue deck" in book


def test_nothing_that_a_new_game_starts_with_is_pitched_as_fact():
    folder = write_game({"cards.csv": "name,count\nDuck,20\n", "rules.md": "Draw a card.\n"})
    designkit.new("prose", from_=folder / "cards.csv", rules=folder / "rules.md")
    made = designkit.rulebook("prose", sell_sheet=True)
    assert "players" not in words_in(made["files"][0]) and "how many play" in str(made["warnings"])
    settings = Path("cards/prose/game.toml")
    settings.write_text(settings.read_text("utf-8").replace("# players", "players"), "utf-8")
    made = designkit.rulebook("prose", sell_sheet=True)
    assert "2–4 players" in words_in(made["files"][0]) and "how many play" not in str(made["warnings"])
    designkit.new("bare", from_=folder / "cards.csv")
    with pytest.raises(designkit.DesignError, match="stand-in rules"):
        designkit.rulebook("bare", sell_sheet=True)
    for made in designkit.box("bare"), designkit.rulebook("bare"):
        words = words_in(made["files"][0])
        assert "Bare" in words and "Bid high" not in words and "2–5" not in words and "2–6" not in words


def test_rules_told_in_one_paragraph_are_not_the_hook_too():
    rules = RULES.replace("    def turn", '    """Draw until the pond is full."""\n\n    def turn')
    settings = 'players = 2\n[options]\ntarget = 3\n[rulebook]\nminutes = "5"\n'
    result = designkit.rulebook(pond(**{"rules.py": rules, "game.toml": settings}), sell_sheet=True)
    assert words_in(result["files"][0]).count("Draw until") == 1
    assert any("hook = " in warning for warning in result["warnings"])


def test_a_few_words_go_across_the_page_and_leave_no_empty_column():
    settings = '[rulebook]\nsteps = ["Quack."]\n'
    folder = write_game({"cards.csv": "name\nDuck\nSwan\n", "game.toml": settings})
    [path] = designkit.rulebook(folder, sell_sheet=True)["files"]
    lines = PdfReader(path).pages[0].extract_text(extraction_mode="layout").splitlines()
    assert any("How it plays" in line and "Components" in line for line in lines)


@pytest.mark.parametrize("ending", ["", "## End of the game\n\nIt ends when the pond is dry."])
def test_a_hook_that_says_who_wins_leaves_room_for_the_ending(ending):
    book = f"# Pond\n\nFeed ducks.\n\n**The fattest wins.**\n\n{ending}\n"
    folder = write_game({"cards.csv": "name\nDuck\n", "rulebook.md.j2": book})
    words = words_in(designkit.rulebook(folder, sell_sheet=True)["files"][0])
    assert words.count("fattest") == 1
    assert ("How it ends It ends when the pond is dry." in words) == bool(ending)


def test_beside_the_designers_own_hook_it_still_says_how_to_win():
    folder = pond(**{"rulebook.md.j2": BOOK, "playtests/results.csv": "minutes\n15\n"})
    with (folder / "game.toml").open("a") as settings:
        settings.write('hook = "Hook."\n')
    [path] = designkit.rulebook("pond", sell_sheet=True)["files"]
    assert "How it ends The first to 3 wins." in words_in(path)
