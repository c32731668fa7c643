"""Versions in the commands that stamp, copy, compare and playtest."""

import re
import time
from dataclasses import replace
from pathlib import Path

import pytest
from pond import RULES, picture, pond
from workbench import run_here, words_in, write_game

import designkit
from designkit.project import load
from designkit.simulation.setup import make_setup
from designkit.simulation.table_records import Answer, Ending, TableRecord

FEW = "--bots", "random", "--games", 60, "--jobs", 1


def test_a_stamp_names_the_version_on_each_card_and_calls_for_no_reprint():
    pond()
    designkit.version("pond", "Essen")
    assert words_in(designkit.print("pond", stamp=True)["files"][0]).count("Essen") == 5 + 1
    pond(target=4)
    assert designkit.print("pond", stamp=True, changed=True)["put_in"] == []


def test_an_old_version_is_found_by_the_revision_of_its_own_print():
    pond()
    designkit.version("pond", "v1")
    pond("Newt,1,1,Hide\n")
    assert designkit.cards(f"pond@{designkit.print('pond@v1')['revision']}")["total"] == 5


def test_a_version_is_copied_out_with_the_files_that_lay_elsewhere():
    write_game({"game.toml": '[cards]\nlist = "../../data/deck.csv"\n'}, "cards/pond")
    write_game({"deck.csv": "name,art\nDuck,duck.png\n", "art/duck.png": picture("red")}, "data")
    designkit.version("pond", "v1")
    write_game({"deck.csv": "name\nSwan\n", "art/duck.png": picture("blue")}, "data")
    designkit.new("again", from_="pond@v1")
    assert designkit.cards("again")["cards"][0]["name"] == "Duck"
    assert Path("cards/again/art/duck.png").read_bytes() == picture("red")
    designkit.new("copy", from_="pond")
    assert designkit.version("copy")["versions"] == []


def test_compare_lists_the_changes_and_playtest_the_games_on_paper():
    pond(**{"playtests/results.csv": "version,minutes,fun,comments\nv1,25,4,Too <short>\n"})
    designkit.version("pond", "v1")
    pond(target=5, **{"cards.csv": "name,count,cost,text,Notes\nDuck,3,2,Quack,Hush\nShark,2,5,Bite,\n"})
    said = run_here("compare", "pond@v1", "pond", *FEW).stdout
    assert "Target: 3 → 5\n  Duck, cost: 1 → 2" in said and "+2.0" in said
    page = Path("output/pond@v1/compare.html").read_text("utf-8")
    assert "Duck, cost: 1 → 2" in page and "<h2>pond@v1</h2>" in page and "\npond@v1\n" in said
    assert not re.search("Hush|[Uu]nchanged|Keep the game", said + page)
    assert "v1: 1 game on paper, 25 min, fun 4.0 of 5" in run_here("playtest", "pond", *FEW).stdout
    assert "Too &lt;short&gt;" in Path("output/pond/playtest.html").read_text("utf-8")


def test_a_game_at_the_table_counts_for_the_version_whose_rules_it_had(monkeypatch):
    def played(minutes):
        project = load("pond")
        key, answers = make_setup(project, project.modes[0], 2).key, [Answer(1, 0, "Play", 0)]
        record = TableRecord("", "", time.time(), {}, "", 2, key, 0, 1, [], {}, answers, seconds=60 * minutes)
        return replace(record, ending=Ending("target", [1, 2] if minutes > 10 else [], [], 3))

    pond()
    records = [played(10)]  # before it was named
    designkit.version("pond", "v1")
    records.append(played(20))
    pond(target=4)
    records.append(played(30))  # never kept
    pond(target=5)
    records.append(played(40))
    monkeypatch.setattr("designkit.analysis.versions.load_records", lambda _: (records, []))
    table = {each["version"]: each["table"] for each in designkit.version("pond")["played"]}
    assert {name: each["minutes"] for name, each in table.items()} == {"v1": 15, "not known": 30, "now": 40}
    assert (table["v1"]["first_seat_wins"], table["v1"]["known_winners"]) == (1, 2)
    assert table["now"]["first_seat_wins"] == 0.5  # a tie
    pond(**{"rules.py": RULES.replace("[player]", "self.players")})
    records[:] = [played(20)]
    team = designkit.version("pond", chart=True, bots="random", games=2, jobs=1)["played"][-1]["table"]
    assert (team["first_seat_wins"], team["together"]) == (1, True)


def test_bots_who_win_together_stand_beside_people_with_the_whole_win():
    rules = RULES.replace("[player]", "self.players")
    pond(**{"rules.py": rules, "playtests/results.csv": "players,winner\n2,won\n2,lost\n"})
    run_here("playtest", "pond", *FEW)
    table = Path("output/pond/playtest.html").read_text("utf-8").partition('id="by-version"')[2]
    assert re.search(r"<td>1 of 2</td>.*turns</td><td>100(\.0)?%</td>", table, re.S)
    assert "turns, won 100.0%" in run_here("version", "pond", "--chart", *FEW).stdout
    assert "Games won" in Path("output/pond/versions.html").read_text("utf-8")


def test_each_version_s_own_rules_tell_whether_a_seat_can_win():
    rows = "version,players,winner\nv1,2,we all won\nv1,2,2\nv2,2,2\nv2,2,1\nv2,2,lost\n"
    folder = pond(**{"playtests/results.csv": rows})
    designkit.version(folder, "v1")
    (folder / "rules.py").write_text(RULES.replace("[player]", "self.players"))
    made = designkit.version(folder, "v2", chart=True, bots="random", games=2, jobs=1)
    assert [warning.partition("(cell ")[2][:2] for warning in made["warnings"]] == ["C4", "C5"]
    wins = [(each["paper"]["first_seat_wins"], each["paper"]["known_winners"]) for each in made["played"]]
    assert wins == [(0.5, 2), (0, 1)]


def test_testers_are_told_of_a_change_that_only_the_program_has():
    designkit.version(folder := pond(), "v1")
    kept = (folder / "rules.py").read_text()
    for rules in (kept, kept.replace(">=", ">")):
        (folder / "rules.py").write_text(rules)
        page = Path(designkit.version(folder, since="v1")["files"][0]).read_text("utf-8")
        assert ("the computer plays have changed" in page) == (rules != kept)


def test_the_chart_says_how_many_played_where_that_differs():
    rows = "version,players,minutes\nv1,2,20\nv2,3,40\nv2,5,50\n"
    folder = write_game({"playtests/results.csv": rows})
    for name in ("v1", "v2"):
        (folder / "cards.csv").write_text(f"name\nDuck {name}\n")
        designkit.version(folder, name)
    page = Path(designkit.version(folder, chart=True)["files"][0]).read_text("utf-8")
    assert re.search(r">20(\.0)? \(2 players\)<.*>45(\.0)? \(3–5 players\)<", page, re.S)


def test_a_version_from_before_the_kit():
    folder = write_game({"cards.csv": "name,count,cost,attack,health\nAnt,20,1,1,1\n"})
    designkit.version(folder, "v1")
    (folder / "game.toml").write_text('kit = "duel"\nplayers = [2, 2]\n')
    changed = {option["name"] for option in designkit.version(folder, since="v1")["options"]}
    assert changed - {"players"} == {"kit"}
    with pytest.raises(designkit.DesignError, match="v1 was kept without rules") as refusal:
        designkit.playtest(f"{folder}@v1", bots="random", games=2, jobs=1)
    assert "game.toml" not in str(refusal.value)


def test_games_stay_with_their_mode_when_modes_are_added_renamed_reordered_and_dropped():
    def keep(name, **targets):
        modes = "".join(f"[modes.{mode}]\noptions = {{ target = {n} }}\n" for mode, n in targets.items())
        pond(**{"game.toml": f"players = 2\n[options]\ntarget = 1\n{modes}", "playtests/results.csv": rows})
        designkit.version("pond", name)

    rows = "version,mode,minutes\nv1,,10\nv2,basic,20\nv2,long,90\nv3,long,80\nv3,full,30\n"
    keep("v1")
    keep("v2", basic=2, long=5)
    keep("v3", long=5, full=3)
    keep("v4", full=4, epic=5)
    listed = designkit.version("pond")
    minutes = {(e["version"], e["mode"]): e["paper"]["minutes"] for e in listed["played"] if e["paper"]}
    full, long = {"v1": 10, "v2": 20, "v3": 30}, {"v2": 90, "v3": 80}
    assert minutes == {(v, "full"): n for v, n in full.items()} | {(v, "long"): n for v, n in long.items()}
    for mode in None, "full":
        chart = designkit.version("pond", chart=True, mode=mode, bots="random", games=4, jobs=1)
        assert [each["bots"]["turns"]["value"] for each in chart["played"]] == [1, 2, 3, 4]
        assert not chart["warnings"]
    [_, target] = designkit.version("pond", since="v3")["options"]
    assert target == {"name": "target", "mode": "full", "before": 3, "after": 4}
    made = designkit.rulebook("pond", sell_sheet=True)
    assert "2 players 30 min" in words_in(made["files"][0])
    assert "not timed on paper: epic" in " ".join(made["notes"])


def test_the_chart_of_a_solo_game_has_the_wins_on_paper():
    rows = "version,players,winner\nv1,1,won\nv1,1,lost\nv1,1,lost\nv1,1,lost\n"
    pond(**{"game.toml": "players = 1\n[options]\ntarget = 2\n", "playtests/results.csv": rows})
    designkit.version("pond", "v1")
    [file] = designkit.version("pond", chart=True, bots="random", games=4, jobs=1)["files"]
    page = Path(file).read_text("utf-8")
    assert ">25%</text>" in page.split('<g class="paper">')[2] and "with 1 player (" in page
    assert "<th>Won</th>" in page and "First player" not in page


def test_rules_that_modes_share_are_told_once():
    def write(words):
        rules = RULES.replace("(Game):\n", f'(Game):\n    """{words}"""\n')
        settings = "players = 2\n[options]\ntarget = 2\n[modes.a]\n[modes.b]\n[rulebook]\nminutes = 5\n"
        pond(**{"rules.py": rules, "game.toml": settings})

    write("Swim to the far bank.")
    designkit.version("pond", "v1")
    write("Swim to the near bank.")
    [page] = designkit.version("pond", since="v1")["files"]
    assert Path(page).read_text("utf-8").count("<ins>near</ins>") == 1
    [sheet] = designkit.rulebook("pond", sell_sheet=True)["files"]
    assert words_in(sheet).count("near bank") == 1


@pytest.mark.parametrize("template", [None, '<card><image src="art/{{ art }}"/></card>'])
def test_namesakes_that_differ_only_in_their_art_are_told_apart(template):
    rows = "name,count,text,todo,art\nFox,{},Run.,x,red.png\nFox,{},Run.,y,blue.png\nOwl,1,Hoot.,,red.png\n"
    files = {"cards.csv": rows.format(3, 1), "art/red.png": picture("red"), "art/blue.png": picture("blue")}
    game = write_game(files | ({"card.xml.j2": template} if template else {}))
    designkit.print(game)
    (game / "cards.csv").write_text(rows.format(2, 2))
    assert (
        "Fox (row 2), count: 3 → 2\n  Fox (row 3)" in run_here("version", game, "--since", "print-1").stdout
    )
    swaps = [line.strip() for line in designkit.print(game, changed=True)["swaps"] if "×" in line]
    assert swaps == ["1 × Fox (red.png)", "1 × Fox (blue.png)"]


def test_versions_are_compared_and_charted_with_players_that_all_allow():
    def keep(name, players):
        pond(**{"game.toml": f"players = {players}\n[options]\ntarget = 3\n"})
        designkit.version("pond", name)

    def compared(old):
        made = designkit.compare(old, "pond", bots="random", games=60, jobs=1)
        return [each["result"]["players"] for each in made["variants"]], " ".join(made["warnings"])

    keep("v1", [2, 3])
    keep("v2", [2, 5])
    assert compared("pond@v1") == ([3, 3], "")
    assert (
        "--players 3" in designkit.version("pond", chart=True, bots="random", games=2, jobs=1)["warnings"][-1]
    )
    keep("v3", [5, 6])
    players, warned = compared("pond@v1")
    assert players == [3, 5] and "pond was played with 5, not 3" in warned


def test_versions_are_compared_in_one_mode_when_the_modes_are_reordered():
    short, long = "[modes.short]\noptions = { target = 2 }\n", "[modes.long]\noptions = { target = 5 }\n"
    designkit.version(pond(**{"game.toml": f"players = 2\n[options]\ntarget = 1\n{short}{long}"}), "v1")
    pond(**{"game.toml": f"players = 2\n[options]\ntarget = 1\n{long}{short}"})
    made = designkit.compare("pond@v1", "pond", bots="random", games=60, jobs=1)
    assert [each["result"]["mode"] for each in made["variants"]] == ["short", "short"]


def test_a_print_without_sheets_is_not_remembered_as_one():
    designkit.print(pond())
    pond(target=4)
    assert designkit.print("pond", changed=True)["version"] is None
    designkit.version(pond("Duck,3,2,Quack\nShark,2,5,Bite\n"), "v2")
    assert designkit.print("pond", changed=True, since="v2")["files"] == []
    assert [len(each["revisions"]) for each in designkit.version("pond")["versions"]] == [1, 0]
    assert designkit.print("pond", changed=True)["put_in"] == [{"name": "Duck", "count": 3}]


def test_a_game_without_rules_is_said_to_have_neither_a_playtest_nor_players_that_it_never_stated():
    write_game({"cards.csv": "name\nDuck\n", "game.toml": ""}, "cards/pond")
    designkit.version("pond", "v1")
    write_game({"game.toml": "players = [2, 4]\n"}, "cards/pond")
    assert "Players: (none) → 2–4" in run_here("version", "pond", "--since", "v1").stdout
    assert "needs a rules.py" in run_here("new", "again", "--from", "pond@v1").stdout
