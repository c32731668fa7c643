"""A playtest says something soon, stops once its games have decided, and can be stopped at any time."""

from dataclasses import replace
from random import Random

import pytest
from workbench import write_game

import designkit
from designkit.analysis.evidence import Matchup
from designkit.analysis.experiment import Plan, looks, prepare
from designkit.analysis.look_ahead import FIRST_GAMES, MOST_GAMES, wins_more
from designkit.analysis.playtesting import run_playtest
from designkit.analysis.stats import rate
from designkit.analysis.stopping import play_enough
from designkit.cli.console import progress_bar
from designkit.project import load, parse_range
from designkit.reports.news import TimeLeft

# The choices change nothing.
RULES = """
    from designkit import Game

    class Dice(Game):
        def turn(self, player):
            for _ in range(self.options.questions):
                player.choose("Blow on it?", ["yes", "no"])
            first = self.random.random() < self.options.first_wins
            self.end("rolled", winners=self.players[:1] if first else self.players[1:])
"""


def dice(first_wins=0.5, questions=1):
    settings = f"players = 2\n[options]\nfirst_wins = {first_wins}\nquestions = {questions}"
    return write_game({"cards.csv": "name\nDie\n", "game.toml": settings, "rules.py": RULES})


def games_played(experiment):
    *_, tally = play_enough(experiment, experiment.lineup())
    return tally.games


def test_games_stop_once_they_have_decided_unless_a_number_was_asked_for(pool):
    plain = prepare(load(dice(0.8)), Plan(train=0), pool)
    assert games_played(plain) == 768
    assert games_played(replace(plain, plan=Plan(train=0, exact=True))) == 2000
    # No number of games settles a goal that the game only just meets.
    goals = {"seat_gap": parse_range("0.599..0.601")}
    assert games_played(replace(plain, mode=replace(plain.mode, goals=goals))) > 768


def test_a_slight_edge_is_not_passed_over_by_stopping_early(pool):
    game = load(dice(0.56))
    assert all(games_played(prepare(game, Plan(train=0, seed=seed), pool)) > 768 for seed in range(2))


def test_quick_effort_plays_fewer_games_the_longer_they_are(pool, monkeypatch):
    monkeypatch.setattr("designkit.analysis.experiment.QUICK_WORK", 6000)
    monkeypatch.setattr("designkit.analysis.stopping.FIRST_DECISIONS", 100)
    plan = Plan(effort="quick", train=0)
    # A decision between two options counts as 1.25, and the turn as 1.
    assert games_played(prepare(load(dice(questions=12)), plan, pool)) == 6000 // 16
    assert games_played(prepare(load(dice(questions=60)), plan, pool)) == 6000 // 76


def test_quick_effort_plays_nothing_more_where_the_fewest_games_were_too_much_work(pool, monkeypatch):
    monkeypatch.setattr("designkit.analysis.experiment.QUICK_WORK", 100)
    monkeypatch.setattr("designkit.analysis.stopping.FIRST_DECISIONS", 100)
    stages = set()
    plan = Plan(effort="quick", train=0)
    playtest = run_playtest(prepare(load(dice(1, 12)), plan, pool, lambda stage, *_: stages.add(stage)))
    assert playtest.games == 32 and not playtest.skill
    assert stages <= {"Training", "Playing", "Checking the cards against their text"}
    assert any("judges no card or seat" in note for note in playtest.evidence.notes)


@pytest.mark.parametrize(
    ("fair", "wins", "least", "most"), [(0.25, 0.25, 0, 0.015), (0.5, 0.5, 0, 0.015), (0.25, 0.4, 0.85, 1)]
)
def test_looking_again_and_again_seldom_calls_an_equal_bot_better(fair, wins, least, most):
    luck = Random(0)

    def called_better():
        won = 0
        for part in looks(range(MOST_GAMES), FIRST_GAMES):
            won += sum(luck.random() < wins for _ in part)
            verdict = wins_more(Matchup("rival", rate(won, part.stop), fair, part.stop, ()))
            if verdict is not None:
                return verdict
        return False

    assert least <= sum(called_better() for _ in range(2000)) / 2000 <= most


def test_early_figures_come_before_training_and_findings_before_the_end(monkeypatch):
    monkeypatch.setattr("designkit.reports.news.FIRST_SECONDS", 0)
    monkeypatch.setenv("DESIGNKIT_CACHE", "empty")
    said = []
    flags = {"games": 200, "train": 8}
    result = designkit.playtest(
        dice(0.9), tell=said.append, progress=lambda stage, *_: said.append(stage), **flags
    )
    assert said[0].startswith("Early figures, from ") and "by random bots: 1.0 turns" in said[0]
    assert said[1] == "Training"
    assert len([line for line in said if line.startswith("Found: Seat 1 wins")]) == 1
    assert designkit.playtest(dice(0.9), **flags) == result


def test_the_time_left_follows_the_pace_of_the_games(pool):
    now = [0.0]
    time = TimeLeft(prepare(load(dice()), Plan(games=1000), pool), lambda: now[0])
    assert time.words("Training", 1, 5001) == ""
    now[0] = 10.0  # 100 games a second, with 4,000 to train on and then 2,200 that cost 0.6 each
    assert time.words("Training", 1001, 5001) == "about 55 seconds left"
    now[0] = 100.0
    assert time.words("Playing", 0, 1000) == ""
    now[0] = 110.0
    assert time.words("Playing", 100, 1000) == "about 4 minutes left"


def test_the_time_left_expects_a_playtest_to_stop_early(pool):
    now, experiment = [0.0], prepare(load(dice()), Plan(), pool)
    time = TimeLeft(experiment, lambda: now[0])
    time.expect(experiment.summarise(experiment.play(experiment.lineup(("random",) * 2), range(1, 9), "")))
    time.words("Playing", 0, 768)
    now[0] = 10.0  # 50 games a second, with 652 more to play and 1,382 to check
    assert time.words("Playing", 500, 768) == "about 40 seconds left"


def test_a_log_names_each_stage_once(capsys):
    with progress_bar() as progress:
        for stage in ("Playing", "Trying each card") * 3:
            progress(stage, 0, 1)
    assert capsys.readouterr().err.splitlines() == ["Playing…", "Trying each card…"]


def test_ctrl_c_in_training_gives_a_report_that_says_so_and_keeps_no_half_trained_learner(monkeypatch):
    monkeypatch.setenv("DESIGNKIT_CACHE", "empty")
    trainings = []

    def stop_half_way(stage, done, total):
        if stage == "Training" and done >= total / 2:
            raise KeyboardInterrupt

    result = designkit.playtest(dice(), train=120, progress=stop_half_way)
    assert result["interrupted"] and result["games"] > 0
    assert result["trust"]["verdict"] == "learning" and "stopped 50% of the way" in result["trust"]["text"]
    designkit.replay(dice(), 1, train=120, run=result["replay"].split()[-1], progress=stop_half_way)
    designkit.replay(dice(), 1, train=120, progress=lambda stage, *_: trainings.append(stage))
    assert "Training" in trainings


@pytest.mark.parametrize(("is_trained", "verdict"), [(False, "beaten"), (True, "settled")])
def test_a_learner_that_loses_to_looking_ahead_is_beaten_and_the_game_is_not_blamed(
    pool, is_trained, verdict
):
    rules = """
        from designkit import Game

        class Grab(Game):
            def turn(self, player):
                player.gold = player.choose("How much?", [0, 1, 2])
                if player is self.players[-1]:
                    self.end("shared out")

            def score(self, player):
                return getattr(player, "gold", 0)
    """
    game = load(write_game({"cards.csv": "name\nPurse\n", "game.toml": "players = 3", "rules.py": rules}))
    experiment = prepare(game, Plan(games=200, effort="quick"), pool)
    policy = prepare(game, Plan(train=900 * is_trained), pool).policy()
    experiment.adopt(replace(policy, record=replace(policy.record, gain=0.0)))
    playtest = run_playtest(experiment)
    assert playtest.trust.verdict == verdict and ("no fault of the game" in playtest.trust.text) != is_trained
    assert "strategy" not in [finding.kind for finding in playtest.findings]
