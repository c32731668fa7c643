"""Slow checks of how a learner plays, which like the learner outlast a change of a few copies."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from designkit.analysis.experiment import Experiment
from designkit.analysis.summary import Playtest
from designkit.project.cache import code_digest, read_cache, write_cache
from designkit.simulation.setup import Lineup

T = TypeVar("T")

MOST_KEPT = 400
NOTE = (
    "Only a few copies have changed, so the slow checks of how the bots play are carried over from an "
    "earlier playtest. Wins, length and the cards' impact are measured anew."
)


def carried_over(
    experiment: Experiment,
    playtest: Playtest,
    lineup: Lineup,
    what: object,
    kind: type[T],
    check: Callable[[], T],
) -> T:
    """What the check gave with this learner before, or else what it gives now."""
    setup, plan, policy = experiment.setup, experiment.plan, lineup.policy
    assert policy is not None
    game = policy.form._replace(key=""), [design.label for design in experiment.project.designs]
    code = code_digest("analysis", "bots", "engine", "kits", "simulation")
    identity = ascii((what, game, lineup.bots, plan.bots, plan.seed, plan.games, plan.effort, code)).encode()
    name = hashlib.sha256(identity + policy.weights.tobytes()).hexdigest()[:32]
    stored: TypeAdapter[tuple[str, int, T]] = TypeAdapter(tuple[str, int, kind])  # type: ignore[valid-type]
    with suppress(ValidationError):
        key, games, found = stored.validate_json(b"" if plan.fresh else read_cache("checks", name))
        experiment.unused_games(games)  # so that later checks play the same games as they would have
        if key != setup.key and NOTE not in playtest.evidence.notes:
            playtest.evidence.notes.append(NOTE)
        return found
    first = experiment.unused_games(0).start
    found = check()
    games = experiment.unused_games(0).start - first
    write_cache("checks", name, stored.dump_json((setup.key, games, found)), MOST_KEPT)
    return found
