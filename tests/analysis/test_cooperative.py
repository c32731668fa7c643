"""The report on solo and co-operative games, for one whose chances can be counted."""

from itertools import combinations
from pathlib import Path
from statistics import fmean

import pytest
from tabletop import GAMES, played, playtested, prepared
from workbench import run_here, write_game

import designkit
from designkit.analysis.checks import Scope
from designkit.analysis.cooperative.figures import Level
from designkit.analysis.cooperative.levels import mode_steps
from designkit.analysis.cooperative.losses import at_stake, deciders
from designkit.analysis.findings.outcomes import goals_not_met
from designkit.analysis.playtesting import run_playtest
from designkit.analysis.stats import rate
from designkit.analysis.tuning.proposals import faults
from designkit.reports.charts import stacked

CARDS = "name,count,force\nCalm,8,0\nWave,3,2\nKraken,1,5\n"
SETTINGS = """
    players = 1
    [options]
    hull = 5
    [modes.normal]
    [modes.easy]
    options = { hull = 8 }
    [modes.hard]
    options = { hull = 6 }
"""
RULES = """
    from designkit import Game, bot

    class Storm(Game):
        def setup(self):
            self.shuffle(self.deck)
            self.hour, self.hull = 0, self.options.hull

        def turn(self, player):
            self.hour += 1
            self.deck.draw().move(self.discard)
            self.hull -= max(0, self.discard.top.force - player.choose("Brace?", [False, True]))
            if self.hull <= 0:
                self.end("sunk", winners=[])
            if self.hour == 6:
                self.end("home", winners=[player])

    @bot
    def careful(game, me, question, options):
        return True
"""


def careful_wins(hull):
    return fmean(sum(six) < hull for six in combinations([0] * 8 + [1] * 3 + [4], 6))


@pytest.fixture
def storm():
    return write_game({"cards.csv": CARDS, "game.toml": SETTINGS, "rules.py": RULES})


def difficulty(result):
    return [finding["subject"] for finding in result["findings"] if finding["kind"] == "difficulty"]


def test_wins_by_mode_and_bot_and_what_brings_the_losses(pool, storm):
    result = playtested(pool, storm, bots="careful,random")
    found = result["cooperation"]
    wins = {(each["mode"], each["bot"]): each["win_rate"] for each in found["levels"]}
    for mode, hull in (("easy", 8), ("normal", 5), ("hard", 6)):
        assert wins[mode, "random"] < wins[mode, "careful"] == pytest.approx(careful_wins(hull), abs=0.08)
    assert [(each["harder"], each["verdict"]) for each in found["modes"]] == [
        ("normal", "harder"),
        ("hard", "easier"),
    ]
    assert difficulty(result) == ["hard"]

    (loss,), (margin,) = found["losses"], found["margins"]
    assert (loss["ending"], loss["turns"][0][0]) == ("sunk", 2)
    assert {card["name"] for card in loss["last_cards"]} - {"Wave"} == {"Kraken"}
    assert (margin["name"], margin["edge"]) == ("hull", 0)
    assert [hull for hull, _ in margin["won"]] == [1, 2, 3, 4, 5]
    worst = min(found["cards"], key=lambda card: card["swing"])
    assert (found["measure"], worst["name"], worst["clear"]) == ("wins", "Kraken", True)


def test_a_win_is_close_by_what_is_left_and_not_by_a_goal_that_it_has_just_reached(pool, storm):
    rules = RULES.replace("hour == 6", "hull <= 2").replace("hull <= 0", "hour == 4 and self.hull > 2")
    [left] = playtested(pool, storm, bots="random", games=200)["cooperation"]["margins"]
    write_game({"rules.py": rules})
    [goal] = playtested(pool, storm, bots="random", games=200)["cooperation"]["margins"]
    assert left["name"] == goal["name"] == "hull"
    assert left["close_wins"] > 0 and goal["close_wins"] is None


def test_cards_are_measured_by_the_margin_where_every_game_is_won(pool, storm):
    result = playtested(pool, storm, mode="easy", bots="careful")
    found = result["cooperation"]
    swings = {card["name"]: card["swing"] for card in found["cards"]}
    assert (result["win_rate"], found["measure"], found["losses"]) == (1, "hull", [])
    assert -4 < swings["Kraken"] < -2 and swings["Calm"] > 0.5
    assert None not in difficulty(result)  # an easy mode is meant to be won


def test_cards_are_measured_by_what_could_lose_the_game_though_no_bot_ever_lost(pool, storm):
    write_game({"game.toml": "players = 1\n[options]\nhull = 20"}, storm)
    found = playtested(pool, storm, bots="careful", games=300)["cooperation"]
    swings = {card["name"]: card["swing"] for card in found["cards"]}
    assert found["measure"] == "hull" and -4 < swings["Kraken"] < -2


def test_a_card_that_saves_games_is_not_blamed_for_coming_too_late(pool):
    rules = """
        from designkit import Game

        class Rescue(Game):
            def setup(self):
                self.shuffle(self.deck)

            def turn(self, player):
                self.deck.draw().move(self.discard)
                if len(self.discard) == 6:
                    in_time = any(card.name == "Boat" for card in self.discard[:-1])
                    self.end("saved" if in_time else "drowned", winners=[player] * in_time)
    """
    files = {"cards.csv": "name,count\nBoat,1\nWave,6", "game.toml": "players = 1", "rules.py": rules}
    [loss] = playtested(pool, write_game(files), bots="random", games=400)["cooperation"]["losses"]
    assert not loss["last_cards"]  # the Boat is the last card of half of them


def test_random_play_can_only_show_that_a_win_rate_is_too_high(storm):
    def said(goal):
        write_game({"game.toml": f"players = 1\n[options]\nhull = 5\n[goals]\nwin_rate = '{goal}'"}, storm)
        return run_here("playtest", storm, "--bots", "random", "--games", 200, "--jobs", 1).stdout

    assert "Random play cannot judge the goal" in (low := said("90%..")) and "designkit tune" not in low
    assert ": not judged, at" in low and "missed" not in low
    assert "Goal missed" in said("..10%")


def test_compare_gives_no_all_clear_beside_a_missed_goal_and_counts_events_as_judged(storm):
    cards = "name,count,force\nSwell,4,2\nWave,4,2\nSquall,4,3\nGust,4,3\n"
    settings = "players = 1\n[options]\nhull = 10\n[goals]\nwin_rate = '..10%'"
    write_game({"cards.csv": cards, "game.toml": settings}, storm)
    done = run_here("compare", storm, "--set", "hull=9", "--bots", "careful", "--games", 300, "--jobs", 1)
    said = " ".join(done.stdout.split())
    assert "Nothing else amiss" in said and "Nothing amiss" not in said
    assert "an enemy or event that swings" in said and "be judged" not in said


def test_another_mode_s_goal_is_judged_and_tune_is_offered_for_that_mode(storm):
    goals = SETTINGS.replace("[modes.normal]", "[modes.normal]\ngoals = { win_rate = '..10%' }")
    write_game({"game.toml": f"{goals}goals = {{ win_rate = '..20%' }}"}, storm)
    done = run_here("playtest", storm, "--bots", "careful", "--games", 400, "--jobs", 1, "--count", "Calm: 9")
    assert "Goal missed in the mode “hard”" in done.stdout
    own, other = sorted((line for line in done.stdout.splitlines() if "Next:" in line), key=len)
    assert "--bots careful --count" in own and other == f"{own} --mode hard"


@pytest.mark.slow
@pytest.mark.parametrize("force, named", [(30, ["Kraken"]), (3, [])])
def test_an_enemy_that_dwarfs_the_others_is_a_finding_with_tried_advice(pool, storm, force, named):
    cards = f"name,count,force\nCalm,8,0\nSwell,3,2\nWave,3,2\nSquall,2,3\nKraken,1,{force}\n"
    write_game({"cards.csv": cards, "game.toml": "players = 1\n[options]\nhull = 6"}, storm)
    for explain in (False, True):  # as in `compare`, and in `playtest`
        result = playtested(pool, storm, bots="careful", games=800, explain=explain)
        findings = [each for each in result["findings"] if each["kind"] == "card"]
        assert [each["subject"] for each in findings] == named
    assert all(each["advice"].startswith("Try Kraken with its force at 3, not 30.") for each in findings)
    tested = run_playtest(prepared(pool, storm, bots="careful", games=800), scope=Scope(explain=False))
    assert not faults(tested)  # `tune` leaves it alone


ONE_THREAT = "name,count,force\nCalm,6,0\nSwell,3,1\nWave,2,2\nKraken,1,30\n"


def test_advice_on_the_only_threat_is_the_least_change_and_says_that_the_game_is_then_too_easy(pool, storm):
    write_game({"cards.csv": ONE_THREAT, "game.toml": "players = 1\n[options]\nhull = 6"}, storm)
    [finding] = playtested(pool, storm, bots="careful", games=300)["findings"]
    assert finding["changes"] == ["Kraken.force=2"]
    assert "won 100% of games" in finding["advice"] and "make the game harder" in finding["advice"]


def test_compare_meets_a_win_rate_though_that_shows_up_an_enemy_and_names_what_it_passes_over(storm):
    cards = "name,count,force\nSwell,6,2\nWave,5,2\nKraken,1,20\n"  # six cards cost 6, or 24 with the Kraken
    settings = "players = 1\n[options]\nhull = 6\n[goals]\nwin_rate = '25%..60%'"
    write_game({"cards.csv": cards, "game.toml": settings}, storm)
    flags = {"bots": "careful", "games": 300, "jobs": 1}
    assert designkit.compare(storm, set=["hull=7", "hull=25"], **flags)["best"] == "hull=7"
    write_game({"cards.csv": cards.replace(",20", ",2"), "game.toml": settings.replace("= 6", "= 7")}, storm)
    advice = designkit.compare(storm, set=["Kraken.force=20", "hull=6"], **flags)["advice"]
    assert advice.startswith("Choose “hull 6”") and "“Kraken: force 20” spoils the game" in advice


def test_random_play_gives_no_all_clear_beside_a_hard_mode_that_is_easier(storm):
    cards = "name,count,force\nSwell,4,2\nWave,4,2\nSquall,4,3\nGust,4,3\n"
    settings = "players = 1\n[modes.normal]\noptions = { hull = 12 }\n[modes.hard]\noptions = { hull = 14 }"
    write_game({"cards.csv": cards, "game.toml": settings, "rules.py": RULES.partition("@bot")[0]}, storm)
    said = " ".join(
        run_here("playtest", storm, "--bots", "random", "--games", 400, "--jobs", 1).stdout.split()
    )
    assert "the mode “hard” may be easier than “normal”" in said and "Nothing amiss" not in said


def test_bots_whose_training_was_stopped_do_not_miss_a_goal_by_winning_too_seldom(pool, storm):
    write_game({"game.toml": "players = 1\n[options]\nhull = 5\n[goals]\nwin_rate = '90%..'"}, storm)
    playtest = played(pool, storm, bots="careful", games=100)
    assert [each.tool for each in goals_not_met(playtest)] == ["tune"]
    playtest.evidence.stopped_training = 0.1
    [finding] = goals_not_met(playtest)
    assert "cannot judge the goal" in finding.text and not finding.tool


@pytest.mark.parametrize(
    "bots, hull, advised", [("random", 1, False), ("careful", 1, True), ("careful", 20, True)]
)
def test_only_sensible_play_gives_advice_on_difficulty(pool, storm, bots, hull, advised):
    settings = f"players = 1\n[options]\nhull = {hull}"
    result = playtested(pool, write_game({"game.toml": settings}, storm), bots=bots, games=200)
    assert [finding["kind"] for finding in result["findings"]] == ["difficulty"] * advised


def test_a_game_that_is_played_for_score_is_not_too_easy(pool, storm):
    rules = RULES.replace(", winners=[player]", "").replace("self.hull <= 0", "False")
    rules = rules.replace(
        "    @bot", "        def score(self, player):\n            return self.hull\n\n    @bot"
    )
    result = playtested(pool, write_game({"rules.py": rules}, storm), bots="careful", games=200)
    assert not difficulty(result) and result["cooperation"]["measure"] == "score"


def test_a_learner_that_wins_every_game_is_not_still_learning(pool, storm):
    write_game({"game.toml": "players = 1\n[options]\nhull = 20"}, storm)
    result = playtested(pool, storm, bots="learner,careful", games=60, train=1700)
    assert result["trust"]["verdict"] == "settled"
    assert {each["bot"] for each in result["cooperation"]["levels"]} == {"random", "careful", "learner"}


def test_the_summary_and_the_page_say_nothing_of_seats():
    done = run_here(
        "playtest", GAMES / "co-op", "--bots", "random", "--games", 100, "--jobs", 1, "-o", "co-op.html"
    )
    for text in (done.stdout, Path("co-op.html").read_text("utf-8").partition("<header>")[2]):
        assert "are lost by “stuck”" in text and "Random play says nothing of how hard" in text
        text = text.replace(str(GAMES), "")  # its folder may have any name
        assert "Seat" not in text and "lead" not in text and "easier" not in text


@pytest.mark.parametrize(
    "wins, verdicts",
    [
        ({"Level 10": 0.3, "Level 2": 0.6}, ["harder"]),
        ({"very hard": 0.6, "hard": 0.3}, ["easier"]),
        ({"easy": 0.5, "expert": 0.5}, ["same"]),
        ({"easy": 1, "expert": 1}, ["unclear"]),
        ({"forest": 0.2, "desert": 0.9, "forest easy": 0.2, "desert hard": 0.9}, []),
    ],
)
def test_modes_are_ranked_by_their_names(wins, verdicts):
    levels = [Level(mode, "learner", 1000, rate(1000 * share, 1000), None) for mode, share in wins.items()]
    assert [step.verdict for step in mode_steps(levels)] == verdicts


@pytest.mark.parametrize("values", [[3], [-2, 0, 7], [0.25, 0.5, 3.1], range(500)])
def test_a_histogram_holds_every_game_within_its_axis(values):
    bars = stacked([dict.fromkeys(values, 2), {values[0]: 1}]).bars
    assert sum(bar.games for bar in bars) == 2 * len(values) + 1
    assert all(bar.width > 0 and bar.left + bar.width < 100.1 and bar.top > -0.1 for bar in bars)


def test_a_blank_card_that_is_half_of_a_small_deck_does_not_decide_too_many_games(pool, storm):
    cards = "name,count,force\nCalm,6,0\nSwell,2,3\nWave,2,3\nSquall,2,3\n"
    write_game({"cards.csv": cards, "game.toml": "players = 1\n[options]\nhull = 7"}, storm)
    playtest = run_playtest(prepared(pool, storm, bots="careful", games=1000), scope=Scope(explain=False))
    assert deciders(playtest.evidence.cooperation.swings, ()).keys() == {0}
    assert not [each for each in playtest.findings if each.kind == "card"]


def test_a_hard_mode_is_not_announced_as_a_fault_before_the_other_modes_are_played(storm, monkeypatch):
    monkeypatch.setattr("designkit.reports.news.FIRST_SECONDS", 0)
    write_game({"game.toml": SETTINGS.replace("hull = 5", "hull = 1").replace("hull = 8", "hull = 5")}, storm)
    said = []
    result = designkit.playtest(storm, bots="careful", games=300, tell=said.append, jobs=1)
    found = [" ".join(line.split()[1:]) for line in said if line.startswith("Found:")]
    assert found and set(found) <= {each["text"] for each in result["findings"]}


@pytest.mark.parametrize(
    ("ending", "found"),
    [
        ('"lost", winners = [ ]', True),
        ('"lost", []', True),
        ('f"{x}", ()', True),
        ('"won", self.players', False),
    ],
)
def test_what_is_at_stake_is_found_however_a_loss_is_spelt(ending, found):
    assert at_stake([f"if self.tower_height < 1:\n    self.end({ending})"]) == (
        {"tower height"} if found else set()
    )


def test_compare_chooses_no_variant_by_the_win_rate_of_random_play(storm):
    cards = "name,count,force\nSwell,6,2\nWave,6,2\n"
    settings = "players = 1\n[options]\nhull = 4\n[goals]\nwin_rate = '40%..100%'"
    write_game({"cards.csv": cards, "game.toml": settings}, storm)
    result = designkit.compare(storm, set=["hull=30"], bots="random", games=100, jobs=1)
    assert result["variants"][1]["result"]["metrics"]["win_rate"]["value"] == 1
    assert result["best"] == "unchanged" and "try again with the learner" in result["advice"]
