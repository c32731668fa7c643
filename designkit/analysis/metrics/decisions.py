"""How many decisions players make, and among how many options."""

from dataclasses import dataclass

from designkit.simulation.measuring.listener import Listener, PlayedGame


@dataclass
class Decisions(Listener):
    games: int = 0
    made: int = 0
    options: int = 0
    forced: int = 0  # decisions with one option

    def game_over(self, game: PlayedGame) -> None:
        counts, feints = game.match.option_counts, game.match.feints
        self.games += 1
        self.made += len(counts) - feints
        self.options += sum(counts) - feints
        self.forced += counts.count(1) - feints

    @property
    def per_game(self) -> float:
        return self.made / self.games

    @property
    def mean_options(self) -> float | None:
        return self.options / self.made if self.made else None

    @property
    def forced_share(self) -> float:
        return self.forced / self.made if self.made else 0.0
