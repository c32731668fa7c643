"""Training the learner: workers play, while this process learns from the games before. Results are cached."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from designkit import bots, engine, kits, simulation
from designkit.bots.effort import Effort
from designkit.bots.learner import Learner
from designkit.bots.policy import Policy
from designkit.bots.self_play import SelfPlay, Trajectories
from designkit.bots.training import Trainer
from designkit.bots.untrained import Sample
from designkit.engine import Chooser
from designkit.project import cache_folder, write_cache
from designkit.simulation.pool import Pool
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup
from designkit.simulation.strategies import Strategy

MOST_KEPT = 200
FIRST_TRAINING_GAME = 1000  # those before it are the sample's


class Constraints(NamedTuple):
    within: Strategy | None = None  # for every seat that learns
    against: Strategy | None = None  # for one seat of every other game


NO_CONSTRAINTS = Constraints()


def train(
    setup: GameSetup,
    effort: Effort,
    seed: int,
    pool: Pool,
    progress: Callable[[int, int], None],
    start: Policy | None = None,
    constraints: Constraints = NO_CONSTRAINTS,
) -> Policy:
    """From nothing, or more briefly from `start`, which is the policy of a game much like this one."""
    digest = hashlib.sha256(f"{setup.key} {effort} {seed} {constraints} {_method()}".encode())
    digest.update(b"" if start is None else start.weights.tobytes())
    path = cache_folder() / "learners" / f"{digest.hexdigest()[:32]}.npz"
    with suppress(OSError):
        if policy := Policy.from_bytes(path.read_bytes()):
            return policy
    progress(0, 100)
    with threadpool_limits(1):  # or the last digits would depend on the number of cores
        policy = _self_play(setup, effort, seed, pool, progress, start, constraints)
    write_cache("learners", path.name, policy.to_bytes(), MOST_KEPT)
    return policy


@cache
def _method() -> str:
    """A digest of the code that plays and trains, so that no other code ever meets its weights."""
    folders = [Path(package.__path__[0]) for package in (bots, engine, kits, simulation)]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _self_play(
    setup: GameSetup,
    effort: Effort,
    seed: int,
    pool: Pool,
    progress: Callable[[int, int], None],
    start: Policy | None,
    constraints: Constraints,
) -> Policy:
    policy = pool.run(_untrained, setup, seed) if start is None else start
    learner = Learner(replace(policy, weights=policy.weights.copy()), setup.designs, setup.players)
    trainer = Trainer(learner, effort, seed, resumed=start is not None)

    def tasks() -> Iterator[tuple[Any, ...]]:
        first = FIRST_TRAINING_GAME
        while games := trainer.next_games():
            yield setup, trainer.policy(), seed, range(first, first + games), constraints
            first += games

    # How far play runs ahead of learning is fixed, so that the result does not depend on the workers.
    for played in pool.map(_practise, tasks(), ahead=effort.hyperparameters.rounds_ahead):
        trainer.learn(played)
        progress(int(100 * trainer.progress), 100)
    return trainer.result()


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
