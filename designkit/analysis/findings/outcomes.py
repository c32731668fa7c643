"""Games that miss a goal, are too easy or too hard, have no sole winner, or are decided early."""

from collections.abc import Iterator

from designkit.analysis.metrics import format_metric
from designkit.analysis.stats import percent, rate
from designkit.analysis.summary import Finding, Playtest
from designkit.engine.match import UNFINISHED

# A finding about seats, sides or a card says more than the goal that it breaks, and so weighs more.
MISSED_WEIGHT = 0.62
GAP_WEIGHT = 0.2


def difficulty(playtest: Playtest) -> Iterator[Finding]:
    won = playtest.metrics["win_rate"]
    if playtest.cooperative and (won.high < 0.15 or won.low > 0.9):
        advice = f"People may do otherwise, but try making it {'easier' if won.value < 0.5 else 'harder'}."
        yield Finding(0.6, "difficulty", None, f"The players win {percent(won.value)} of games.", advice, won)


def no_winner(playtest: Playtest) -> Iterator[Finding]:
    share = 1 - playtest.metrics["win_rate"].value - playtest.endings.get(UNFINISHED, 0)
    if share > 0.1 and not playtest.cooperative:
        text = f"Nobody wins {percent(share)} of games."
        size = rate(share * playtest.games, playtest.games)
        games = playtest.games_where(lambda game: not game.winners and game.ending != UNFINISHED)
        yield Finding(share, "no winner", None, text, "Add a rule that names one.", size, games)


def ties(playtest: Playtest) -> Iterator[Finding]:
    share = playtest.ties
    size = rate(share * playtest.games, playtest.games)
    if share == 1 and size.low > 0.1:
        advice = "Check that `score` differs between players. If they win together, name them in `self.end`."
        yield Finding(1.5, "ties", None, "Every game is a tie.", advice, size)
    elif size.low > 0.1:
        text = f"{percent(share)} of games end in a tie."
        games = playtest.games_where(lambda game: len(game.winning_sides or game.winners) > 1)
        yield Finding(1.5 * share, "ties", None, text, "Add a tie-breaker.", size, games)


def decided_early(playtest: Playtest) -> Iterator[Finding]:
    """A game that is decided before it starts has an unfair seat or side, which is another finding."""
    advice = "Let later turns count for more, or help whoever is behind."
    suspense = playtest.evidence.suspense
    if suspense and not playtest.cooperative:
        at_start, won = suspense.favourite_wins[0], suspense.favourite_wins[5]
        if won.low > 0.87 and at_start.value < 0.8:
            text = f"Games are decided early: the favourite at half-time wins {percent(won.value)} of them."
            yield Finding(0.4, "runaway", None, text, advice, won, suspense.early_games)
    led = playtest.leads.half_time_leader_wins if playtest.leads else None
    if playtest.trust is None and led and led.low > 0.85:  # with no learner, there is only the score to go by
        text = f"The leader at half-time wins {percent(led.value)} of games."
        yield Finding(0.4, "runaway", None, text, advice, led)


def goals_not_met(playtest: Playtest) -> Iterator[Finding]:
    for goal in playtest.goals:
        name = goal.metric
        value = f"{name} is {format_metric(name, goal.value)}, and the goal is {goal.range}"
        if goal.verdict == "missed":
            weight = GAP_WEIGHT if name.endswith("_gap") else MISSED_WEIGHT
            advice = "`designkit tune` looks for a change that meets the goals."
            yield Finding(weight, "goal", name, f"Goal missed: {value}.", advice, goal.estimate, topic=name)
        elif goal.verdict == "unclear":
            advice = "Play more games to settle it." if goal.estimate else "This game has no such figure."
            yield Finding(
                0.05, "goal", name, f"Too close to call: {value}.", advice, goal.estimate, topic=name
            )
