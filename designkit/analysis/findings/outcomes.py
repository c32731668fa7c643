"""Games that miss a goal, have no sole winner, or are decided early."""

from collections.abc import Iterator

from designkit.analysis.metrics import format_metric, format_range, metric_title
from designkit.analysis.stats import percent, rate
from designkit.analysis.summary import Finding, Playtest
from designkit.engine.match import UNFINISHED

# A finding about seats, sides or a card says more than the goal that it breaks, and so weighs more.
MISSED_WEIGHT = 0.62
GAP_WEIGHT = 0.2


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
        advice = "Make the players' scores differ. If they win together, let the rules name them as winners."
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


def idle_lead(playtest: Playtest) -> Iterator[Finding]:
    if playtest.evidence.idle_lead:
        led, fair = playtest.evidence.idle_lead
        win, wins = ("win or tie", "wins or ties") if playtest.ties else ("win", "wins")
        text = (
            f"The lead at half-time says nothing of the winner: the leader goes on to {win} "
            f"{percent(led.value)} of games, and any player {wins} {percent(fair)}."
        )
        idea = "Let the early turns count for more, or play fewer of them."
        yield Finding(0.35, "lead", None, text, idea, led)


def goals_not_met(playtest: Playtest) -> Iterator[Finding]:
    """A goal that looks met, though not surely, is no finding. Nor is a gap that chance alone may give."""
    is_random = set(playtest.bots) == {"random"}
    for goal in playtest.goals:
        name, title = goal.metric, f"“{metric_title(goal.metric)}”"
        value = (
            f"{title} is {format_metric(name, goal.value)}, and should be {format_range(name, goal.range)}."
        )
        if not goal.is_judged:
            who = "Random play" if is_random else "Bots whose training was stopped"
            text = f"{who} cannot judge the goal for {title}, since people will win more."
            yield Finding(0.05, "goal", name, text, "", goal.estimate, topic=name)
        elif goal.verdict == "missed":
            weight = GAP_WEIGHT if name.endswith("_gap") else MISSED_WEIGHT
            yield Finding(
                weight, "goal", name, f"Goal missed: {value}", "", goal.estimate, topic=name, tool="tune"
            )
        elif goal.estimate is None:
            yield Finding(
                0.05, "goal", name, f"There is a goal for {title}, and this game has no such figure.", ""
            )
        elif goal.estimate.value not in goal.range and (goal.estimate.low or not name.endswith("_gap")):
            text = f"Too close to call without more games: {value}"
            yield Finding(0.05, "goal", name, text, "", goal.estimate, topic=name)
