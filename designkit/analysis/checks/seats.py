"""Seats and sides whose wins stood out in the playtest, put to the test on fresh games."""

from collections.abc import Iterator

from designkit.analysis.evidence import Favoured
from designkit.analysis.metrics.wins import SHARES, Wins
from designkit.analysis.stats import AGAIN, normal_limit

RISK = 0.05  # in a fair game, the chance that fresh games are spent on a seat or a side
SMALLEST_ADVANTAGE = 0.02


def suspect_seats(wins: Wins) -> Iterator[Favoured]:
    rivals = {kind: wins.rates(shares) for kind, shares in SHARES.items()}
    limit = normal_limit(RISK, sum(map(len, rivals.values())))
    for kind, rates in rivals.items():
        for who in rates:
            above = wins.advantage(SHARES[kind], who)
            if above is None or abs(above.size) <= max(limit * above.error, SMALLEST_ADVANTAGE):
                continue
            if above.size > 0 or len(rates) > 2:  # of two, one's handicap is the other's advantage
                yield Favoured(kind, who, above)


def confirm_seats(suspects: list[Favoured], fresh: Wins, errors: float = AGAIN) -> Iterator[Favoured]:
    for suspect in suspects:
        again = fresh.advantage(SHARES[suspect.kind], suspect.who)
        way = 1 if suspect.advantage.size > 0 else -1
        if again and way * again.size > max(errors * again.error, SMALLEST_ADVANTAGE):
            yield suspect
