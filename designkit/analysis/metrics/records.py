"""The first games of a playtest, kept so that findings can point to them and checks can play them again."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from designkit.engine import Player, match_of
from designkit.engine.match import UNFINISHED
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

    def choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        """A chooser for every seat, which gives the same answers again."""
        return self.answers[len(match_of(player).answers)]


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

    def ordinary(self) -> list[int]:
        """All the games' numbers: first those of an ordinary length, and then ever further from it."""
        lengths = sorted(game.turns for game in self.games.values() if game.ending != UNFINISHED) or [0]
        short, long = lengths[len(lengths) // 3], lengths[2 * len(lengths) // 3]
        return sorted(self.games, key=lambda n: (max(0, short - (t := self.games[n].turns), t - long), n))

    def where(self, shows: Callable[[GameRecord], bool]) -> list[int]:
        return [number for number in self.ordinary() if shows(self.games[number])][:3]

    def won_by(self, bot: str) -> list[int]:
        return self.where(lambda game: bot in game.winning_bots)
