"""The figures that the rules count with `self.track`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from designkit.analysis.metrics.metric import Estimates, Metric
from designkit.analysis.stats import Estimate, Sums
from designkit.simulation.measuring.listener import PlayedGame
from designkit.simulation.setup import GameSetup


@dataclass
class Tracked(Metric):
    games: int = 0
    sums: defaultdict[str, Sums] = field(default_factory=lambda: defaultdict(Sums))

    def game_over(self, game: PlayedGame) -> None:
        self.games += 1
        for name, value in game.match.tracked.items():
            self.sums[str(name)].record(value)

    def estimates(self, setup: GameSetup) -> Estimates:
        """A game that never tracked a name counts as 0."""
        return {
            f"tracked.{name}": Sums(self.games, sums.total, sums.squares).mean()
            for name, sums in sorted(self.sums.items())
        }

    def never_seen(self) -> Estimate:
        return Estimate(0, 0, 0)

    def known_parts(self) -> Iterable[str]:
        return self.sums

    def means(self) -> dict[str, float]:
        return {name: sums.total / self.games for name, sums in sorted(self.sums.items())}
