"""The first games of a playtest, kept so that findings can point to them and checks can play them again."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from designkit.simulation.measuring.listener import Listener, PlayedGame

GAMES_KEPT = 1000


class GameRecord(NamedTuple):
    seed: int
    answers: list[int]
    turns: int
    ending: str
    winners: tuple[int, ...]
    winning_sides: frozenset[str]
    winning_bots: frozenset[str]


@dataclass
class GameRecords(Listener):
    games: dict[int, GameRecord] = field(default_factory=dict)  # by number

    def game_over(self, game: PlayedGame) -> None:
        if game.number <= GAMES_KEPT:
            match = game.match
            seats = tuple(player.seat for player in match.winners)
            sides = frozenset(str(player.side) for player in match.winners if player.side is not None)
            bots = frozenset(game.bots[seat - 1] for seat in seats)
            self.games[game.number] = GameRecord(
                match.seed, match.answers, match.turns, match.reason, seats, sides, bots
            )

    def where(self, shows: Callable[[GameRecord], bool]) -> list[int]:
        return [number for number in sorted(self.games) if shows(self.games[number])][:3]

    def won_by(self, bot: str) -> list[int]:
        return self.where(lambda game: bot in game.winning_bots)
