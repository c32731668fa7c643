"""Improving the learner from its practice games, by natural policy gradient.

Each round fits, by ridge regression, how much better each option did than the others on offer, and adds
that fit to the weights. Real effects add up round after round, while noise averages out.
"""

from collections.abc import Callable, Sequence
from dataclasses import fields
from math import sqrt

import numpy as np

from designkit.bots.attention import Evidence
from designkit.bots.learner import Policy
from designkit.bots.lexicon import Floats, Lexicon
from designkit.bots.practice import Practice
from designkit.bots.rewards import advantages

STEP = 3.0
LARGEST_STEP = 0.05  # in nats a decision: a clear lesson must not be overlearned in one round
RIDGE = 4.0  # times the root of the number of decisions
SOLVER_STEPS = 12
KEEP = 0.95  # forgetting a little keeps the learner trying other moves
KEEP_REFUTED = 0.3
HINT = 3.0  # the score's weight beside the win's, falling to half by the end
LOOKING_GAMES = 250  # played while heeding everything,
LOOKING_SHARE = 0.25  # or this share of a longer training
AVERAGED_SHARE = 0.5
GRAIN = 2**14  # weights are multiples of one over this, which keeps their sums exact


class Trainer:
    def __init__(self, lexicon: Lexicon, games: int) -> None:
        self.lexicon = lexicon
        self.games = games
        self.played = 0
        self.policy: Policy = {}
        self._evidence: Evidence | None = Evidence()
        self._settled: list[Policy] = []
        self._heeded: dict[str, float] = {}

    def improve(self, parts: Sequence[Practice]) -> None:
        """Learn from one round of games."""
        lexicon = self.lexicon
        lexicon.use(self.policy)
        practice = _join(lexicon, parts)
        self.played += len(practice.won)
        if not len(practice.decisions):
            return
        advantage, notes = advantages(practice, HINT * (1 - self.played / self.games / 2))
        change, pulls = _fit(lexicon, practice, advantage)
        if self._evidence is not None:
            self._evidence.weigh(lexicon, practice, pulls)
            if self.played >= max(LOOKING_GAMES, self.games * LOOKING_SHARE):
                self._heeded, self._evidence = self._evidence.verdict(), None
        before = np.array([self.policy.get(name, 0.0) for name in lexicon.features])
        if refuted := _refuted(lexicon, practice, pulls):
            before[[name.startswith(refuted) for name in lexicon.features]] *= KEEP_REFUTED
        after = np.round((KEEP * before + change) * GRAIN) / GRAIN
        weights = {
            name: weight for name, weight in zip(lexicon.features, after.tolist(), strict=True) if weight
        }
        self.policy = weights | self._heeded | notes
        if self.played > self.games * (1 - AVERAGED_SHARE):
            self._settled.append(weights)

    def result(self) -> Policy:
        """The average of the last rounds, which is steadier than any one of them."""
        sums: dict[str, float] = {}
        for weights in self._settled:
            for name, weight in weights.items():
                sums[name] = sums.get(name, 0.0) + weight
        return {**self.policy, **{n: round(w / len(self._settled) * GRAIN) / GRAIN for n, w in sums.items()}}


def _refuted(lexicon: Lexicon, practice: Practice, pulls: Floats) -> tuple[str, ...]:
    """The questions whose favourite answers now clearly do worse, as when rivals have seen through a bluff.

    Unlearning them at the usual pace would swing past the right mixture, round after round.
    """
    counts, options = practice.clue_counts, practice.decisions[:, 3]
    first_clues, first_options = np.cumsum(counts) - counts, np.cumsum(options) - options
    liked = np.add.reduceat(np.array(lexicon.weights)[practice.used], first_clues)
    borne_out = np.add.reduceat(liked * pulls, first_options)
    asked = np.array(
        [lexicon.clues[clue][0][0] for clue in practice.used[first_clues[first_options]].tolist()]
    )
    results = {question: borne_out[asked == question] for question in np.unique(asked)}
    return tuple(f"{q}|" for q, each in results.items() if each.sum() < -2 * sqrt((each * each).sum()))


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
    change = STEP * _solve(curvature, to_features(pulls))
    moved = to_options(change)
    divergence = (chances * (moved - per_decision(chances * moved)) ** 2).sum() / len(picked) / 2
    return change * min(1.0, sqrt(LARGEST_STEP / (divergence + 1e-12))), pulls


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
