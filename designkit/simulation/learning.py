"""Training the learner on the pool, and keeping what it learned."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from designkit.project import cache_folder, write_cache
from designkit.simulation.pool import Pool
from designkit.simulation.runner import enter, new_lexicon
from designkit.simulation.setup import GameSetup

if TYPE_CHECKING:
    from designkit.bots.practice import Practice

TRAINING_GAMES = 800
MOST_KEPT = 200


def train(
    setup: GameSetup, games: int | None, seed: int, pool: Pool, progress: Callable[[int, int], None]
) -> Mapping[str, float]:
    games = TRAINING_GAMES if games is None else games
    name = hashlib.sha256(f"{setup.key} {games} {seed} {_method()}".encode()).hexdigest()[:32]
    path = cache_folder() / "learners" / f"{name}.json"
    with suppress(OSError, ValueError, TypeError, AttributeError):  # a damaged file is only a miss
        return {feature: float(weight) for feature, weight in json.loads(path.read_bytes()).items()}
    policy = _self_play(setup, games, seed, pool, progress)
    write_cache("learners", path.name, json.dumps(policy).encode(), MOST_KEPT)
    return policy


@cache
def _method() -> str:
    """A digest of the code that trains, so that a new release never plays with an old one's weights."""
    package = Path(__file__).parent.parent
    files = sorted([*package.glob("bots/*.py"), *package.glob("engine/*.py"), Path(__file__)])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _self_play(
    setup: GameSetup, games: int, seed: int, pool: Pool, progress: Callable[[int, int], None]
) -> Mapping[str, float]:
    from designkit.bots.training import Trainer

    trainer = Trainer(new_lexicon(setup), games)
    per_round = min(400, max(20, round(2 * games**0.5)))
    for done in range(0, games, per_round):
        progress(done, games)
        numbers = range(done + 1, min(done + per_round, games) + 1)
        size = -(-len(numbers) // pool.workers)
        tasks = [
            (setup, trainer.policy, seed, numbers[at : at + size]) for at in range(0, len(numbers), size)
        ]
        trainer.improve(list(pool.map(_practise, tasks)))
    return trainer.result()


def _practise(setup: GameSetup, policy: Mapping[str, float], seed: int, games: range) -> "Practice":
    from designkit.bots.practice import practise

    with enter(setup) as runner:
        runner.lexicon.use(policy)
        return practise(runner.lexicon, games, setup.players, partial(runner.play, seed, "training"))
