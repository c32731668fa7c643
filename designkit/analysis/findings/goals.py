"""Goals that are missed, or too close to call."""

from collections.abc import Iterator

from designkit.analysis.metrics import format_metric
from designkit.analysis.summary import Finding, Playtest

# A finding about seats, sides or a card says more than the goal that it breaks, and so weighs more.
MISSED_WEIGHT = 0.62
GAP_WEIGHT = 0.2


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
