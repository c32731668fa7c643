"""Warm starts, the bound on a training's work, and self-play that goes round in circles."""

from contextlib import chdir
from dataclasses import replace

import numpy as np
import pytest
from workbench import write_game

from designkit.bots.cycles import Cycles
from designkit.bots.effort import Effort
from designkit.bots.features.encoding import EncodedBatch
from designkit.project import load
from designkit.simulation.runner import enter
from designkit.simulation.setup import make_setup
from designkit.simulation.training_rounds import training_rounds

SHOP = """
    from designkit import Game, Pile

    class Shop(Game):
        def setup(self):
            self.market = Pile(self.deck.take(len(self.deck)), face_up=True)
            for player in self.players:
                player.points = 0

        def turn(self, player):
            card = player.choose("Buy", self.market.distinct())
            player.points += WORTH + self.roll(6)
            if player is self.players[-1]:
                self.end("done")

        def score(self, player):
            return player.points
"""
RACE = """
    from designkit import Game

    class Race(Game):
        def setup(self):
            for player in self.players:
                player.gold = player.faith = 0

        def turn(self, player):
            if player.choose("Do what?", ["Mine", "Beg", "Pray"]) == "Pray":
                player.faith += 1
            else:
                player.gold += self.roll(6)
            if player.faith == 5 or player.gold >= 30:
                self.end("faith" if player.faith == 5 else "gold", winners=[player])

        def score(self, player):
            return player.gold
"""
CARDS = "name,count,worth\nOwl,2,3\nFox,2,2\nElk,2,0\nBat,2,1\n"


def game(rules, cards=CARDS):
    project = load(write_game({"cards.csv": cards, "rules.py": rules, "game.toml": "players = 2\n"}))
    return make_setup(project, project.modes[0], 2)


def shop(cards=CARDS, worth="card.worth"):
    return game(SHOP.replace("WORTH", worth), cards)


def trained(pool, setup, effort, start=None):
    *_, trainer = training_rounds(setup, effort, 0, pool, start)
    return trainer.result()


def likings(setup, policy):
    """The probability of each option at the first decision."""
    found = []
    with enter(setup) as runner:

        def choose(player, question, options, about):
            chances = runner.learner(policy).assess(player, question, options, about).chances
            found.append(dict(zip(map(str, options), chances, strict=True)))
            return 0

        runner.play(0, "playtest", 1, [choose, None])
    return found[0]


@pytest.fixture(scope="module")
def earlier(pool, tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("shop")):
        return trained(pool, shop(), Effort(games=3000))


def test_what_was_learned_is_carried_over_to_reordered_added_and_renamed_cards(pool, earlier):
    before = likings(shop(), earlier)
    assert before["Owl"] > 0.5 and before["Elk"] < 0.05
    edited = shop("name,count,worth\nOwl,3,3\nFox,2,2\nAnt,1,0\nElk,2,0\nMoth,2,1\n")
    after = likings(edited, trained(pool, edited, Effort(games=0), earlier))
    assert after["Owl"] > 0.4 and after["Elk"] < 0.05
    same = replace(shop(), key="another")
    assert likings(same, trained(pool, same, Effort(games=0), earlier)) == pytest.approx(before, abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    "edit",
    [{"cards": CARDS.replace("Elk,2,0", "Elk,2,6")}, {"worth": "(card.worth or 6)"}],
    ids=["a cell", "the rules"],
)
def test_a_warm_start_finds_that_a_useless_card_has_become_the_best(pool, earlier, edit):
    edited = shop(**edit)
    policy = trained(pool, edited, Effort("quick"), earlier)
    assert policy.record.inherited == earlier.record.decisions
    assert likings(edited, policy)["Elk"] > 0.6


def test_a_quick_training_is_bounded_by_its_work_though_no_game_ends_within_a_round(pool):
    rules = """
        from designkit import Game

        class Endless(Game):
            def turn(self, player):
                for _ in range(5):
                    player.choose("Which?", [1, 2])
    """
    record = trained(pool, game(rules), Effort("quick", share=0.04)).record
    assert record.games == 0 and 2000 < record.decisions < 5500
    assert record.still_gaining and not record.stopped_early


@pytest.mark.parametrize(
    ("rates", "swings"),
    [([0.5, 0.1, 0.9, 0.3], True), ([0.5, 0.1, 0.9, 0.95], False), ([0.4, 0.6, 0.35, 0.65], False)],
)
def test_a_question_is_damped_only_once_its_answer_has_swung_there_and_back(rates, swings):
    cycles = Cycles({"question/Believe?": 0, "question/Play": 1}, known=())
    asked = EncodedBatch(None, np.eye(2).repeat(100, 0), None, np.full(200, 2))
    for rate in rates:
        cycles.add(asked, np.r_[np.arange(100) >= 100 * rate, np.zeros(100)], window=200)
    assert (cycles.least_entropy(asked)[[0, -1]] > 0).tolist() == [swings, False]


@pytest.mark.slow
def test_a_way_to_win_that_scores_nothing_is_not_stamped_out_by_the_score(pool):
    setup = game(RACE)
    policy = trained(pool, setup, Effort("quick", share=0.3))
    assert likings(setup, policy)["Pray"] > 0.6


@pytest.mark.slow
def test_an_edit_that_opens_a_new_way_to_win_is_learnt_from_nothing(pool):
    closed = trained(pool, game(RACE.replace(', "Pray"]', "]")), Effort("quick", share=0.1))
    policy = trained(pool, setup := game(RACE), Effort("quick", share=0.3), closed)
    assert policy.record.inherited == 0 and likings(setup, policy)["Pray"] > 0.6
