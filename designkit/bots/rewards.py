"""How much better than expected things went after each decision of a practice game."""

import numpy as np

from designkit.bots.learner import POINT_WORTH, RIVALRY
from designkit.bots.lexicon import Floats
from designkit.bots.practice import Practice

STAGES = 3  # a lead means more late in a game than early
CAUTION = 0.3
FADE = 2.5  # over a whole game, a decision's share in the result fades by e to this power


def advantages(practice: Practice, hint: float) -> tuple[Floats, dict[str, float]]:
    """The reward is the win. The score adds to it only as far as it has been seen to go with winning.

    Also returns the notes for the policy.
    """
    game, seat, turn = practice.decisions.T[:3]
    won, allies = practice.won, practice.allies
    together = bool(np.all(won == won[:, :1]))
    if together:
        against = np.full_like(allies, 1 / won.shape[1])
    else:
        won = won / np.maximum(won.sum(1, keepdims=True), 1)
        rivals = 1 - allies
        against = allies / allies.sum(2, keepdims=True) - rivals / np.maximum(rivals.sum(2, keepdims=True), 1)
    wins = _standard(won)
    final_leads = (against * practice.final_scores[:, None, :]).sum(2)
    margins = _standard(final_leads)
    trust = float((wins * margins).mean()) if wins.any() else 1.0
    rewards = (wins + hint * trust * margins)[game, seat]

    leads = (against[game, seat] * practice.scores).sum(1)
    expected = np.zeros(len(game))
    stages = np.minimum(turn * STAGES // (2 * int(turn.mean()) + 1), STAGES - 1)
    for stage in range(STAGES):
        now = stages == stage
        if now.any():
            expected[now] = _forecast(
                [leads[now], practice.sparring[game][now], *practice.gauges[now].T], rewards[now]
            )
    worth = trust * (won.std() or 1) / (final_leads.std() or 1)
    notes = {POINT_WORTH: float(worth)} | ({} if together else {RIVALRY: 1.0})
    return _standard(_credit(game * won.shape[1] + seat, expected, rewards)), notes


def _forecast(gauges: list[Floats], rewards: Floats) -> Floats:
    """Ridge regression, a gauge at a time. The first two are sure to matter; the others may not."""
    left: Floats = rewards - rewards.mean()
    useful = [
        (values, CAUTION * (n > 1)) for n, gauge in enumerate(gauges) if (values := _standard(gauge)).any()
    ]
    weights = [0.0] * len(useful)
    for _ in range(5):
        for n, (values, caution) in enumerate(useful):
            weight = (float((values * left).mean()) + weights[n]) / (1 + caution)
            left = left - (weight - weights[n]) * values
            weights[n] = weight
    return rewards - left


def _credit(hands: np.ndarray, expected: Floats, rewards: Floats) -> Floats:
    """Generalised advantage estimation, along each player's decisions in each game."""
    per_hand = len(hands) / len(np.unique(hands))
    fade = max(0.7, 1 - FADE / per_hand)
    credit = []
    later: dict[int, float] = {}
    for hand, value, reward in zip(*(a[::-1].tolist() for a in (hands, expected, rewards)), strict=True):
        outcome = later.get(hand, reward)
        credit.append(outcome - value)
        later[hand] = value + fade * (outcome - value)
    return np.array(credit[::-1])


def _standard(values: Floats) -> Floats:
    spread = values.std()
    return (values - values.mean()) / spread if spread > 1e-9 else np.zeros_like(values)
