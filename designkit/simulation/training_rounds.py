"""One training: workers play rounds of games, while this process learns from the rounds before."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from designkit.bots.effort import Effort
from designkit.bots.learner import Learner
from designkit.bots.policy import Policy
from designkit.bots.self_play import SelfPlay, Trajectories
from designkit.bots.training import Trainer
from designkit.bots.untrained import Sample
from designkit.engine import Chooser
from designkit.simulation.pool import Pool
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup
from designkit.simulation.strategies import Strategy

FIRST_TRAINING_GAME = 1000  # those before it are the sample's


class Constraints(NamedTuple):
    within: Strategy | None = None  # for every seat that learns
    against: Strategy | None = None  # for one seat of every other game


NO_CONSTRAINTS = Constraints()


def training_rounds(
    setup: GameSetup,
    effort: Effort,
    seed: int,
    pool: Pool,
    start: Policy | None = None,
    constraints: Constraints = NO_CONSTRAINTS,
) -> Iterator[Trainer]:
    """The trainer, before the first round and after each. Its `result()` can play at any time.

    With `start`, the policy of this game or of an earlier form of it, training is brief.
    """
    policy = pool.run(_untrained, setup, seed) if start is None else start
    learner = Learner(replace(policy, weights=policy.weights.copy()), setup.designs, setup.players)
    trainer = Trainer(learner, effort, seed, resumed=start is not None)
    yield trainer

    def tasks() -> Iterator[tuple[Any, ...]]:
        first = FIRST_TRAINING_GAME
        while games := trainer.next_games():
            yield setup, trainer.policy(), seed, range(first, first + games), constraints
            first += games

    # How far play runs ahead of learning is fixed, so that the result does not depend on the workers.
    with threadpool_limits(1):  # or the last digits would depend on the number of cores
        for played in pool.map(_practise, tasks(), ahead=effort.hyperparameters.rounds_ahead):
            trainer.learn(played)
            yield trainer


def _untrained(setup: GameSetup, seed: int) -> Policy:
    sample = Sample()
    with enter(setup) as runner:
        while not sample.enough:
            sample.finish(runner.play(seed, "training", sample.games + 1, [sample.choose] * setup.players))
        mentioned = {word for script in setup.rules.values() for word in script.words}
        return sample.policy(runner.spec, mentioned, setup.unplayed_columns, seed)


def _practise(
    setup: GameSetup, policy: Policy, seed: int, games: range, constraints: Constraints
) -> Trajectories:
    with enter(setup) as runner:
        play = SelfPlay(runner.learner(policy))
        learning = constraints.within(play.choose) if constraints.within else play.choose

        # With three or more, play against oneself alone comes to rely on what the others will do.
        has_stranger = setup.players > 2 and not policy.traits.cooperative

        def play_game(game: int) -> None:
            seats: list[Chooser | None] = [learning] * setup.players
            if game % 2 and constraints.against:
                seats[game // 2 % setup.players] = constraints.against(play.learner.choose)
            elif game % 2 and has_stranger:
                seats[game // 2 % setup.players] = None
            play.finish(runner.play(seed, "training", game, seats))

        runner.each(play_game, games, Lineup(("learner",), policy))
    return play.trajectories()
