"""Games that are too easy or too hard, that nobody wins alone, or that are decided early."""

from collections.abc import Iterator

from designkit.analysis.stats import percent, rate
from designkit.analysis.summary import Finding, Playtest
from designkit.engine.match import UNFINISHED


def difficulty(playtest: Playtest) -> Iterator[Finding]:
    won = playtest.metrics["win_rate"]
    if playtest.cooperative and (won.high < 0.15 or won.low > 0.9):
        advice = f"People may do otherwise, but try making it {'easier' if won.value < 0.5 else 'harder'}."
        yield Finding(0.6, "difficulty", None, f"The players win {percent(won.value)} of games.", advice)


def no_winner(playtest: Playtest) -> Iterator[Finding]:
    share = 1 - playtest.metrics["win_rate"].value - playtest.endings.get(UNFINISHED, 0)
    if share > 0.1 and not playtest.cooperative:
        text = f"Nobody wins {percent(share)} of games."
        yield Finding(share, "no winner", None, text, "Add a rule that names one.")


def ties(playtest: Playtest) -> Iterator[Finding]:
    share = playtest.ties
    if share == 1 and rate(playtest.games, playtest.games).low > 0.1:
        advice = "Check that `score` differs between players. If they win together, name them in `self.end`."
        yield Finding(1.5, "ties", None, "Every game is a tie.", advice)
    elif rate(share * playtest.games, playtest.games).low > 0.1:
        text = f"{percent(share)} of games end in a tie."
        yield Finding(1.5 * share, "ties", None, text, "Add a tie-breaker.")


def runaway_leader(playtest: Playtest) -> Iterator[Finding]:
    if playtest.leads and (won := playtest.leads.half_time_leader_wins) and won.low > 0.85:
        text = f"The leader at half-time wins {percent(won.value)} of games."
        yield Finding(0.5, "runaway", None, text, "Let later turns score more, or help whoever is behind.")
