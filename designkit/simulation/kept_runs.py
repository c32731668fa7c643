"""A game just as a report played it, kept in the cache so that the report's replays outlast edits."""

import hashlib
import pickle
from typing import TYPE_CHECKING, NamedTuple

from designkit.project import Project
from designkit.project.cache import code_digest, read_cache, write_cache
from designkit.simulation.setup import GameSetup

if TYPE_CHECKING:
    from designkit.bots.policy import Policy

MOST_KEPT = 200


class KeptRun(NamedTuple):
    project: Project
    setup: GameSetup
    policy: "Policy | None"

    @property
    def name(self) -> str:
        """What `--run` calls it."""
        weights = self.policy.weights.tobytes() if self.policy else b""
        return hashlib.sha256(self.setup.key.encode() + weights).hexdigest()[:8]

    def keep(self) -> str:
        write_cache("runs", _file(self.name), pickle.dumps(self), MOST_KEPT)
        return self.name


def kept_run(name: str) -> KeptRun | None:
    try:
        run = pickle.loads(read_cache("runs", _file(name)))
        return run if isinstance(run, KeptRun) and run.name == name else None
    except Exception:  # a damaged pickle can raise anything
        return None


def _file(name: str) -> str:
    code = code_digest("bots", "engine", "kits", "project", "simulation")
    return hashlib.sha256(ascii((name, code)).encode()).hexdigest()[:32]
