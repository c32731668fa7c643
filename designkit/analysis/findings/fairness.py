"""Seats and sides that win more or less than their share."""

from collections.abc import Iterator

from designkit.analysis.metrics.wins import Shares, Who, Wins, seat_shares, side_shares
from designkit.analysis.stats import normal_limit, percent
from designkit.analysis.summary import Finding, Playtest

SEAT_RISK = 0.02  # in a fair game, the chance of any finding about seats or sides
SMALLEST_ADVANTAGE = 0.01


def unfair_seats_and_sides(playtest: Playtest) -> Iterator[Finding]:
    limit = normal_limit(SEAT_RISK, len(playtest.seats) + len(playtest.sides))
    yield from _unfair("seat", playtest.tally[Wins], seat_shares, limit)
    yield from _unfair("side", playtest.tally[Wins], side_shares, limit)


def _unfair(kind: str, wins: Wins, shares: Shares[Who], limit: float) -> Iterator[Finding]:
    rates = wins.rates(shares)
    for who, won in rates.items():
        above, error = wins.advantage(shares, who)
        # Of two, one's advantage is the other's handicap, and need not be said twice.
        if abs(above) > max(limit * error, SMALLEST_ADVANTAGE) and (above > 0 or len(rates) > 2):
            fair = won.value - above
            yield Finding(
                2 * abs(above) / fair * (1 if above > 0 else 0.9),
                kind,
                who,
                f"{kind.title()} {who} wins {percent(won.value)} of games (fair is {percent(fair)}).",
                f"Give the other {kind}s something to make up for it, such as a card or a point."
                if above > 0
                else f"Give this {kind} a head start, such as an extra card or a point.",
            )
