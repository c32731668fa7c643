"""One training: workers play rounds of games, while this process learns from the rounds before."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from designkit.bots.edits import GameForm, warm_start
from designkit.bots.effort import Effort
from designkit.bots.initial import Sample
from designkit.bots.learner import Learner
from designkit.bots.policy import Policy
from designkit.bots.self_play import Rollout, Round, SelfPlay
from designkit.bots.training import Trainer
from designkit.engine import Chooser
from designkit.simulation.pool import Pool
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup
from designkit.simulation.strategies import Strategy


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
    policy = start if start and start.form.key == setup.key else pool.run(_initial, setup, seed, start)
    learner = Learner(replace(policy, weights=policy.weights.copy()), setup.designs, setup.players)
    warm = warm_start(start.form, policy.form) if start and policy.record.experience else None
    trainer = Trainer(learner, effort, seed, warm)
    yield trainer

    tasks = ((setup, trainer.policy(), seed, plan, constraints) for plan in iter(trainer.next_round, None))

    # How far play runs ahead of learning is fixed, so that the result does not depend on the workers.
    with threadpool_limits(1):  # or the last digits would depend on the number of cores
        for rollout in pool.map(_roll_out, tasks, ahead=effort.hyperparameters.rounds_ahead):
            trainer.learn(rollout)
            yield trainer


def _initial(setup: GameSetup, seed: int, earlier: Policy | None) -> Policy:
    sample = Sample()
    with enter(setup) as runner:
        while not sample.enough:
            sample.finish(runner.play(seed, "training", sample.games + 1, [sample.choose] * setup.players))
        mentioned = {word for script in setup.rules.values() for word in script.words}
        form = game_form(setup)
        return sample.policy(runner.spec, mentioned, setup.unplayed_columns, seed, form, earlier)


def game_form(setup: GameSetup) -> GameForm:
    rules = [script.text for script in setup.rules.values()], setup.rules_class, setup.data.digest
    options = setup.options, setup.players, setup.turn_limit
    return GameForm.of(setup.key, rules, options, setup.designs, setup.unplayed_columns)


def _roll_out(setup: GameSetup, policy: Policy, seed: int, plan: Round, constraints: Constraints) -> Rollout:
    with enter(setup) as runner:
        play = SelfPlay(runner.learner(policy), plan)
        learning = constraints.within(play.choose) if constraints.within else play.choose

        # With three or more, play against oneself alone comes to rely on what the others will do.
        has_stranger = setup.players > 2 and not policy.traits.cooperative

        def play_games(lane: int) -> None:
            while episode := play.next_episode():
                game = episode.game
                seats: list[Chooser | None] = [learning] * setup.players
                if game % 2 and constraints.against:
                    seats[game // 2 % setup.players] = constraints.against(play.learner.choose)
                elif game % 2 and has_stranger:
                    seats[game // 2 % setup.players] = None
                choosers = [play.seat(chooser, episode) for chooser in seats]
                play.finish(episode, runner.play(seed, "training", game, choosers))

        runner.each(play_games, range(plan.lanes), Lineup(("learner",), policy))
    return play.rollout()
