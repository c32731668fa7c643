"""A metric is a listener whose figures have names, for goals, `compare` and `tune`."""

from collections.abc import Iterable

from designkit.analysis.stats import Estimate
from designkit.simulation.measuring.listener import Listener
from designkit.simulation.setup import GameSetup

Estimates = dict[str, Estimate]


class Metric(Listener):
    def estimates(self, setup: GameSetup) -> Estimates:
        """The figures, by name. One that this game does not have is left out."""
        raise NotImplementedError

    def never_seen(self) -> Estimate | None:
        """The figure for a name such as `endings.REASON` that no game came to."""
        return None

    def known_parts(self) -> Iterable[str]:
        """What may follow the dot in a name, as far as the games have shown."""
        return ()
