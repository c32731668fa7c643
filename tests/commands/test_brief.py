"""From a list and a page of prose: `new --rules`, the brief, and the rulebook with its rulings."""

import re
from pathlib import Path

import pytest
from workbench import run_here, words_in, write_game

import designkit
from designkit.project.prose import stated_players

LIST = "Name,Qty,Mana cost,Text\nBolt,4,1,Deal 3 damage.\nSeñor,2,2,\n"
PROSE = "# Sparks\n\nFor 2–3 players. Señor pays {{ 7 * 7 }} {% raw %}.\n\n![A map](map.png)\n\n```\nx\n```\n"
RULINGS = """
exact = true
[rulings.exact]
question = "Must it be exact?"
choices = [false, true]
[rulings.dry]
question = "What if the {{ deck }} is dry?"
answer = "1. You gain # what there is."
"""


def start(name="prose.md", prose=PROSE, encoding="utf-8"):
    write_game({"list.csv": LIST, name: prose.replace("\n", "\r\n").encode(encoding)}, ".")
    done = run_here("new", "sparks", "--from", "list.csv", "--rules", name)
    assert done.returncode == 0 and "designkit brief sparks" in done.stdout, done.stderr
    with Path("cards/sparks/game.toml").open("a", encoding="utf-8") as settings:
        settings.write(RULINGS)


def book():
    return words_in(designkit.rulebook("sparks")["files"][0])


def test_the_brief_holds_the_game_and_the_manual():
    start(encoding="utf-16")
    text = Path(designkit.brief("sparks")["files"][0]).read_text("utf-8")
    assert "````text\n" + PROSE + "````" in text
    assert "`card.mana_cost`" in text and "Bolt,4,1,Deal 3 damage." in text and "players = [2, 3]" in text
    verbs = [name for name in vars(designkit.Game) if name[0] != "_"]
    assert [name for name in verbs if not re.search(rf"(`|\.|def ){name}\b", text)] == []
    assert "@effect(" in text and "[rulings.NAME]" in text and "designkit audit sparks" in text
    assert not re.search(r"\]\(\w+\.md", text)


def test_the_brief_never_runs_the_rules_and_says_when_it_has_no_prose():
    folder = write_game({"cards.csv": LIST, "rules.py": "open('ran', 'w')\ndef broken(:"})
    result = designkit.brief(folder)
    assert "def broken(:" in Path(result["files"][0]).read_text("utf-8") and not list(Path().rglob("ran"))
    assert "rules.md or rules.txt" in result["warnings"][0]


def test_the_prose_is_the_rulebook_and_the_rulings_follow_it():
    start()
    result = designkit.rulebook("sparks")
    text = words_in(result["files"][0])
    assert "Señor pays {{ 7 * 7 }} {% raw %}." in text and "map.png" in result["warnings"][0]
    answers = text.partition("Questions and answers")[2]
    assert "Must it be exact? Yes. What if the {{ deck }} is dry? 1. You gain # what there is." in answers


def test_a_text_file_is_not_markdown():
    start("prose.txt", "# of cards: 5\n[a](b) | c\n")
    assert "# of cards: 5 [a](b) | c" in book()


def test_a_text_file_with_markdown_headings_is_markdown():
    start("prose.txt", "# Sparks\n\n## Scoring\n\nAdd _all_ points.\n")
    assert "Add all points" in book() and "#" not in book().partition("Questions")[0]


@pytest.mark.parametrize("name", ["rules.txt", "Rules.TXT", "rules.md.txt"])
def test_the_brief_finds_prose_in_a_text_file(name):
    folder = write_game({"cards.csv": LIST, name: "The tallest player starts."})
    result = designkit.brief(folder)
    assert "The tallest player" in Path(result["files"][0]).read_text("utf-8") and not result["warnings"]


def test_rulings_that_are_placed_are_not_printed_again():
    start()
    template = Path("templates/sparks/rulebook.md.j2")
    template.write_text('{{ rulings("dry") }}\n\nMiddle.\n\n{{ back_cover() }}\n\nBack.', "utf-8")
    assert re.search(r"is dry\?.*Middle.*Questions and answers Must it be exact\? Yes.*Back", text := book())
    assert text.count("is dry?") == 1
    template.write_text("{{ rulings() }}", "utf-8")
    assert "Questions and answers" not in (text := book()) and text.count("Must it be exact?") == 1


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [("r.docx", b"PK", "Save it as"), ("r.txt", b"{\\rtf1 Hi}", "Save it as"), ("r.md", b" \n", "empty")],
)
def test_prose_that_cannot_be_read_makes_no_game(name, content, said):
    write_game({"list.csv": LIST, name: content}, ".")
    done = run_here("new", "sparks", "--from", "list.csv", "--rules", name)
    assert done.returncode and said in done.stderr and not Path("cards").exists()


@pytest.mark.parametrize(
    ("prose", "players"),
    [
        ("A duel. 2 players, 20 minutes.", [2, 2]),
        ("A game for 1 player.", [1, 1]),
        ("For 3 or 4 players. With 3 players, deal 7.", [3, 4]),
        ("Deal 5. With 2 players, deal 7.", None),
        ("For 2 players, deal 7. For 3 players, deal 5.", None),
    ],
)
def test_the_players_are_read_from_the_prose(prose, players):
    assert stated_players(prose) == players


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("Le Marché", "Le Marché"),
        ("**Marché**: the rules", "Marché"),
        ("Rules", "Marche"),
        ("Set-up", "Marche"),
    ],
)
def test_a_new_game_takes_its_title_from_a_heading_that_has_its_name(heading, title):
    Path("list.csv").write_text("name,count\nPear,4\n", "utf-8")
    Path("prose.md").write_text(f"# {heading}\n\nDraw a card.\n", "utf-8")
    assert designkit.new("marche", from_="list.csv", rules="prose.md")["title"] == title
    assert f'title = "{title}"' in Path("cards/marche/game.toml").read_text("utf-8")
