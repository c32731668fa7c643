"""The learner at the table: it weighs each option's clues, and picks the heavier ones more often."""

from collections.abc import Mapping
from math import exp
from typing import Any

from designkit.bots.features import Decision
from designkit.bots.lexicon import Lexicon
from designkit.engine import Player
from designkit.engine.sight import notice

Policy = Mapping[str, float]  # a weight for each feature

# Notes in a policy that are no features.
POINT_WORTH = "point worth"  # how much a point of lead counts, in wins
RIVALRY = "rivalry"  # there if the players do not all win or lose together

DECISIVENESS = 5.0  # in training it is 1, so that doubtful moves are tried
LEAST_CHANCE = 0.001  # a bot that always repeated itself could go round in circles


class Learner:
    def __init__(self, lexicon: Lexicon, decisiveness: float = DECISIVENESS) -> None:
        self.lexicon = lexicon
        self.decisiveness = decisiveness

    def __call__(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        return sample(self.chances(Decision(self.lexicon, player, question, options, about).clues), player)

    def chances(self, options: list[list[int]]) -> list[float]:
        """How much each option is liked; the best has about 1."""
        weight = self.lexicon.weights.__getitem__
        sums = [sum(map(weight, option)) for option in options]
        best = max(sums)
        return [exp((total - best) * self.decisiveness) + LEAST_CHANCE for total in sums]


def sample(chances: list[float], player: Player) -> int:
    left = player._match.bot_random() * sum(chances)
    for index, chance in enumerate(chances):
        left -= chance
        if left < 0:
            return index
    return len(chances) - 1
