"""Games in which the players' choices count for little."""

from collections.abc import Iterator

from designkit.analysis.metrics.wins import Wins
from designkit.analysis.stats import percent, rate
from designkit.analysis.summary import Finding, Playtest


def few_choices(playtest: Playtest) -> Iterator[Finding]:
    if not playtest.decisions.made:
        text = "The players never make a decision."
        yield Finding(0.8, "choices", None, text, "Give them something to choose.")
    elif (forced := playtest.decisions.forced_share) > 0.5:
        text = f"In {percent(forced)} of decisions there is only one option."
        advice = "Give players more cards, or more ways to use them."
        yield Finding(
            forced / 2,
            "choices",
            None,
            text,
            advice,
            rate(playtest.decisions.forced, playtest.decisions.made),
        )


def luck(playtest: Playtest) -> Iterator[Finding]:
    """Weak bots make any game look like a lottery."""
    trust = playtest.trust
    is_weak = trust and (trust.verdict != "settled" or playtest.evidence.effort == "quick")
    if not playtest.skill or playtest.tally[Wins].lopsided() or is_weak:
        return
    bot, best = max(playtest.skill.items(), key=lambda each: each[1].wins.value)
    if best.played >= 200 and best.wins.high < best.fair + 0.15 * (1 - best.fair):
        yield Finding(
            0.5,
            "luck",
            None,
            f"Luck may decide the game: the {bot} wins {percent(best.wins.value)} of games, "
            f"where random play wins {percent(best.fair)}.",
            "Unless it is meant to be light, let choices count for more.",
            best.wins,
        )
