import os
from pathlib import Path

import numpy as np
import pytest
from tabletop import GAMES, playtested, setup_of, wins_in
from workbench import write_game

from designkit.bots.effort import Effort
from designkit.bots.gains import PolicyGain
from designkit.bots.learner import Learner
from designkit.bots.policy import TrainingRecord
from designkit.bots.training import Trainer
from designkit.bots.tree_search import _Node
from designkit.simulation.learning import train
from designkit.simulation.pool import open_pool
from designkit.simulation.runner import enter
from designkit.simulation.setup import Lineup


def against_random(pool, game, bot="learner", **plan):
    return wins_in(pool, game, bots=f"{bot},random", **plan).bot_rates()[bot]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "train", "games", "least"),
    [
        ("deck-builder", 300, 100, 0.8),
        ("draft", 300, 200, 0.5),
        ("poker", 1000, 800, 0.28),
        ("twenty-one", 1000, 200, 0.45),
    ],
)
def test_the_learner_beats_three_random_players_at_other_kinds_of_game(pool, game, train, games, least):
    assert against_random(pool, GAMES / game, games=games, train=train, effort="quick").value > least


@pytest.mark.slow
def test_the_learner_sees_through_a_bluff_that_cannot_be_true(pool):
    """Whether to believe other claims is matching pennies: sound play wins no more than random play there.

    With two animals left, half of a random player's claims of them are true, so no habit gains or loses.
    """
    wins = against_random(pool, GAMES / "bluff", counts=["Toad: 0"], games=300, effort="quick")
    assert wins.value > 0.32


@pytest.mark.parametrize(("gain", "settled"), [(0.09, False), (-0.001, True), (-0.09, False)])
def test_a_learner_that_loses_to_its_earlier_self_has_not_settled(pool, gain, settled):
    setup = setup_of(GAMES / "draft")
    policy = train(setup, Effort(games=0), 0, pool, lambda *_: None)
    trainer = Trainer(Learner(policy, setup.designs, setup.players), Effort(), 0)
    trainer.stage, trainer.progress, trainer.gain = 2, 0.7, PolicyGain(1000 * gain, 1, 1000)
    trainer.record = TrainingRecord(games=1000)
    assert trainer.result().record.still_gaining != settled
    trainer._next_stage()
    assert trainer.record.stopped_early == settled

    trainer.stage, trainer.gain, trainer.record = 2, PolicyGain(-20, 100, 1000), TrainingRecord(games=1000)
    trainer._next_stage()
    assert not trainer.record.stopped_early  # a small loss that may be luck shows nothing


def test_the_settings_of_a_thorough_training_learn_too(pool):
    assert against_random(pool, GAMES / "draft", games=200, train=300, effort="thorough").value > 0.5


@pytest.mark.slow
def test_learners_play_together_in_a_game_that_random_players_all_but_never_win(pool):
    result = playtested(pool, GAMES / "co-op", games=100, effort="quick")
    assert result["cooperative"]
    assert result["skill"]["learner"]["random"] < 0.05 and result["win_rate"] > 0.5


@pytest.mark.slow
@pytest.mark.parametrize(("game", "mode"), [("michu", None), ("best-spot", "strategic")])
def test_a_short_training_already_beats_random_at_the_flagships(pool, game, mode):
    assert against_random(pool, game, mode=mode, games=200, train=200).low > 0.3


@pytest.mark.slow
def test_search_beats_random_without_any_training(pool):
    assert against_random(pool, GAMES / "draft", "search:24", games=60, train=0).low > 0.3


def test_looking_one_move_ahead_beats_random(pool):
    assert against_random(pool, GAMES / "draft", "lookahead", games=120).low > 0.25


def test_a_higher_score_is_not_chased_where_the_lowest_wins(pool):
    rules = """
        from designkit import Game

        class Golf(Game):
            def turn(self, player):
                player.strokes = player.choose("How many?", range(1, 6))
                if player is self.players[-1]:
                    self.end("done", winners=[min(self.players, key=self.score)])

            def score(self, player):
                return getattr(player, "strokes", 0)
    """
    game = write_game({"cards.csv": "name\nBall\n", "rules.py": rules})
    assert playtested(pool, game, explain=False, games=100, train=300)["seats"][0]["score"] < 1.2


@pytest.mark.slow
def test_training_is_seeded_and_cached_as_data_by_content(pool, monkeypatch):
    monkeypatch.setenv("DESIGNKIT_CACHE", "first")
    rounds = []
    setup = setup_of(GAMES / "draft")

    def weights(setup, seed, pool, progress=lambda *_: None):
        return train(setup, Effort(games=60), seed, pool, progress).weights.tobytes()

    first = weights(setup, 0, pool, lambda *done: rounds.append(done))
    (file,) = Path(os.environ["DESIGNKIT_CACHE"]).rglob("*.*")
    assert np.load(file, allow_pickle=False)["weights"].tobytes() == first and rounds

    assert weights(setup, 0, pool, lambda *_: pytest.fail("trained again")) == first
    assert weights(setup, 1, pool) != first
    assert weights(setup_of(GAMES / "draft", counts=("Pearl: 5",)), 0, pool) != first
    file.write_text("{ damaged", encoding="utf-8")
    with open_pool(jobs=1) as alone:
        assert weights(setup, 0, alone) == first


def test_rules_that_share_a_variable_between_games_are_played_one_game_at_a_time(pool):
    rules = """
        from designkit import Game

        class Sum(Game):
            def setup(self):
                global total
                total = 0

            def turn(self, player):
                global total
                total += player.choose("Add", [1, 1])
                if total >= 5:
                    self.end("five", winners=[player])
    """
    game = write_game({"cards.csv": "name\nBall\n", "rules.py": rules})
    turns = playtested(pool, game, explain=False, bots="learner,search:4", games=40, train=40)["turns"]
    assert turns["p10"] == turns["p90"] == turns["mean"] == 5


def test_each_game_of_a_playtest_goes_the_same_when_it_is_played_alone(pool):
    setup = setup_of(GAMES / "draft")
    lineup = Lineup(("learner",) * 4, train(setup, Effort(games=60), 0, pool, lambda *_: None))
    together = {}
    with enter(setup) as runner:
        seats = [runner.choosers(lineup)["learner"]] * 4
        runner.each(
            lambda n: together.update({n: runner.play(0, "playtest", n, seats).answers}), range(9), lineup
        )
        assert together == {n: runner.play(0, "playtest", n, seats).answers for n in range(9)}


@pytest.mark.slow
def test_the_learner_mixes_rock_paper_and_scissors(pool):
    setup = setup_of(GAMES.parent.parent / "benchmarks" / "yardsticks" / "rock-paper-scissors", players=2)
    lineup = Lineup(("learner",), train(setup, Effort(), 0, pool, lambda *_: None))
    with enter(setup) as runner:
        bot = runner.choosers(lineup)["learner"]
        signs = np.array([runner.play(0, "playtest", game, [bot, bot]).answers for game in range(600)])
    assert max(np.bincount(seat).max() for seat in signs.T) < 0.6 * 600  # perfect play has a third of each


@pytest.mark.parametrize(("visits", "solved", "best"), [(28, False, 0), (90, False, 1), (3, True, 1)])
def test_the_tree_search_trusts_a_better_line_only_once_it_is_well_tested(visits, solved, best):
    usual, other = _Node(1, [], [0.5 * 137], 137), _Node(1, [], [0.63 * visits], visits, solved)
    assert _Node(0, [0.84, 0.02], [0], children={0: usual, 1: other}).best_option() == best
