"""Goals that are missed, or too close to call."""

from collections.abc import Iterator

from designkit.analysis.metrics import format_metric
from designkit.analysis.summary import Finding, Playtest


def goals_not_met(playtest: Playtest) -> Iterator[Finding]:
    for goal in playtest.goals:
        name = goal.metric
        value = f"{name} is {format_metric(name, goal.value)}, and the goal is {goal.range}"
        if goal.verdict == "missed":
            advice = "`designkit tune` looks for counts that meet it."
            yield Finding(1, "goal", name, f"Goal missed: {value}.", advice)
        elif goal.verdict == "unclear":
            advice = "Play more games to settle it." if goal.estimate else "This game has no such figure."
            yield Finding(0.05, "goal", name, f"Too close to call: {value}.", advice)
