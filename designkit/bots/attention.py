"""Learning what is not worth looking at, which is most of the table in most games.

Looking is what a decision costs. So early in training each aspect of the table (a number, or one way of
comparing a card with one pile) is put to a test: did what had been learned from it foretell how the next
games went? For a question that costs much, only the aspects that did are heeded from then on.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from designkit.bots.lexicon import Floats, Lexicon
from designkit.bots.practice import Practice
from designkit.bots.view import HEEDED, Fact

COSTLY_GAME = 5000  # clues weighed in one game; below this, looking at everything is quick enough
COSTLY_SHARE = 0.03  # of those, for one question
CONVINCING = 3.0  # standard errors
ALWAYS_HEEDED = 4

Aspect = tuple[str, str]  # a name on the table, and the way in which it is looked at


@dataclass
class Evidence:
    """For each question and set of aspects: the sum and the sum of squares of what they foretold."""

    sums: dict[tuple[str, tuple[Aspect, ...]], Floats] = field(
        default_factory=lambda: defaultdict(lambda: np.zeros(2))
    )
    costs: Counter[str] = field(default_factory=Counter)
    games: int = 0

    def weigh(self, lexicon: Lexicon, practice: Practice, pulls: Floats) -> None:
        """`pulls` is, for each option, how far the games say that it should have been liked more."""
        numbers: dict[tuple[str, tuple[Aspect, ...]], int] = {}
        groups = np.array(
            [
                numbers.setdefault((subject[0], _aspects(fact)), len(numbers))
                for subject, fact in lexicon.clues
            ]
        )
        used, counts, options = practice.used, practice.clue_counts, practice.decisions[:, 3]
        decision = np.repeat(np.repeat(np.arange(len(options)), options), counts)
        foretold = _beyond_usual(lexicon, groups, used)[used] * np.repeat(pulls, counts)
        table = np.bincount(decision * len(numbers) + groups[used], foretold, len(options) * len(numbers))
        for group, column in zip(numbers, table.reshape(len(options), -1).T, strict=True):
            self.sums[group] += (column.sum(), (column * column).sum())
        for (question, _), times in zip(numbers, np.bincount(groups[used], None, len(numbers)), strict=True):
            self.costs[question] += int(times)
        self.games += len(practice.won)

    def verdict(self) -> dict[str, float]:
        """The entries of a policy that say what to heed."""
        heeded: dict[str, float] = {}
        whole = self.costs.total()
        for question, cost in self.costs.items():
            if whole >= COSTLY_GAME * self.games and cost >= COSTLY_SHARE * whole:
                scores = sorted(
                    (-total / squares**0.5, aspects)
                    for (asked, aspects), (total, squares) in self.sums.items()
                    if asked == question and aspects and squares > 1e-12
                )
                for rank, (score, aspects) in enumerate(scores):
                    if rank < ALWAYS_HEEDED or -score > CONVINCING:
                        heeded |= {HEEDED.join(("", question, name, way)): 1.0 for name, way in aspects}
        return heeded


def _beyond_usual(lexicon: Lexicon, groups: NDArray[np.int64], used: NDArray[np.int32]) -> Floats:
    """Each clue's weight, less the usual one for its subject and aspects: what never varies tells nothing."""
    subjects = {subject: number for number, subject in enumerate(lexicon)}
    keys = np.array([subjects[subject] for subject, _ in lexicon.clues]) * (groups.max() + 1) + groups
    cells = np.unique(keys, return_inverse=True)[1]
    weights, times = np.array(lexicon.weights), np.bincount(used, minlength=len(keys))
    usual = np.bincount(cells, weights * times) / np.maximum(np.bincount(cells, times), 1)
    beyond: Floats = weights - usual[cells]
    return beyond


def _aspects(fact: Fact) -> tuple[Aspect, ...]:
    """Facts about the option itself and its own parts have none: they are always heeded."""
    match fact:
        case (_, str(name), *_) if name.startswith(("it ", "its ", "part")):
            return ()
        case ("number" | "word", name, _):
            of_pile, _, what = name.partition(" total ")
            return ((of_pile, "contents"),) if what else ((name, "value"),)
        case ("holds", name, _):
            return ((name.removesuffix(" top"), "contents"),)
        case ("step", name, *_):
            return ((name, "step"),)
        case ("standing" | "rough", name, category, _):
            return ((name, category),)
        case ("together", first, second):
            return _aspects(first) + _aspects(second)
        case ("precedence", first, second, category, *_):
            return (first, category), (second, category)
    return ()
