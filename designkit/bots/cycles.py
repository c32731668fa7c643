"""Self-play that goes round in circles, as between believing every claim and believing none.

It shows as a question whose first option goes from rare to usual and back. Much more entropy at that one
question damps the swing, and leaves the learner mixing its answers, as sound play must.
"""

from collections.abc import Collection, Mapping

import numpy as np

from designkit.bots.features.encoding import EncodedBatch
from designkit.bots.features.index import question_fact
from designkit.bots.network import Floats, Ints

RARE = 0.25
RARE_AGAIN = 0.45  # on the way back, so that the damping begins in time
MOST_OPTIONS = 3
FEWEST_ANSWERS = 40
DAMPING_ENTROPY = 0.6


class Cycles:
    def __init__(self, facts: Mapping[str, int], known: Collection[str]) -> None:
        """`known` are the questions that swung in an earlier training."""
        self.names = [name for name in facts if name.startswith(question_fact(""))]
        self.columns = [facts[name] for name in self.names]
        self.sides = np.zeros(len(self.names))  # where each last was: -1 for rare and 1 for usual
        self.crossings = np.array([2 * (name in known) for name in self.names], int)
        self.asked, self.firsts = np.zeros((2, len(self.names)))
        self.seen = 0

    @property
    def questions(self) -> tuple[str, ...]:
        return tuple(name for name, count in zip(self.names, self.crossings, strict=True) if count > 1)

    def add(self, decisions: EncodedBatch, actions: Ints, window: float) -> None:
        """Rates are taken over so many decisions, which should cover every part of a game."""
        asked = self._asked(decisions)
        self.asked += asked.sum(0)
        self.firsts += asked[actions == 0].sum(0)
        self.seen += len(actions)
        if self.seen >= window:
            rates = self.firsts / np.maximum(self.asked, 1)
            rare = np.where(self.crossings, RARE_AGAIN, RARE)
            sides = ((rates > 1 - rare) * 1 - (rates < rare)) * (self.asked >= FEWEST_ANSWERS)
            self.crossings += sides * self.sides < 0
            self.sides = np.where(sides, sides, self.sides)
            self.asked[:] = self.firsts[:] = self.seen = 0

    def least_entropy(self, decisions: EncodedBatch) -> Floats:
        """The coefficient for each decision."""
        swings = self._asked(decisions)[:, self.crossings > 1].any(1)
        return np.where(swings, DAMPING_ENTROPY, 0).astype(np.float32)

    def _asked(self, decisions: EncodedBatch) -> np.ndarray:
        asked: np.ndarray = (decisions.facts[:, self.columns] > 0) & (decisions.sizes <= MOST_OPTIONS)[
            :, None
        ]
        return asked
