"""Improving the learner from its practice games, by natural policy gradient.

Each round fits, by ridge regression, how much better each option did than the others on offer, and adds
that fit to the weights. Real effects add up round after round, while noise averages out.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import fields

import numpy as np

from designkit.bots.learner import POINT_WORTH, Policy
from designkit.bots.lexicon import Floats, Lexicon
from designkit.bots.practice import Practice
from designkit.bots.rewards import advantages

E = os.environ.get
STEP = float(E("STEP", 2.0))
RIDGE = float(E("RIDGE", 200))
KEEP = float(E("KEEP", 0.98))  # forgetting a little keeps the learner trying other moves
HINT = float(E("HINT", 1.5))
SOLVER_STEPS = int(E("CG", 8))


def improve(lexicon: Lexicon, policy: Policy, parts: Sequence[Practice], progress: float) -> Policy:
    """The policy after one more round. `progress` runs from 0 to 1 over the whole training."""
    practice = _join(lexicon, parts)
    if not len(practice.decisions):
        return policy
    advantage, point_worth = advantages(practice, HINT * (1 - progress / 2))
    change = _fit(lexicon, practice, advantage)
    before = np.array([policy.get(name, 0.0) for name in lexicon.features])
    after = np.round((KEEP * before + STEP * change) * 2**14) / 2**14
    weights = {name: weight for name, weight in zip(lexicon.features, after.tolist(), strict=True) if weight}
    return weights | {POINT_WORTH: point_worth}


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


def _fit(lexicon: Lexicon, practice: Practice, advantage: Floats) -> Floats:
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

    def curvature(weights: Floats) -> Floats:
        sums = to_options(weights)
        return to_features(chances * (sums - per_decision(chances * sums))) + RIDGE * weights

    surprise = -chances
    surprise[first_options + picked] += 1
    return _solve(curvature, to_features(surprise * np.repeat(advantage, option_counts)))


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
