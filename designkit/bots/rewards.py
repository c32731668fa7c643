"""The reward is the win. The margin adds to it only as far as it has been seen to go with winning."""

from collections.abc import Sequence

import numpy as np

from designkit.bots.network import MARGIN, WIN
from designkit.bots.winning import win_share
from designkit.engine import Match, Player

USUAL_SPREAD = 0.6  # of the reward for a win; one game won in ten gives this much
STAND_IN = 0.3  # wins, for a standard deviation of the margin


def win_reward(match: Match, player: Player, cooperative: bool) -> float:
    """0 for an equal share."""
    return 2 * (win_share(player, match.winners, cooperative) - 1 / len(match.players))


def margin_worth(results: Sequence[tuple[float, float]], earlier: float = 0.0) -> tuple[float, float]:
    """In wins, from pairs of reward and margin; and the part of that which only stands in for the win."""
    centred = np.array(results) - np.mean(results, 0)
    win, margin = centred.std(0)
    spread = max(margin, 1e-6)
    worth = float((centred[:, WIN] * centred[:, MARGIN]).mean() / spread**2 / 2)
    # While hardly anybody wins, or all do, the margin stands in for the win.
    way = np.sign(worth or earlier or 1) * (margin > 1e-6)
    stand_in = float(way * max(0, 1 - win / USUAL_SPREAD) * STAND_IN / spread)
    return worth + stand_in, stand_in
