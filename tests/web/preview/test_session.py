"""What the page shows, apart from the draft."""

import io
import threading
from types import SimpleNamespace

import pytest
from pypdf import PdfReader
from workbench import write_game

import designkit
from designkit.project import Reading, load
from designkit.web.preview.background.playtest_figures import metric_table
from designkit.web.preview.downloads import DownloadJob, PrintChoices
from designkit.web.preview.watching import FileWatcher
from designkit.web.rulebook_pages import RulebookJob, RulebookPages
from designkit.web.tasks import Cancelled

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


def test_the_page_shows_all_that_check_reports(drive):
    rows = f"Cat,3,{'word ' * 900},,\nDog,1,{{nonesuch}},,dog.png\nCat,1,Purr,Ronronea,\n"
    page = drive(
        write_game(
            {"cards.csv": f"name,count,text,text_es,art\n{rows}", "game.toml": 'languages = ["en", "es"]'}
        )
    )
    page.do("choose", menu="lang", value="es")
    page.draw()
    checked = designkit.check(page.game, lang="es")
    faces = [page[f"sides:{card['id']}"][side] for card in page["cards"] for side in ("front", "back")]
    shown = {problem["text"] for face in faces for problem in face["problems"]}
    assert shown == {problem["text"] for problem in checked["problems"]} != set()
    assert set(page["warnings"]) == set(checked["warnings"]) != set()


def test_the_modules_and_data_files_of_the_rules_are_followed():
    rules = f"from lib.effects import draw\nopen('data/table.dat')\n{RULES}"
    files = {"cards.csv": LIST, "rules.py": rules, "lib/effects.py": "draw = 1", "data/table.dat": "1"}
    project, watcher = load(write_game(files)), FileWatcher()
    digests = {watcher.add_rules(project, playing=True)}
    for name, text in (
        ("lib/effects.py", "draw = ("),
        ("lib/effects.py", "draw = 200"),
        ("data/table.dat", "20"),
    ):
        watcher.changed()
        (project.folder / name).write_text(text)
        assert watcher.changed()
        digests.add(watcher.add_rules(project, playing=True))
    assert len(digests) == 4


def test_a_log_that_the_rules_write_starts_no_new_playtest():
    game = write_game({"cards.csv": LIST, "rules.py": f"open('log.txt', 'a').write('x')\n{RULES}"})
    project, watcher = load(game), FileWatcher()
    before = watcher.add_rules(project, playing=False)
    for text, playing in (("x", True), ("xx", False)):
        (game / "log.txt").write_text(text)
        assert watcher.add_rules(project, playing) == before


def test_a_download_carries_the_warnings_of_its_command():
    game = write_game({"cards.csv": LIST, "card.xml.j2": "<card/>", "game.toml": '[cards]\nsize = "31x47mm"'})
    made = []
    DownloadJob(str(game), Reading(), "tgc").run(made.append)
    assert made[0].messages == designkit.export(game, to="tgc")["warnings"] != []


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


def test_the_rulebook_is_shown_and_downloaded_before_any_bot_is_trained(monkeypatch, tmp_path):
    monkeypatch.setenv("DESIGNKIT_CACHE", str(tmp_path / "cache"))
    rules = RULES.replace(
        'self.end("done", [player])', 'player.choose("Stop?", [0, 1]) and self.end("done", [])'
    )
    game, made, passes = str(write_game({"cards.csv": LIST, "rules.py": rules})), [], []
    pages = RulebookPages(lambda state: None)

    def run(job, timeout):
        passes.append(len(pages.state["pages"]))
        if job.may_train:
            raise Cancelled
        job.run(made.append)
        return made

    with pytest.raises(Cancelled):
        pages._typeset(
            SimpleNamespace(run=run, cancelled=threading.Event()),
            RulebookJob(game, Reading(), load(game), "en"),
        )
    assert passes == [0, len(made[0].files)] and made[0].files
    DownloadJob(game, Reading(), "rulebook").run(made.append)
    assert made[1].messages == made[0].warnings != []


def test_a_changed_phrase_starts_a_new_playtest(drive, no_playtests):
    settings = 'kit = "draft"\n[phrases]\n"Purr" = "Gain 1 point."\n'
    page = drive(write_game({"cards.csv": "name,count,text\nCat,60,Purr.\n", "game.toml": settings}))
    for text in (settings, settings + "# the same", settings.replace("1 point", "2 points")):
        page.write("game.toml", text)
        page.session.work()
    assert len(no_playtests) == 2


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


def test_downloads_stamp_cards_name_no_flag_and_say_what_the_playing_time_rests_on():
    files = {"cards.csv": "name,count,text,notes\nAnt,2,Dig.,ask Bo\n", "game.toml": "players = [2, 5]\n"}
    game, made = write_game(files | {"playtests/results.csv": "players,minutes\n2,20\n"}), []
    DownloadJob(str(game), Reading(), "sheets", PrintChoices(stamp=True)).run(made.append)
    DownloadJob(str(game), Reading(), "sell-sheet").run(made.append)
    sheets, sell_sheet = (" ".join(each.messages) for each in made)
    assert "its menu in Looks" in sheets and "--" not in sheets
    assert PdfReader(io.BytesIO(made[0].data)).pages[0].extract_text().count("print-1") == 3
    assert "None was timed with 5 playing" in sell_sheet
