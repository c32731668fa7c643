"""Improving the learner from its practice games, by natural policy gradient.

Each round fits, by ridge regression, how much better each option did than the others on offer, and adds
that fit to the weights. Real effects add up round after round, while noise averages out.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import fields
from math import sqrt

import numpy as np

from designkit.bots.attention import Evidence
from designkit.bots.learner import POINT_WORTH, Policy
from designkit.bots.lexicon import Floats, Lexicon
from designkit.bots.practice import Practice
from designkit.bots.rewards import advantages

E = os.environ.get
STEP = float(E("STEP", 2.0))
RIDGE = float(E("RIDGE", 4))
KEEP = float(E("KEEP", 0.98))  # forgetting a little keeps the learner trying other moves
HINT = float(E("HINT", 3))
LOOKING_GAMES = 280  # played while heeding everything,
LOOKING_SHARE = 0.25  # or this share of a longer training
SOLVER_STEPS = int(E("CG", 8))


class Trainer:
    def __init__(self, lexicon: Lexicon, games: int) -> None:
        self.lexicon = lexicon
        self.games = games
        self.played = 0
        self.policy: Policy = {}
        self._evidence: Evidence | None = Evidence()
        self._heeded: dict[str, float] = {}

    def improve(self, parts: Sequence[Practice]) -> None:
        """Learn from one round of games."""
        lexicon = self.lexicon
        lexicon.use(self.policy)
        practice = _join(lexicon, parts)
        self.played += len(practice.won)
        if not len(practice.decisions):
            return
        advantage, point_worth = advantages(practice, HINT * (1 - self.played / self.games / 2))
        change, pulls = _fit(lexicon, practice, advantage)
        if self._evidence is not None:
            self._evidence.weigh(lexicon, practice, pulls)
            if self.played >= max(LOOKING_GAMES, self.games * LOOKING_SHARE):
                self._heeded, self._evidence = self._evidence.verdict(), None
        before = np.array([self.policy.get(name, 0.0) for name in lexicon.features])
        after = np.round((KEEP * before + STEP * change) * 2**14) / 2**14
        weights = {
            name: weight for name, weight in zip(lexicon.features, after.tolist(), strict=True) if weight
        }
        self.policy = weights | self._heeded | {POINT_WORTH: point_worth}


def _join(lexicon: Lexicon, parts: Sequence[Practice]) -> Practice:
    joined = {
        field.name: np.concatenate([getattr(part, field.name) for part in parts])
        for field in fields(Practice)
        if field.name not in ("clues", "used", "decisions")
    }
    used, decisions, games = [], [], 0
    for part in parts:
        numbers = np.array([lexicon[subject][fact] for subject, fact in part.clues], np.int64)
        used.append(numbers[part.used])
        decisions.append(part.decisions + np.array([games, 0, 0, 0, 0]))
        games += len(part.won)
    return Practice([], np.concatenate(used), decisions=np.concatenate(decisions), **joined)


def _fit(lexicon: Lexicon, practice: Practice, advantage: Floats) -> tuple[Floats, Floats]:
    """The change to each feature's weight, and how the games pull at each option."""
    clues, features, values = lexicon.matrix()
    used, clue_counts = practice.used, practice.clue_counts
    option_counts, picked = practice.decisions.T[3:]
    first_clues = np.cumsum(clue_counts) - clue_counts
    first_options = np.cumsum(option_counts) - option_counts

    def per_decision(of_options: Floats) -> Floats:
        return np.repeat(np.add.reduceat(of_options, first_options), option_counts)

    def to_options(weights: Floats) -> Floats:
        of_clues = np.bincount(clues, weights[features] * values, len(lexicon.clues))
        return np.add.reduceat(of_clues[used], first_clues)

    def to_features(of_options: Floats) -> Floats:
        of_clues = np.bincount(used, np.repeat(of_options, clue_counts), len(lexicon.clues))
        return np.bincount(features, of_clues[clues] * values, len(lexicon.features)).astype(float)

    chances = practice.chances / per_decision(practice.chances)

    ridge = RIDGE * sqrt(len(picked))

    def curvature(weights: Floats) -> Floats:
        sums = to_options(weights)
        return np.add(to_features(chances * (sums - per_decision(chances * sums))), ridge * weights)

    surprise = -chances
    surprise[first_options + picked] += 1
    pulls = surprise * np.repeat(advantage, option_counts)
    return _solve(curvature, to_features(pulls)), pulls


def _solve(times: Callable[[Floats], Floats], target: Floats) -> Floats:
    """Conjugate gradients. Plain sums stand in for dot products, whose last digits vary with the threads."""
    answer = np.zeros_like(target)
    left, direction = target, target
    size = (left * left).sum()
    for _ in range(SOLVER_STEPS):
        if size < 1e-12:
            break
        moved = times(direction)
        step = size / (direction * moved).sum()
        answer = answer + step * direction
        left = left - step * moved
        size, before = (left * left).sum(), size
        direction = left + size / before * direction
    return answer
