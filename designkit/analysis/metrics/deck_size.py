"""How many cards the game has."""

from designkit.analysis.metrics.metric import Estimates, Metric
from designkit.analysis.stats import Estimate
from designkit.simulation.setup import GameSetup


class DeckSize(Metric):
    def estimates(self, setup: GameSetup) -> Estimates:
        cards = [design for design in setup.designs if design.kind == "card"] or setup.designs
        size = sum(design.count for design in cards)
        return {"deck_size": Estimate(size, size, size)}
