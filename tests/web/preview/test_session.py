"""What the page shows, apart from the draft."""

from workbench import write_game

from designkit.project import Reading
from designkit.web.preview.background.figures import metric_table
from designkit.web.preview.background.jobs import DownloadJob

LIST = "name,count\nCat,3\nDog,6\n"
RULES = """
from designkit import Game, bot

class Quick(Game):
    def turn(self, player):
        self.end("done", [player])

@bot
def eager(game, player, question, options):
    return options[0]
"""


def test_a_game_may_start_broken(drive):
    page = drive(write_game({"cards.csv": "name,count\nCat,-1\n"}))
    assert "line 2" in page["error"]["place"]
    page.write("cards.csv", LIST)
    page.draw()
    assert page["error"] is None


def test_bad_rows_are_marked_at_their_cells_and_the_good_ones_are_drawn(drive):
    rows = "".join(f"Bad {n},blurple\n" for n in range(35))
    files = {"cards.csv": f"name,colour\n{rows}Good,red\n", "card.xml.j2": '<card fill="{{ colour }}"/>'}
    page = drive(write_game(files))
    page.draw()
    first, *_, good = (page[f"sides:{card['id']}"] for card in page["cards"])
    assert page["error"] is None and good["front"] and not good["failure"]
    assert first["failure"]["place"].endswith("cards.csv, line 2 (cell B2)")

    page.write("card.xml.j2", "<card>{{ colur }}</card>")
    page.draw()
    assert "card.xml.j2" in page["error"]["place"]


def test_a_card_too_large_for_the_paper_is_warned_of(drive):
    page = drive(write_game({"cards.csv": LIST, "game.toml": '[cards]\nsize = "300x400mm"\n'}))
    page.draw()
    assert page["sheets"] is None and "fit" in page["warnings"][0]


def test_a_download_carries_the_warnings_of_its_command():
    from designkit import export

    game = write_game({"cards.csv": LIST, "card.xml.j2": "<card/>", "game.toml": '[cards]\nsize = "31x47mm"'})
    made = []
    DownloadJob(str(game), Reading(), "tgc", "en").run(made.append)
    assert made[0].warnings == export(game, to="tgc")["warnings"] != []


def test_a_typo_in_the_rules_leaves_the_bots_menu_alone(drive):
    page = drive(write_game({"cards.csv": LIST, "rules.py": RULES}))
    page.do("choose", menu="bots", value="eager")
    for rules in (RULES + "def (", RULES):
        page.write("rules.py", rules)
        assert page["game"]["menus"]["bots"]["chosen"] == "eager"


def test_the_rulebook_is_followed_while_any_tab_shows_it(drive, monkeypatch):
    page, calls = drive(write_game({"cards.csv": LIST})), []
    monkeypatch.setattr(page.session.rulebook, "follow", lambda *_: calls.append("follow"))
    monkeypatch.setattr(page.session.rulebook, "stop", lambda: calls.append("stop"))
    for tab, is_open in (("a", True), ("b", True), ("a", False), ("b", False)):
        page.do("rulebook", tab=tab, open=is_open)
        page.draw()
    assert calls == ["follow", "follow", "follow", "stop"]


def test_an_ending_that_vanishes_is_shown_first():
    def figures(turns, ending):
        values = {"seat_gap": 0.1, "turns": turns, "win_rate": 1, f"endings.{ending}": 1}
        metrics = {name: {"value": v, "interval": (v - 0.01, v)} for name, v in values.items()}
        return {"games": 500, "metrics": metrics}

    table = metric_table(figures(60, "empty deck"), figures(30, "target"))
    assert [(row["name"], row["saved"]["value"], row["now"]["value"], row["clear"]) for row in table] == [
        ("endings.empty deck", 0, 1, True),
        ("endings.target", 1, 0, True),
        ("turns", 30, 60, True),
        ("seat_gap", 0.1, 0.1, False),
    ]
