"""Which learner plays a game. Learners are cached, and after an edit training goes on from another."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from math import ceil
from pathlib import Path
from zlib import crc32

from designkit.bots.edits import plays_alike
from designkit.bots.effort import Effort
from designkit.bots.policy import Policy
from designkit.project import Mode, Project
from designkit.project.cache import code_digest, read_cache, write_cache
from designkit.simulation.pool import Pool
from designkit.simulation.setup import GameSetup
from designkit.simulation.training_rounds import NO_CONSTRAINTS, Constraints, game_form, training_rounds

MOST_KEPT = 200
MOST_FORMS = 8  # of one game, that an edit may start from

TrainingProgress = Callable[[int, int], None]  # in games; called only if there is training to do
Form = tuple[str, list[int]]  # a learner's file, and the parts of the game that it learnt


class TrainingStopped(KeyboardInterrupt):
    """Ctrl-C, with the learner as far as it had got."""

    def __init__(self, policy: Policy, share: float) -> None:
        self.policy, self.share = policy, share


def train(
    setup: GameSetup,
    effort: Effort,
    seed: int,
    pool: Pool,
    progress: TrainingProgress,
    start: Policy | None = None,
    constraints: Constraints = NO_CONSTRAINTS,
) -> Policy:
    """From nothing, or more briefly from `start`. The result depends on the arguments alone."""
    name = _file(setup.key, effort, seed, constraints, _fingerprint(start))
    return _read(name) or _keep(name, _train(setup, effort, seed, pool, progress, start, constraints))


def game_learner(
    project: Project,
    mode: Mode,
    setup: GameSetup,
    effort: Effort,
    seed: int,
    pool: Pool,
    progress: TrainingProgress,
    fresh: bool = False,
    parent: Callable[[], Policy] | None = None,
    origin: Policy | None = None,
    constraints: Constraints = NO_CONSTRAINTS,
) -> Policy:
    """The one learner of these files: one that was trained anew, or else one from before an edit.

    A variant that is only being tried starts from its `parent`, and is no start for later edits.
    Under constraints, training anew starts from `origin`.
    """
    anew = _file(setup.key, effort, seed, constraints, _fingerprint(origin))
    trained_on = _file(setup.key, effort, seed, constraints, "trained on")
    game = project.folder.resolve(), project.name, mode.name, setup.players
    history = _History(_digest(*game, effort, seed, constraints))
    if effort.games is not None or (fresh and not parent):
        name, policy = anew, train(setup, effort, seed, pool, progress, origin, constraints)
    elif fresh and parent:
        return train(setup, effort, seed, pool, progress, parent())
    elif known := _read(name := anew) or _read(name := trained_on):
        policy = known
    elif not (start := parent() if parent else history.nearest(setup)):
        name, policy = anew, train(setup, effort, seed, pool, progress, origin, constraints)
    elif plays_alike(start.form, game_form(setup)):
        # It keeps the counts that it learnt with, so that many small edits add up.
        policy = _keep(name, replace(start, form=start.form._replace(key=setup.key)))
    else:
        policy = _keep(name, _train(setup, effort, seed, pool, progress, start, constraints))
    if not parent and effort.games is None:
        history.note(name, setup)
    return policy


class _History:
    """The latest forms of one game that have a learner, the newest first."""

    def __init__(self, name: str) -> None:
        self._name = name

    def nearest(self, setup: GameSetup) -> Policy | None:
        """So that trying one change after another starts each from the game, and not from the last try."""
        parts = set(_parts(setup))
        forms = sorted(self._forms(), key=lambda form: len(parts.symmetric_difference(form[1])))
        return next(filter(None, (_read(name) for name, _ in forms)), None)

    def note(self, name: str, setup: GameSetup) -> None:
        forms, parts = self._forms(), _parts(setup)
        if forms[:1] != [(name, parts)]:
            forms = [(name, parts), *(form for form in forms if form[1] != parts)][:MOST_FORMS]
            write_cache("learner-history", self._name, json.dumps(forms).encode(), MOST_KEPT)

    def _forms(self) -> list[Form]:
        try:
            stored = json.loads(read_cache("learner-history", self._name))
            return [(Path(name).name, [*map(int, parts)]) for name, parts in stored]
        except (ValueError, TypeError):
            return []


def _parts(setup: GameSetup) -> list[int]:
    """A checksum of each card, option and line of the rules."""
    cards = [(design.name, design.count, design.values) for design in setup.designs]
    lines = [line for script in setup.rules.values() for line in script.text.splitlines()]
    return sorted({crc32(ascii(part).encode()) for part in (*cards, *setup.options.items(), *lines)})


def _train(
    setup: GameSetup,
    effort: Effort,
    seed: int,
    pool: Pool,
    progress: TrainingProgress,
    start: Policy | None,
    constraints: Constraints,
) -> Policy:
    progress(0, 100)
    rounds = training_rounds(setup, effort, seed, pool, start, constraints)
    trainer = next(rounds)
    try:
        for trainer in rounds:
            games = ceil(trainer.budget / (1 if trainer.by_games else trainer.per_game))
            progress(ceil(trainer.progress * games), games)
    except KeyboardInterrupt:
        raise TrainingStopped(trainer.result(), trainer.progress) from None
    return trainer.result()


def _read(name: str) -> Policy | None:
    return Policy.from_bytes(read_cache("learners", name))


def _keep(name: str, policy: Policy) -> Policy:
    """If another program has trained it meanwhile, that one stands."""
    if earlier := _read(name):
        return earlier
    write_cache("learners", name, policy.to_bytes(), MOST_KEPT)
    return policy


def _fingerprint(policy: Policy | None) -> str | None:
    return hashlib.sha256(policy.weights.tobytes()).hexdigest() if policy else None


def _file(*identity: object) -> str:
    return f"{_digest(*identity)}.npz"


def _digest(*identity: object) -> str:
    code = code_digest("bots", "engine", "kits", "simulation")  # so that no other code meets these weights
    return hashlib.sha256(ascii((identity, code)).encode()).hexdigest()[:32]
