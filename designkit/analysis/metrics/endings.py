"""How often games end for each reason."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from designkit.analysis.metrics.metric import Estimates, Metric
from designkit.analysis.stats import Estimate, rate
from designkit.engine.match import UNFINISHED
from designkit.simulation.measuring.listener import PlayedGame
from designkit.simulation.setup import GameSetup


@dataclass
class Endings(Metric):
    games: Counter[str] = field(default_factory=Counter)  # by reason

    def game_over(self, game: PlayedGame) -> None:
        self.games[game.match.reason] += 1

    def estimates(self, setup: GameSetup) -> Estimates:
        total = self.games.total()
        return {f"endings.{reason}": rate(games, total) for reason, games in sorted(self.games.items())}

    def never_seen(self) -> Estimate:
        return rate(0, self.games.total())

    def known_parts(self) -> Iterable[str]:
        return [*self.games, UNFINISHED]

    @property
    def unfinished(self) -> int:
        return self.games[UNFINISHED]

    def shares(self) -> dict[str, float]:
        """By reason, the commonest first."""
        return {reason: games / self.games.total() for reason, games in self.games.most_common()}
