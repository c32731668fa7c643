"""How many cards the game has."""

from designkit.analysis.metrics.metric import Estimates, Metric
from designkit.analysis.stats import Estimate
from designkit.simulation.setup import GameSetup


class DeckSize(Metric):
    def estimates(self, setup: GameSetup) -> Estimates:
        size = sum(design.count for design in setup.designs if design.in_deck)
        return {"deck_size": Estimate(size, size, size)}
