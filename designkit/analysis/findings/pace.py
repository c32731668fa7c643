"""Games that never end, or whose length varies widely."""

from collections.abc import Iterator
from math import sqrt

from designkit.analysis.evidence import STALLS, Sign, Stalls
from designkit.analysis.findings.strength import CLEAR, unless_it_changes, without_advice
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.length import Turns
from designkit.analysis.stats import Sums, percent, rate
from designkit.analysis.summary import Finding, Playtest
from designkit.engine.match import UNFINISHED
from designkit.simulation.measuring.tally import Tally

SMALLEST_CHANGE = 0.15  # of the mean length


def unfinished_games(playtest: Playtest) -> Iterator[Finding]:
    if example := playtest.examples["unfinished"]:
        count, stalls = playtest.tally[Endings].unfinished, playtest.evidence.stalls
        signs = [_sign_words(playtest, stalls, sign) for sign in stalls.common] if stalls else []
        finding = Finding(
            1 + 5 * count / playtest.games,
            "unfinished",
            None,
            " ".join(
                [
                    f"{count:,} of {playtest.games:,} games had not ended after {example.turns:,} turns.",
                    *signs,
                ]
            ),
            "Add a rule that ends such a game.",
            rate(count, playtest.games),
            playtest.games_where(lambda game: game.ending == UNFINISHED) or [example.game],
            topic="length",
            fault=STALLS,
        )
        if stalls and playtest.evidence.bots_stall:
            reason = f"Random play ended {stalls.freed} of {stalls.watched} such games"
            yield without_advice(
                finding, f"{reason}, so this goes by the bots' strength and not by the rules."
            )
        else:
            is_dead_end = stalls and stalls.watched >= 4 and 4 * stalls.freed <= stalls.watched
            yield finding if is_dead_end else _if_trusted(finding, playtest)


def _sign_words(playtest: Playtest, stalls: Stalls, sign: Sign) -> str:
    (seen, usual), subject = stalls.common[sign], sign.subject
    if isinstance(subject, int):
        card = playtest.cards[subject]
        subject = f"all {card.copies} copies of {card.name}" if card.copies > 1 else f"the only {card.name}"
    words = {
        "one holds": f"one player kept {subject}",
        "all held": f"the players kept {subject}",
        "empty": f"the {subject} stayed empty",
        "untouched": f"the {subject} stopped changing",
        "no score": "nobody scored any more",
    }[sign.kind]
    others = f"{percent(usual)} of finished games" if usual else "no finished game that was watched"
    return f"In {seen} of {stalls.watched} that were watched, {words}; that was so in {others}."


def varying_length(playtest: Playtest) -> Iterator[Finding]:
    if playtest.length_varies:
        short, long = playtest.length.quantile(0.1), playtest.length.quantile(0.9)
        text = f"Length varies widely: 8 games in 10 take {short} to {long} turns."
        advice = "Add a clock, such as a deck that runs out."
        games = playtest.games_where(lambda game: game.turns >= long)
        finding = Finding(0.3, "length", None, text, advice, playtest.metrics["turns"], games, topic="length")
        yield _if_trusted(finding, playtest)


def _if_trusted(finding: Finding, playtest: Playtest) -> Finding:
    """Weak players make games drag, so the rules are blamed only where the bots are known to be sound."""
    if playtest.decisions.made == playtest.decisions.forced:
        return finding
    judged = unless_it_changes(finding, playtest, lambda other: _difference(playtest.tally, other))
    if judged is not finding or (playtest.trust and playtest.trust.verdict == "settled"):
        return judged
    return without_advice(
        finding, "This may change with the bots' strength, since they may be playing badly."
    )


def _difference(own: Tally, other: Tally) -> str | None:
    stalls = [tally[Endings].unfinished / tally.games for tally in (own, other)]
    pooled = (own[Endings].unfinished + other[Endings].unfinished) / (own.games + other.games)
    error = sqrt(pooled * (1 - pooled) * (1 / own.games + 1 / other.games))
    turns, other_turns = (Sums.of(tally[Turns].games).mean_and_error() for tally in (own, other))
    change = other_turns.less(turns)
    if abs(change.score) > CLEAR and abs(change.size) > SMALLEST_CHANGE * turns.size:
        return f"a game takes {other_turns.size:.0f} turns and not {turns.size:.0f}"
    if abs(stalls[0] - stalls[1]) > max(CLEAR * error, stalls[0] / 3):
        return f"{percent(stalls[1])} of games stall"
    return None
