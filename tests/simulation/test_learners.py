"""One game has one learner, an edit trains on from it, and a report's replays outlast edits."""

import os
import shlex
import shutil

import pytest
from workbench import write_game

import designkit
from designkit.analysis.checks import carried, questions
from designkit.analysis.experiment import Plan, prepare
from designkit.analysis.playtesting import run_playtest
from designkit.analysis.to_json import playtest_json
from designkit.bots import effort
from designkit.project import apply_changes, cache, cache_folder, load, parse_count
from designkit.simulation import learning
from designkit.simulation.pool import open_pool

RULES = """
    from designkit import Game

    class Grab(Game):
        def setup(self):
            self.shuffle(self.deck)

        def turn(self, player):
            player.hand.append(self.deck.pop(self.deck.index(player.choose("Take", list(self.deck[-2:])))))
            if len(self.deck) < 3:
                self.end("empty")

        def score(self, player):
            return sum(card.value for card in player.hand)
"""


def cards(coins=4, gems=3):
    return f"name,count,value\nCoin,{coins},1\nGem,{gems},3\nCrown,2,6\n"


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setenv("DESIGNKIT_CACHE", "cache")
    monkeypatch.setitem(effort.DECISIONS, "quick", 2000)
    return write_game({"cards.csv": cards(), "game.toml": "players = 2", "rules.py": RULES})


@pytest.fixture
def starts(monkeypatch):
    """The weights that each training started from."""
    seen, rounds = [], learning.training_rounds

    def watched(setup, effort, seed, pool, start, *more):
        seen.append(start and start.weights.tobytes())
        return rounds(setup, effort, seed, pool, start, *more)

    monkeypatch.setattr(learning, "training_rounds", watched)
    return seen


def weights(pool, game, *counts, **plan):
    project = apply_changes(load(game), map(parse_count, counts))
    return prepare(project, Plan(effort="quick", **plan), pool).policy().weights.tobytes()


def test_an_edit_trains_on_from_the_nearest_learner_and_is_the_same_game_however_it_is_made(
    pool, game, starts
):
    first = weights(pool, game)
    tried = weights(pool, game, "Coin: 6")
    weights(pool, game, "Gem: 5")
    assert starts == [None, first, first]
    variant = prepare(load(game), Plan(effort="quick"), pool).variant([parse_count("Coin: 6")])
    assert variant.policy().weights.tobytes() == tried
    (game / "cards.csv").write_text(cards(coins=6), encoding="utf-8")
    assert weights(pool, game) == tried and len(starts) == 3


def test_a_few_copies_need_no_training_until_they_add_up(pool, game, starts):
    first = weights(pool, game, "Coin: 20")
    assert weights(pool, game, "Coin: 21") == weights(pool, game, "Coin: 22") == first
    assert starts == [None]
    assert weights(pool, game, "Coin: 23") != first
    assert weights(pool, game, "Coin: 20", "Crown: 0") != first
    assert weights(pool, game, "Coin: 20", "Crown: 4") != first


@pytest.mark.slow
def test_slow_checks_outlast_a_few_copies_and_the_report_says_so(pool, game, monkeypatch):
    monkeypatch.setitem(effort.DECISIONS, "normal", 2000)

    def playtest(*counts, **plan):
        stages = set()
        project = apply_changes(load(game), [*map(parse_count, counts)])
        experiment = prepare(project, Plan(games=400, **plan), pool, lambda stage, *_: stages.add(stage))
        result = playtest_json(run_playtest(experiment))
        return result, questions.STAGE in stages, carried.NOTE in result["left_out"]

    first, *how = playtest("Coin: 10")
    assert how == [True, False]
    assert playtest("Coin: 10") == (first, False, False)
    edited, *how = playtest("Coin: 11")
    assert how == [False, True] and edited["metrics"]["turns"] != first["metrics"]["turns"]
    assert playtest("Coin: 10", "Crown: 0")[1:] == playtest("Coin: 10", fresh=True)[1:] == (True, False)


@pytest.mark.slow
def test_a_learner_under_a_ban_goes_on_from_the_last_one_unless_it_is_fresh(pool, game):
    def banned(count, **plan):
        project = apply_changes(load(game), [parse_count(f"Coin: {count}")])
        experiment = prepare(project, Plan(effort="quick", bots="never:Crown", **plan), pool)
        return experiment.lineup().policy.weights.tobytes()

    first = banned(20)
    assert banned(21) == first != weights(pool, game, "Coin: 20")
    fresh = banned(21, fresh=True)
    shutil.rmtree(cache_folder())
    assert banned(21) == fresh != first


def test_fresh_depends_neither_on_the_cache_nor_on_the_jobs_and_becomes_the_games_learner(pool, game):
    weights(pool, game)
    trained_on, fresh = weights(pool, game, "Coin: 6"), weights(pool, game, "Coin: 6", fresh=True)
    assert trained_on != fresh == weights(pool, game, "Coin: 6")
    shutil.rmtree(cache_folder())
    with open_pool(jobs=1) as alone:
        assert weights(alone, game, "Coin: 6", fresh=True) == fresh


def test_a_reports_replay_tells_the_same_game_after_edits_and_never_another(game):
    designkit.playtest(game, effort="quick", games=10)
    (game / "cards.csv").write_text(cards(coins=6), encoding="utf-8")
    words = shlex.split(designkit.playtest(game, effort="quick", games=10)["replay"], posix=False)
    flags = {"effort": "quick", "run": words[words.index("--run") + 1]}
    story = designkit.replay(game, 3, effort="quick")["story"]
    (game / "cards.csv").write_text(cards(coins=9), encoding="utf-8")
    (game / "rules.py").write_text("not Python", encoding="utf-8")
    assert designkit.replay(game, 3, **flags)["story"] == story

    shutil.rmtree(cache_folder() / "runs")
    write_game({"rules.py": RULES})
    with pytest.raises(designkit.DesignError, match="does not have the cards and bots"):
        designkit.replay(game, 3, **flags)


def test_the_cache_drops_what_was_used_longest_ago_by_number_and_by_size(game, monkeypatch):
    def kept():
        return sorted(file.name for file in (cache_folder() / "things").iterdir())

    for age, name in enumerate("abc"):
        cache.write_cache("things", name, b"12345", 3)
        os.utime(cache_folder() / "things" / name, (age, age))
    assert cache.read_cache("things", "a") == b"12345"
    cache.write_cache("things", "d", b"12345", 3)
    assert kept() == ["a", "c", "d"]
    monkeypatch.setattr(cache, "MOST_BYTES", 12)
    cache.write_cache("things", "e", b"1234567890", 3)
    assert kept() == ["e"]
