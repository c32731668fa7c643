"""Seats and sides that win more or less than their share."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from designkit.analysis.findings.strength import CLEAR, unless_it_changes
from designkit.analysis.metrics.wins import Shares, Wins, seat_shares, side_shares
from designkit.analysis.stats import Effect, normal_limit, percent
from designkit.analysis.summary import Finding, Playtest
from designkit.simulation.measuring.tally import Tally

SEAT_RISK = 0.05  # in a fair game, the chance that fresh games are spent on a seat or a side
AGAIN = 2.0  # standard errors by which those must show the same
SMALLEST_ADVANTAGE = 0.02
SHARES: dict[str, Shares[Any]] = {"seat": seat_shares, "side": side_shares}


@dataclass(frozen=True)
class Favoured:
    kind: str
    who: Any  # a seat or a side
    advantage: Effect  # below 0 for a handicap

    def advantage_in(self, tally: Tally) -> Effect | None:
        wins, shares = tally[Wins], SHARES[self.kind]
        return Effect(*wins.advantage(shares, self.who)) if self.who in wins.rates(shares) else None


def suspect_seats_and_sides(playtest: Playtest) -> Iterator[Favoured]:
    wins, limit = playtest.tally[Wins], normal_limit(SEAT_RISK, len(playtest.seats) + len(playtest.sides))
    for kind, shares in SHARES.items():
        rates = wins.rates(shares)
        for who in rates:
            above = Effect(*wins.advantage(shares, who))
            # Of two, one's advantage is the other's handicap, and need not be said twice.
            if abs(above.size) > max(limit * above.error, SMALLEST_ADVANTAGE) and (
                above.size > 0 or len(rates) > 2
            ):
                yield Favoured(kind, who, above)


def unfair_seats_and_sides(playtest: Playtest) -> Iterator[Finding]:
    fresh = playtest.evidence.fresh
    for suspect in suspect_seats_and_sides(playtest) if fresh else ():
        again, way = suspect.advantage_in(fresh) if fresh else None, 1 if suspect.advantage.size > 0 else -1
        if again and way * again.size > max(AGAIN * again.error, SMALLEST_ADVANTAGE):
            yield unless_it_changes(_finding(playtest, suspect), playtest, partial(_difference, suspect))


def _finding(playtest: Playtest, found: Favoured) -> Finding:
    kind, who, above = found.kind, found.who, found.advantage.size
    won = playtest.tally[Wins].rates(SHARES[kind])[who]
    fair, name = won.value - above, f"{kind} {who}" if kind == "seat" else str(who)
    cause = "exploit" * any(not exploit.answered for exploit in playtest.evidence.exploits)
    cause = cause or "cards" * (
        kind == "side" and bool(playtest.evidence.off_curve or playtest.evidence.combos)
    )
    if cause:
        advice = f"Mend the {cause} first, since that may even the {kind}s."
    elif above > 0:
        advice = f"Give the other {kind}s something to make up for it, such as a card or a point."
    else:
        advice = f"Give {name} a head start, such as an extra card or a point."
    return Finding(
        min(1.1, 0.3 + 1.5 * abs(above) / fair) * (1 if above > 0 else 0.9) * (0.55 if cause else 1),
        kind,
        who,
        f"{kind.title()} {who} wins {percent(won.value)} of games (fair is {percent(fair)}).",
        advice,
        won,
        playtest.games_where(lambda game: (who in (*game.winners, *game.winning_sides)) == (above > 0)),
        topic=f"{kind}_gap",
    )


def _difference(found: Favoured, other: Tally) -> str | None:
    if (there := found.advantage_in(other)) is None:
        return None
    change = there.less(found.advantage)
    if abs(change.score) > CLEAR and change.size / found.advantage.size < -0.5:
        return f"it wins {percent(other[Wins].rates(SHARES[found.kind])[found.who].value)}"
    return None
