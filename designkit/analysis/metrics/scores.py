"""The final score of each seat."""

from collections import defaultdict
from dataclasses import dataclass, field

from designkit.analysis.stats import Estimate, Sums
from designkit.engine.match import points
from designkit.simulation.measuring.listener import Listener, PlayedGame


@dataclass
class Scores(Listener):
    by_seat: defaultdict[int, Sums] = field(default_factory=lambda: defaultdict(Sums))

    def game_over(self, game: PlayedGame) -> None:
        for seat, score in enumerate(map(points, game.match.scores), 1):
            if score is not None:
                self.by_seat[seat].record(score)

    def mean(self, seat: int) -> Estimate | None:
        return self.by_seat[seat].mean() if seat in self.by_seat else None
