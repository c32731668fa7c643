"""How many turns games take."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from designkit.analysis.metrics.metric import Estimates, Metric
from designkit.analysis.stats import Sums
from designkit.engine.match import UNFINISHED
from designkit.simulation.measuring.listener import Listener, PlayedGame
from designkit.simulation.setup import GameSetup


@dataclass
class Turns(Metric):
    games: Counter[int] = field(default_factory=Counter)  # by their number of turns

    def game_over(self, game: PlayedGame) -> None:
        self.games[game.match.turns] += 1

    def estimates(self, setup: GameSetup) -> Estimates:
        return {"turns": Sums.of(self.games).mean()}

    def quantile(self, share: float) -> int:
        left = share * self.games.total()
        return next(turns for turns in sorted(self.games) if (left := left - self.games[turns]) <= 0)

    def histogram(self) -> list[list[float]]:
        """Pairs of a number of turns and the share of games that took it."""
        total = self.games.total()
        return [[turns, games / total] for turns, games in sorted(self.games.items())]


class GameLength(NamedTuple):
    game: int
    turns: int


@dataclass
class ExampleGames(Listener):
    """Games worth replaying. Of several that are alike, the first is kept."""

    finished: dict[int, int] = field(default_factory=dict)  # a game's number, by its number of turns
    unfinished: GameLength | None = None

    def game_over(self, game: PlayedGame) -> None:
        if game.match.reason != UNFINISHED:
            self.finished.setdefault(game.match.turns, game.number)
        elif self.unfinished is None:
            self.unfinished = GameLength(game.number, game.match.spec.turn_limit)

    def add(self, later: Self) -> None:
        self.finished = later.finished | self.finished
        self.unfinished = self.unfinished or later.unfinished

    def by_kind(self) -> dict[str, GameLength | None]:
        games = [GameLength(number, turns) for turns, number in sorted(self.finished.items())]
        shortest, longest = (games[0], games[-1]) if games else (None, None)
        return {"shortest": shortest, "longest": longest, "unfinished": self.unfinished}
