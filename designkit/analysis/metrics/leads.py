"""How often the lead in score changes, and whether the leader at half-time wins."""

from dataclasses import dataclass
from itertools import pairwise

from designkit.analysis.stats import Estimate, rate
from designkit.engine import Match
from designkit.simulation.measuring.listener import MoveListener, PlayedGame


@dataclass
class Leads(MoveListener):
    games: int = 0
    games_with_leader: int = 0
    changes: int = 0
    led_at_half_time: int = 0
    led_and_won: int = 0

    def __post_init__(self) -> None:
        self._leaders: list[int | None] = []  # the seat that led alone before each turn, and at the end

    def before_turn(self, match: Match) -> None:
        try:
            scores = list(map(match.game.score, match.players))
            best = max(scores)
            self._leaders.append(scores.index(best) + 1 if scores.count(best) == 1 else None)
        except Exception:  # some rules have no score, or none before the end
            self._leaders.append(None)

    def game_over(self, game: PlayedGame) -> None:
        self.before_turn(game.match)
        leaders = self._leaders
        self.games += 1
        self.games_with_leader += any(leaders[:-1])
        self.changes += sum(before != after for before, after in pairwise(filter(None, leaders)))
        if (leader := leaders[(len(leaders) - 1) // 2]) is not None:
            self.led_at_half_time += 1
            self.led_and_won += any(winner.seat == leader for winner in game.match.winners)

    @property
    def changes_per_game(self) -> float:
        return self.changes / self.games

    @property
    def half_time_leader_wins(self) -> Estimate | None:
        return rate(self.led_and_won, self.led_at_half_time) if self.led_at_half_time else None
