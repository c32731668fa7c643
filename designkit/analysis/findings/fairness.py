"""Seats and sides that win more or less than their share."""

from collections.abc import Iterator
from functools import partial

from designkit.analysis.checks.remedies import unwelcome_advantages
from designkit.analysis.evidence import Favoured
from designkit.analysis.findings.strength import CLEAR, unless_it_changes
from designkit.analysis.metrics.wins import SHARES, Wins
from designkit.analysis.stats import percent
from designkit.analysis.summary import Finding, Playtest
from designkit.simulation.measuring.tally import Tally

STRONG = 0.2  # of a win; a race for such a card may be why a seat is ahead


def unfair_seats_and_sides(playtest: Playtest) -> Iterator[Finding]:
    for found in unwelcome_advantages(playtest):
        yield unless_it_changes(_finding(playtest, found), playtest, partial(_difference, found))


def _finding(playtest: Playtest, found: Favoured) -> Finding:
    kind, who, above = found.kind, found.who, found.advantage.size
    won = playtest.tally[Wins].rates(SHARES[kind])[who]
    fair, name = won.value - above, f"{kind} {who}" if kind == "seat" else f"the side “{who}”"
    cause = "exploit" * any(not exploit.answered for exploit in playtest.evidence.exploits)
    cards = [each for each in playtest.evidence.off_curve if kind == "side" or each.distance.size > STRONG]
    cause = cause or "cards" * bool(cards or (kind == "side" and playtest.evidence.combos))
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
        f"{name[0].upper()}{name[1:]} wins {percent(won.value)} of games (fair is {percent(fair)}).",
        advice,
        won,
        playtest.games_where(lambda game: (who in (*game.winners, *game.winning_sides)) == (above > 0)),
        topic=f"{kind}_gap",
        fault=(kind, who),
        tool="" if cause else "tune",
    )


def _difference(found: Favoured, other: Tally) -> str | None:
    if (there := other[Wins].advantage(SHARES[found.kind], found.who)) is None:
        return None
    change = there.less(found.advantage)
    if abs(change.score) > CLEAR and change.size / found.advantage.size < -0.5:
        return f"it wins {percent(other[Wins].rates(SHARES[found.kind])[found.who].value)}"
    return None
