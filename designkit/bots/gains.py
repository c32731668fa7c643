"""How much better one policy is than another, estimated from the training games at no further play.

By the performance difference lemma (Kakade and Langford, 2002), the gain is the sum over a seat's decisions
of each option's advantage times how much more often the one policy takes it.
"""

from dataclasses import dataclass
from math import inf, sqrt

import numpy as np

from designkit.bots.network import Floats

LARGEST_RATIO = 5


@dataclass
class PolicyGain:
    """In wins a game."""

    total: float = 0.0
    squares: float = 0.0
    seats: float = 0.0  # one for each player of each game

    def add(self, better: Floats, worse: Floats, played: Floats, advantages: Floats, seats: float) -> None:
        """The first three are the logarithms of each policy's chance of the option that was taken."""
        ratios = [np.exp(np.minimum(logs - played, np.log(LARGEST_RATIO))) for logs in (better, worse)]
        terms = (ratios[0] - ratios[1]) * advantages
        self.total += float(terms.sum())
        self.squares += float(terms @ terms)
        self.seats += seats

    @property
    def size(self) -> float:
        return self.total / self.seats if self.seats else 0.0

    @property
    def error(self) -> float:
        return sqrt(self.squares) / self.seats if self.seats else inf
