"""What may be said where nothing was found: how large a fault could still hide, or that nobody can tell."""

from math import sqrt
from statistics import median
from typing import NamedTuple

from designkit.analysis.cards.curve import NINE_IN_TEN
from designkit.analysis.cards.run import WILD_GAP
from designkit.analysis.checks.seats import RISK, suspect_seats
from designkit.analysis.cooperative.losses import SURE
from designkit.analysis.metrics.wins import SHARES, Wins, seat_shares
from designkit.analysis.stats import FEWEST_GAMES, normal_limit, percent
from designkit.analysis.summary import Playtest

LARGEST_ERROR = 0.03  # of the middle card's impact, and of a seat's wins, in a playtest that can tell


class AllClear(NamedTuple):
    can_tell: bool
    text: str


def all_clear(playtest: Playtest) -> AllClear:
    """The one verdict of `playtest`, `compare` and the live page on a game without findings.

    `compare` shows goals apart from findings, so there it may follow a goal that is not met.
    """
    nothing = "Nothing else" if playtest.findings else "Nothing"
    games = f"{playtest.games:,} game{'s' * (playtest.games != 1)}"
    if playtest.interrupted:
        return AllClear(False, f"{nothing} was found in {games}, but the checks were stopped early.")
    if playtest.games < FEWEST_GAMES:
        return AllClear(False, f"{games.capitalize()} cannot tell whether anything is amiss.")
    if playtest.trust and playtest.trust.verdict == "beaten":
        return AllClear(False, f"{nothing} was found in {games}, but better players may find more.")
    if playtest.tally[Wins].lopsided():
        return AllClear(
            False, f"{nothing} was found in {games}, but nearly all end alike, so a fault could hide."
        )
    found = playtest.evidence.cooperation
    if step := next((each for each in (found.steps if found else ()) if each.verdict == "easier"), None):
        doubt = f"the mode “{step.harder.mode}” may be easier than “{step.easier.mode}”"
        return AllClear(False, f"{nothing} was found in {games}, but {doubt}. The learner can tell.")
    sure = normal_limit(RISK, playtest.players) + NINE_IN_TEN
    for each in () if playtest.evidence.favoured else suspect_seats(playtest.tally[Wins]):
        if abs(each.advantage.score) > sure:  # it did not show again in the fresh games
            won = playtest.tally[Wins].rates(SHARES[each.kind])[each.who].value
            doubt = f"{each.kind} {each.who} won {percent(won)}, which may not be chance"
            return AllClear(False, f"{nothing} was found in {games}, but {doubt}. More games can tell.")
    hidden, errors = [], [0.0]
    if (card := playtest.curves.blind_spot) is not None:
        hidden.append(f"a card that wins up to {_games(card)} more games in 100 than it should")
        errors.append(median(impact.effect.error for impact in playtest.impacts.values()))
    seat = None if playtest.cooperative else playtest.tally[Wins].advantage(seat_shares, 1)
    if seat and playtest.players > 1:
        size = sure * seat.error
        hidden.append(f"a seat that wins up to {_games(size)} more" + " games in 100" * (not hidden))
        errors.append(seat.error)
    judged = {index for curve in playtest.curves.each for index in curve.indexes}
    swings = found.swings if found and not found.measure else {}
    if events := {row: each.effect.error for row, each in swings.items() if row not in playtest.impacts}:
        size = WILD_GAP + (SURE + NINE_IN_TEN) * sqrt(2) * median(events.values())
        hidden.append(f"an enemy or event that swings up to {_games(size)} more games in 100 than any other")
        judged |= events.keys()
    limits = [f"Still unseen could be {', or '.join(hidden)}."] if hidden else []
    cards = [row for row, each in enumerate(playtest.cards) if each.copies and each.design.kind == "card"]
    unjudged = [playtest.cards[row].name for row in cards if row not in judged]
    if card is None and not events:
        limits.append("No card could be judged.")
    elif unjudged:
        named = ", ".join(unjudged) if len(unjudged) <= 3 else f"{len(unjudged)} of the {len(cards)} designs"
        limits.append(f"{named} could not be judged.")
    rows = sorted(row for curve in playtest.curves.each for row in curve.run.outsized)
    if outsized := ", ".join(playtest.cards[row].name for row in rows[:3]):
        limits.append(f"A number on {outsized} is far above the others: people may use it better than bots.")
    if max(errors) > LARGEST_ERROR:
        return AllClear(False, " ".join([f"{games} are too few to tell whether anything is amiss.", *limits]))
    if card is None and not events and len(cards) > 1:
        return AllClear(False, " ".join([f"{nothing} was found in {games}.", *limits]))
    return AllClear(True, " ".join([f"{nothing} amiss in {games}.", *limits]))


def _games(share: float) -> int:
    return max(1, round(100 * share))
