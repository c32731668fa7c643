"""What a win is worth to each who took part. Bots play for this, and every figure of wins counts it."""

from collections.abc import Collection

from designkit.engine import Match, Player
from designkit.engine.match import points


def win_share(who: object, winners: Collection[object], cooperative: bool = False) -> float:
    """Winners split one win, whether they are players, seats or sides. In a co-operative game each has it."""
    return (who in winners) / (1 if cooperative else len(winners) or 1)


def scores_now(match: Match) -> list[float]:
    try:
        return [
            score if score.__class__ is int else points(score) or 0.0
            for score in match.scores or map(match.game.score, match.players)
        ]
    except Exception:  # some rules can be scored only at the end
        return [0.0] * len(match.players)


def lead(match: Match, player: Player, cooperative: bool, scores: list[float] | None = None) -> float:
    """The mean score of a player's side, less that of its rivals."""
    players, scores = match.players, scores or scores_now(match)
    total: float = sum(scores)
    if player.side is None and not cooperative:
        ours = [scores[player.seat - 1]]
    else:
        ours = [
            score
            for other, score in zip(players, scores, strict=True)
            if cooperative or other.side == player.side
        ]
    own: float = sum(ours)
    return own / len(ours) - (total - own) / max(1, len(players) - len(ours))
