"""What a win is worth to each who took part. Bots play for this, and every figure of wins counts it."""

from collections.abc import Collection


def win_share(who: object, winners: Collection[object], cooperative: bool = False) -> float:
    """Winners split one win, whether they are players, seats or sides. In a co-operative game each has it."""
    return (who in winners) / (1 if cooperative else len(winners) or 1)
