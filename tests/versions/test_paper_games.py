"""results.csv, as people type it and as the live page adds to it."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from datetime import date, time
from pathlib import Path

import pytest
import xlsxwriter
from pond import RULES, pond
from workbench import run_here, words_in, write_game

import designkit
from designkit import DesignError
from designkit.project import load
from designkit.project.versions import answers
from designkit.project.versions.entering import enter_game
from designkit.project.versions.paper_games import read_paper_games
from designkit.rulebooks import Edition, handout
from designkit.rulebooks.paper_time import PaperTime

CLEAN = 'version,players,minutes,winner,scores,fun,comments\nv3,4,75,2,"9, 12",4.5,Très bien\n'
FORM = [question for two in handout._FACTS for question in two]
SAME = {
    "clean": CLEAN.encode(),
    "excel": "Pond\r\n\r\nVersion;Players;Length;Winner;Score 1;Score 2;Fun;Notes\r\n;-;-;-\r\n"
    "3;4;1:15;2;9;12;4,5;Très bien\r\n;;;;;;;\r\nAverage;4;75\r\n".encode("cp1252"),
    "utf-16": "Fun (1-5)\tVer.\t# Players\tPlay time\tWho won\tPoints\tFeedback\n"
    "4.5/5\tV3\tAna, Bo, Cy and Di\t1h 15min\t2\t9, 12\tTrès bien".encode("utf-16"),
    "online form": (
        ",".join(f'"{each}"' for each in ["Email", *FORM, handout._QUESTIONS[-1]])
        + '\na@example.com,Version 3,4 players,about 75 minutes,2,"9, 12",4.5,Très bien\n'
    ).encode(),
}


def game(results=None):
    return load(
        write_game({"cards.csv": "name\nDuck\n"} | ({"playtests/results.csv": results} if results else {}))
    )


@pytest.mark.parametrize("name", SAME)
def test_a_game_is_read_alike_however_it_was_saved_and_a_row_is_added_in_that_way(name):
    project = game(SAME[name])
    designkit.version(project.folder, "v3")
    [first], warnings = read_paper_games(project)
    read = first.version, first.players, first.minutes, first.winner, first.scores, first.fun, first.comments
    assert read == ("v3", 4, 75, "2", "9, 12", (4.5,), ("Très bien",)) and not warnings
    comment = '=1+1; "é", and\nmore'
    path = enter_game(project, {"version": "v3", "scores": "-3, 5", "fun": "3 5", "comments": comment})
    (same, added), warnings = read_paper_games(project)
    assert path.read_bytes().startswith(SAME[name]) and same == first and not warnings
    assert (added.scores, added.fun, added.comments) == ("-3, 5", (3, 5), (comment,))


def test_an_unclear_cell_is_named_and_the_rest_of_its_row_counts():
    project = game("version,players,minutes,fun\nv9,many,6:30,8\nv1,2,30,4\n")
    designkit.version(project.folder, "v1")
    games, warnings = read_paper_games(project)
    assert [(each.version, each.minutes, each.fun) for each in games] == [("v9", None, ()), ("v1", 30, ())]
    cells = [warning.partition("(cell ")[2][:2] for warning in warnings]
    assert cells == ["A2", "B2", "C2", "D2"] and "put (1-10) in its header" in warnings[-1]
    assert [each.fun for each in read_paper_games(game("minutes,Fun (1-10)\n5,10\n5,1\n"))[0]] == [(5,), (1,)]


@pytest.mark.parametrize(
    "answered",
    [
        {
            "How long did it take to learn the rules (minutes)?": "10",
            "How long have you been playing games?": "5",
            "How long did the game take, including set-up?": "40",
            "How many new players?": "1",
            "How many players?": "4",
            "What was the most fun part?": "Yes, 2 Owls",
            "Rules clarity rating": "1",
            "How would you rate the game?": "5",
            "Would you play again?": "No",
        },
        {
            "Teach time (min)": "10",
            "Play time (without teaching)": "40",
            "Players": "4",
            "Rate the game [Art]": "1",
            "Rating": "2",
            "Rate the game [Fun]": "5",
            "What did you enjoy most?": "Yes, 2 Owls",
        },
        {"Length": "9", "Minutes": "40", "Players": "4", "Rating": "5", "Notes": "Yes, 2 Owls"},
    ],
)
def test_a_question_about_something_else_gives_no_figure(answered):
    csv.writer(file := io.StringIO()).writerows([answered, answered.values()])
    [read], warnings = read_paper_games(game(file.getvalue()))
    assert (read.players, read.minutes, read.fun, read.comments) == (4, 40, (5,), ("Yes, 2 Owls",))
    assert not warnings


@pytest.mark.parametrize("header", ["Fun (1-5)", "How much fun from 1 to 5?", "Fun out of 5"])
def test_one_rating_past_a_stated_scale_spoils_no_other(header):
    games, [warning] = read_paper_games(game(f"{header},Anything else?\n4,Good\n7,\n"))
    assert [(each.fun, each.comments) for each in games] == [((4,), ("Good",)), ((), ())] and "A3" in warning


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_form_asks_for_the_mode_and_the_games_of_each_are_listed(lang):
    asked = Edition(game(), lang).words(handout._MODE)
    rows = f'version,minutes,"{asked} (full, family)"\nv1,40,\nv1,10,Family mode\nv1,20,famly\n'
    files = {"cards.csv": "name\nDuck\n", "game.toml": "[modes.full]\n[modes.family]\n"}
    folder = write_game(files | {"playtests/results.csv": rows})
    designkit.version(folder, "v1")
    done = run_here("version", folder)
    assert "v1 (full): 1 game on paper, 40 min\nv1 (family): 1 game on paper, 10 min" in done.stdout
    assert "v1 (famly): 1 game on paper, 20 min" in done.stdout
    assert "No mode is called 'famly'" in done.stderr
    if lang == "en":
        [form] = [file for file in designkit.build(folder)["files"] if "print-and-play" in file]
        assert f"{asked} (full, family)" in words_in(form)


def test_a_revision_finds_its_version_unless_two_had_those_cards():
    designkit.version(folder := game().folder, "v1")
    project = game(f"version,minutes\n{designkit.print(folder)['revision']},20\n")
    assert [each.version for each in read_paper_games(project)[0]] == ["v1"]
    (folder / "game.toml").write_text("[options]\ntarget = 9\n")
    designkit.version(folder, "v2")
    designkit.print(folder)
    [read], [warning] = read_paper_games(load(folder))
    assert read.version not in ("v1", "v2") and "v1 and v2 were each printed" in warning


def test_two_columns_that_disagree_are_named():
    games, [warning] = read_paper_games(game("Length,Duration,fun\n4,40,4\n30,30,4\n,20,4\n5,50,4\n"))
    assert [each.minutes for each in games] == [None, 30, 20, None]
    assert "'Length' and 'Duration'" in warning


@pytest.mark.parametrize("lang", ["en", "es"])
def test_each_question_of_the_printed_form_is_read_and_so_is_the_footer_s_version(lang):
    words = Edition(game(), lang).words
    footer = words("version {name}", name="v3") + f" · {words('revision')} 30af7b"
    row = [footer, "4", "75", "2", "9 12", "4", "a", "b", "c", "d"]
    csv.writer(file := io.StringIO()).writerows([map(words, [*FORM, *handout._QUESTIONS]), row])
    project = game(file.getvalue())
    designkit.version(project.folder, "v3")
    [read], warnings = read_paper_games(project)
    assert astuple(read)[3:] == (4, 75, "2", "9 12", (4,), ("a", "b", "c", "d"))
    assert read.version == "v3" and not warnings


def test_lengths_and_winners():
    lengths = {"45": 45, "1.5 hours": 90, "30-40": 35, "0:45:00": 45, "45:00": 45, "~20 mins": 20, "2h": 120}
    lengths |= {"About half an hour": 30, "an hour": 60, "an hour and a half": 90, "1½ h": 90}
    lengths |= {"a quarter of an hour": 15, "three quarters of an hour": 45, "media hora": 30}
    assert {cell: answers.minutes(cell) for cell in lengths} == lengths
    seats = {"2": [2], "P1": [1], "Seat 1 and 3": [1, 3], "first player": [1], "Pat": None, "": None}
    assert {cell: answers.winning_seats(cell) for cell in seats} == seats


@pytest.mark.parametrize(
    ("header", "cell", "meant"),
    [
        ("How long did the game take?", "1.5", None),
        ("How long did the game take?", "1-2", None),
        ("How long did the game take?", "1-2 hours", 90),
        ("How long did the game take?", "3 min", 3),
        ("How long did the game take?", "1.30 h", None),
        ("How long did the game take?", "half an hour each", None),
        ("How many minutes?", "3", 3),
        ("Duración (horas)", "1.5", 90),
        ("Length (hours)", "20", None),
        ("Players", "me and two friends", None),
        ("Players", "Ana, Bo and the kids", None),
        ("Fun", "3 and a half", None),
        ("Fun", "3½", None),
        ("Fun", "5-Apr", None),
        ("Fun", "4 out of ten", None),
        ("Fun", "4 - marvellous", (4,)),
        ("Fun (1-7)", "4", (3,)),
        ("Fun (1 = dull, 3 = great)", "3", (5,)),
        ("Fun out of 100", "100", (5,)),
    ],
)
def test_an_answer_is_read_as_it_was_meant_or_else_named(header, cell, meant):
    [read], warnings = read_paper_games(game(f'"{header}",comments\n"{cell}",Good\n'))
    assert (read.minutes or read.players or read.fun or None) == meant
    assert len(warnings) == (meant is None)


def test_the_form_writes_in_the_unit_and_on_the_scale_of_the_file():
    project = game("How long did it take?,Fun (1-7),Duration (in seconds),Minutos para aprender\n40,7,95,9\n")
    enter_game(project, {"minutes": "3", "fun": "4"})
    games, warnings = read_paper_games(project)
    assert [(each.minutes, each.fun) for each in games] == [(40, (5,)), (3, (4,))] and not warnings


def test_a_mode_in_the_words_of_the_translated_form_and_a_version_without_its_accent():
    settings = 'languages = ["en", "es"]\n[modes.full]\n[modes.quick]\n[words.es]\nquick = "rápido"\n'
    rows = "version,mode,minutes\ndia 2,Modo rapido,10\n"
    folder = write_game({"cards.csv": "name\nDuck\n", "game.toml": settings, "playtests/results.csv": rows})
    designkit.version(folder, "Día 2")
    [read], warnings = read_paper_games(load(folder))
    assert (read.version, read.mode) == ("Día 2", "quick") and not warnings


@pytest.mark.parametrize(
    ("rows", "won", "known"),
    [
        ("3,We won!\n3,lost\n2,1 and 2\n1,the game", 2, 4),
        ("1,1\n1,Nobody", 1, 2),
        ("2,everyone\n2,2", 0.5, 2),
        ("2,1 and 2\n2,2\n2,Pat", 0.5, 2),
    ],
)
def test_players_who_win_together_each_win_and_their_losses_count(rows, won, known):
    [paper] = [
        each["paper"] for each in designkit.version(game(f"players,winner\n{rows}").folder)["played"][:1]
    ]
    assert (paper["first_seat_wins"], paper["known_winners"]) == (won, known)


@pytest.mark.parametrize("header", ["Did you win?", "Result", "Win/loss"])
def test_a_co_operative_game_s_results_count_whole_or_are_named(header):
    rows = "v1,3,Yes\nv1,3,no\nv1,3,we did\nv1,3,Seat 2\nv1,3,the river\n"
    project = game(f"version,players,{header}\n{rows}")
    enter_game(project, {"version": "v1", "players": "3", "winner": "won"})
    made = designkit.version(project.folder, chart=True)
    assert [warning.partition("(cell ")[2][:2] for warning in made["warnings"]] == ["C5", "C6"]
    page = Path(made["files"][0]).read_text("utf-8")
    assert "Games won" in page and "3 of 4" in page and "First player" not in page
    assert "v1: 6 games on paper, won 3 of 4" in run_here("version", project.folder).stdout


@pytest.mark.parametrize(
    ("header", "cells", "figures"),
    [
        ("Won", "1 0 0", (1, 3, True)),
        ("Won?", "1 1", (2, 2, True)),
        ("Did you win?", "Y n N", (1, 3, True)),
        ("Did you win?", "TRUE FALSE FALSE", (1, 3, True)),
        ("W/L", "W L won", (2, 3, True)),
        ("Result", "1 2 2", (1, 3, False)),
        ("Winning seat", "1 1", (2, 2, False)),
        ("Who won?", "W L 1", (1, 1, False)),
    ],
)
def test_results_in_shorthand_are_not_taken_for_seats_or_initials(header, cells, figures):
    rows = "".join(f"2,{cell}\n" for cell in cells.split())
    made = designkit.version(game(f"players,{header}\n{rows},FALSE\n").folder)
    paper = made["played"][0]["paper"]
    assert (paper["first_seat_wins"], paper["known_winners"], paper["together"]) == figures
    assert paper["games"] == len(cells.split()) and not made["warnings"]


def test_the_results_of_both_files_tell_that_the_players_win_together():
    project = game("players,result\n2,lost\n2,lost\n2,won\n")
    with xlsxwriter.Workbook(project.folder / "playtests/results.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([["players", "result"], [3, "the river"], [3, "the storm"], [3, True]]):
            sheet.write_row(at, 0, row)
    made = designkit.version(project.folder)
    paper = made["played"][0]["paper"]
    assert (paper["first_seat_wins"], paper["known_winners"]) == (2, 4)
    assert ["Write won or lost" in each for each in made["warnings"]] == [True, True]


def test_a_team_s_result_in_other_words():
    said = dict.fromkeys(["Everyone won", "the players", "We both won, just", "won with 2 oil left"], True)
    said |= dict.fromkeys(["everyone lost", "game", "The game won", "Lost (no oil)", "nobody won"], False)
    said |= dict.fromkeys(["Ann won", "won by Ann", "won on points by Bo", "won, then lost", "no idea"])
    assert {cell: answers.joint_result(cell) for cell in said} == said


@pytest.mark.parametrize(
    ("cells", "figures", "unclear"),
    [
        ("Player 1;P2;no one", (1, 3, False), []),
        ("1;1;nobody", (2, 3, False), []),
        ("1;2;2;everybody", (1, 3, False), []),  # a share of how many?
        ("everybody;nobody", (1, 2, True), []),
        ("1;1;2;won;lost;I lost;1", (3, 4, False), ["B5", "B6", "B7"]),
        ("1;1;2;everyone lost;the game", (2, 5, False), []),
    ],
)
def test_rivals_stay_rivals_and_one_player_s_loss_is_not_the_first_seat_s(cells, figures, unclear):
    rows = "".join(f"20,{cell}\n" for cell in cells.split(";"))
    made = designkit.version(game(f"minutes,winner\n{rows}").folder)
    paper = made["played"][0]["paper"]
    assert (paper["first_seat_wins"], paper["known_winners"], paper["together"]) == figures
    assert [warning.partition("(cell ")[2][:2] for warning in made["warnings"]] == unclear


NAMES = ", winners read as names, not seats:"


@pytest.mark.parametrize(
    ("rows", "figure", "named"),
    [
        ("v1,won\nv1,the river\nv1,the storm", f"{NAMES} “the river”, “the storm”", ["B2"]),
        ("v1,lost\nv1,lost\nv1,the river", ", won 0 of 2", ["B4"]),
        ("v1,won\n1,lost\nVersion 1,the river", ", won 1 of 2", ["B4"]),
        ("v1,Ann\nv1,Bo\nv1,nobody", f"{NAMES} “Ann”, “Bo”", []),
    ],
)
def test_no_share_of_wins_comes_from_some_results_while_others_are_passed_over(rows, figure, named):
    designkit.version(folder := game(f"version,winner\n{rows}\n").folder, "v1")
    done = run_here("version", folder)
    assert f"v1: 3 games on paper{figure}\n" in done.stdout
    assert [part[:2] for part in done.stderr.split("(cell ")[1:]] == named


def test_a_mode_for_rivals_keeps_its_seats_beside_a_co_operative_one():
    project = game("mode,players,winner\nteam,2,won\nteam,2,won\nteam,2,lost\nduel,2,2\n")
    games, warnings = read_paper_games(project)
    assert games[-1].winner == "2" and not warnings


@pytest.mark.parametrize(("cells", "modes"), [("Hard normal hard", "hnh"), ("easy fine hard", "nnn")])
def test_a_column_of_difficulties_is_the_mode_if_it_names_modes(cells, modes):
    rows = "minutes,Difficulty\n" + "".join(f"20,{cell}\n" for cell in cells.split())
    files = {"cards.csv": "name\nDuck\n", "game.toml": "[modes.normal]\n[modes.hard]\n"}
    project = load(write_game(files | {"playtests/results.csv": rows}))
    enter_game(project, {"mode": "hard", "minutes": "9"})
    assert "".join(each.mode[0] for each in read_paper_games(project)[0]) == f"{modes}h"


@pytest.mark.parametrize(("winners", "asked"), [("self.players", "Won or lost?"), ("[player]", "Who won?")])
def test_the_form_asks_for_a_seat_only_among_rivals(winners, asked):
    folder = pond(**{"rules.py": RULES.replace("[player]", winners)})
    assert handout._facts(load(folder))[1][1].startswith(asked)


def test_answers_in_spanish():
    tables = {"Ana, Luis y Marta": 3, "Ana e Inés": 2, "cuatro": 4, "5 jugadores": 5}
    assert {cell: answers.players(cell) for cell in tables} == tables
    seats = {"Jugador 2": [2], "el puesto 1": [1], "1º y 3.º": [1, 3], "Ella": None}
    assert {cell: answers.winning_seats(cell) for cell in seats} == seats
    assert answers.minutes("unos 20 minutos") == 20


def test_a_misspelt_version_does_not_set_the_time_on_the_cover():
    project = game("version,minutes\nv1,\nv11,90\n")
    for name, minutes in (
        ("print-1", [90]),
        ("v1", []),
    ):  # a print alone says nothing of the designer's names
        designkit.version(project.folder, name)
        assert PaperTime(project).minutes(project.modes[0].name) == minutes


def test_the_form_adds_a_missing_column_and_loses_no_row_among_many_at_once():
    project = game("minutes,fun,Place\n30,4,Pub")
    with ThreadPoolExecutor(4) as threads:
        [path] = set(threads.map(lambda n: enter_game(project, {"comments": f"=ñ{n}"}), range(8)))
    rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))
    assert rows[0]["Place"] == "Pub" and {row["comments"] for row in rows[1:]} == {
        f"'=ñ{n}" for n in range(8)
    }


@pytest.mark.parametrize(
    ("results", "typed", "cause"),
    [
        (CLEAN, {"minutes": "long"}, "not clear"),
        (CLEAN, {"fun": "7"}, "not clear"),
        (CLEAN, {"version": "v1"}, "Nothing is filled in"),
        (CLEAN + 'v3,2,"open', {"fun": "3"}, "never closed"),
        (SAME["excel"], {"comments": "面白い"}, "cannot hold"),
    ],
)
def test_what_cannot_be_added_leaves_the_file_as_it_was(results, typed, cause):
    project = game(results)
    before = (path := project.folder / "playtests/results.csv").read_bytes()
    with pytest.raises(DesignError, match=cause):
        enter_game(project, typed)
    assert path.read_bytes() == before


def test_a_seat_that_nobody_had_cannot_win():
    project = game("players,winner\n2,3\n3,3\n")
    games, [warning] = read_paper_games(project)
    assert [each.winner for each in games] == ["", "3"] and "B2" in warning
    with pytest.raises(DesignError, match="winner among 2"):
        enter_game(project, {"players": "Ana, Bo", "winner": "Seat 3"})


def test_the_cover_leaves_out_tables_that_the_game_is_not_for_and_names_those_not_timed():
    results = "players,minutes\n1,5\n2,20\n3,30\n6,90\n"
    files = {"cards.csv": "name\nDuck\n", "playtests/results.csv": results}
    paper = PaperTime(load(write_game(files | {"game.toml": "players = [2, 5]\n"})))
    assert paper.minutes("") == [20, 30]
    assert next(iter(paper.notes)).endswith("None was timed with 5 playing.")


def test_the_chart_gives_a_time_only_with_the_players_who_were_timed():
    project = game("version,players,minutes\nv1,4,35\nv1,3,\nv2,2,20\n")
    [path] = designkit.version(project.folder, chart=True)["files"]
    page = Path(path).read_text("utf-8")
    assert "35 (4 players)" in page and "20 (2 players)" in page


def test_one_high_rating_gets_one_warning_that_names_its_cell():
    _, [warning] = read_paper_games(game("minutes,fun\n" + "30,4\n" * 12 + "30,7\n30,5\n"))
    assert "(cell B14)" in warning


def test_the_cover_counts_the_games_of_each_name_that_the_files_have():
    project = game("version,players,minutes\nprint-1,2,60\nprint-1,2,70\nv1,2,20\n")
    for name in ("print-1", "v1"):
        designkit.version(project.folder, name)
    assert PaperTime(project).minutes(project.modes[0].name) == [60]


def test_a_workbook_is_read_beside_the_games_from_the_live_page_and_a_copy_of_it_counts_once():
    project = game()
    (folder := project.folder / "playtests").mkdir()
    with xlsxwriter.Workbook(folder / "Results.xlsx") as book:
        book.add_worksheet("Read me").write(0, 0, "Our games")
        sheet = book.add_worksheet("Games")
        sheet.write_row(0, 0, ["Date", "Players", "Length", "Fun"])
        sheet.write(1, 0, date(2020, 3, 1), book.add_format({"num_format": "d/m/yy"}))
        sheet.write_row(1, 1, [4, None, 4.5])
        sheet.write(1, 2, time(1, 15), book.add_format({"num_format": "h:mm"}))
    saved = (folder / "Results.xlsx").read_bytes()
    [first], warnings = read_paper_games(project)
    assert (first.players, first.minutes, first.fun) == (4, 75, (4.5,)) and not warnings
    path = enter_game(project, {"players": "4", "minutes": "75", "fun": "4.5"})  # alike, but on another day
    games, warnings = read_paper_games(project)
    assert len(games) == 2 and not warnings and (folder / "Results.xlsx").read_bytes() == saved
    path.write_text("Date;Players;Length;Fun\n1/3/20;4;1:15;4,5\n2/3/20;2;30;3\n")
    games, [warning] = read_paper_games(project)
    assert [each.minutes for each in games] == [75, 30] and "count once" in warning


@pytest.mark.parametrize("lang", ["en", "es"])
def test_the_form_of_a_solo_game_asks_whether_it_was_won(lang):
    asked = [Edition(game(), lang).words(each) for line in handout._SOLO_FACTS for each in line]
    project = game(";".join(asked) + "\nv1;derrota;20;4;17\n")
    [read], _ = read_paper_games(project)
    assert (read.version, read.winner, read.minutes, read.fun, read.scores) == (
        "v1",
        "derrota",
        20,
        (4,),
        "17",
    )
    if lang == "en":
        (project.folder / "game.toml").write_text("players = 1\n")
        [form] = [file for file in designkit.build(project.folder)["files"] if "print-and-play" in file]
        assert "Won or lost?" in words_in(form) and "Seat 1" not in words_in(form)


def test_the_chart_follows_the_fairness_of_games_on_paper():
    project = game("version,players,winner\nv1,3,1\nv1,3,2\nv1,3,3\nv1,3,2\nv1,5,Pat\nv2,3,1\n")
    for name in ("v1", "v2"):
        (project.folder / "cards.csv").write_text(f"name\nDuck {name}\n", "utf-8")
        designkit.version(project.folder, name)
    page = Path(designkit.version(project.folder, chart=True)["files"][0]).read_text("utf-8")
    assert ">25% (3 players)<" in page.partition("games that the first player won")[2]
    assert page.rindex('class="trend"') < page.index('class="value"'), "no line is drawn over a label"


def test_versions_that_a_spreadsheet_makes_one_number_of():
    footer = "sheet 1 of 2 · version 1.10 · revision 0a1b2c"
    project = game(f"version,minutes\nv1.1,10\nv1.10,20\n1.10,30\n{footer},40\n")
    for name in ("1.1", "1.10"):
        (project.folder / "cards.csv").write_text(f"name\nDuck {name}\n")
        designkit.version(project.folder, name)
    path = enter_game(project, {"version": "1.10", "minutes": "50"})
    games, warnings = read_paper_games(project)
    assert [each.version for each in games] == ["1.1", *["1.10"] * 4] and not warnings
    assert path.read_text("utf-8").endswith("version 1.10,50\n")
    path.write_text("version,minutes\n1.1,10\n1.1,20\n")
    [warning] = read_paper_games(project)[1]
    assert "counts for 1.1, but a spreadsheet also makes that of 1.10" in warning


def test_without_rules_the_form_serves_rivals_and_a_team():
    asked = [question for row in handout._facts(game()) for question in row if "won" in question]
    games, warnings = read_paper_games(game(f"minutes,{','.join(asked)}\n20,,won\n30,,lost\n"))
    assert len(asked) == 2 and [each.winner for each in games] == ["won", "lost"] and not warnings


def test_whatever_is_taken_for_a_name_is_shown():
    project = game(
        "version,players,winner\nv1,3,Seat 1 (Ann)\nv1,3,Bo (seat 2)\nv1,3,the river\nv1,3,Cy (1)\n"
    )
    paper = designkit.version(project.folder)["played"][0]["paper"]
    assert (paper["first_seat_wins"], paper["known_winners"]) == (1, 2)
    assert "read as names, not seats: “the river”, “Cy (1)”" in run_here("version", project.folder).stdout


@pytest.mark.parametrize(
    ("rows", "share", "named"),
    [
        ("2,1 and 2", (0.5, 1), []),
        ("2,1\n2,Tie\n2,a draw", (2, 3), []),
        ("3,1\n3,tie\n,draw", (1, 1), ["B3", "B4"]),
    ],
)
def test_a_tie_divides_the_win_or_asks_who_tied(rows, share, named):
    made = designkit.version(game(f"players,winner\n{rows}\n").folder)
    paper = made["played"][0]["paper"]
    assert (paper["first_seat_wins"], paper["known_winners"]) == share and not paper["named_winners"]
    for cell, warning in zip(named, made["warnings"], strict=True):
        assert cell in warning and "seats that tied" in warning
