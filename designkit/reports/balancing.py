"""What `compare` and `tune` found, in words."""

from collections.abc import Sequence
from pathlib import Path

from designkit.analysis.comparing import ComparedVariant, MetricChange
from designkit.analysis.metrics import format_metric
from designkit.analysis.stats import Estimate
from designkit.analysis.summary import Playtest
from designkit.analysis.tuning import Tuned
from designkit.errors import place
from designkit.reports.playtests import CAVEAT, aligned, goal_words, heading, played_by


def figure(playtest: Playtest, metric: str) -> Estimate:
    """0 for an ending or a tracked name that only other variants came to."""
    return playtest.metrics.get(metric, Estimate(0, 0, 0))


def change_words(change: MetricChange) -> str:
    size, low, high = (
        format_metric(change.metric, value, signed=True)
        for value in (change.size.value, *change.size.interval)
    )
    return size + (f" ({low} to {high})" if low != high else "")


def compare_summary(compared: Sequence[ComparedVariant]) -> str:
    base = compared[0].playtest
    lines = [f"{heading(base)}: {base.players} players; for each variant, {played_by(base)}", "", "unchanged"]
    lines += aligned([[name, format_metric(name, each.value)] for name, each in base.metrics.items()])
    for variant in compared[1:]:
        rows = [
            [
                change.metric,
                format_metric(change.metric, figure(variant.playtest, change.metric).value),
                change_words(change),
                "clear" if change.clear else "may be noise",
            ]
            for change in variant.changes
            if abs(change.size.value) > 1e-9
        ]
        lines += ["", variant.label, *(aligned(rows) or ["  Nothing changed."])]
    return "\n".join([*lines, "", CAVEAT])


def tune_summary(tuned: Tuned, written: Sequence[Path]) -> str:
    if tuned.met:
        lines = ["The goals are met with:" if tuned.changes else "The goals are met as the game stands."]
    else:
        nearest = "The nearest is:" if tuned.changes else "The game as it stands is nearest."
        lines = [f"Nothing that was tried clearly meets the goals. {nearest}"]
    lines += [f"  {change.label}" for change in tuned.changes]
    lines += ["", f"On fresh seeds ({played_by(tuned.playtest)}):"]
    lines += [f"  {goal_words(goal)}" for goal in tuned.playtest.goals]
    lines += ["", f"{tuned.tried} candidates were tried."]
    if tuned.unplayable:
        lines.append(f"{len(tuned.unplayable)} could not be played, such as {tuned.unplayable[0]}")
    if not tuned.met:
        lines.append("Widen the ranges, vary something else, or settle an unclear goal with more --games.")
    elif written:
        lines.append(f"Changed {', '.join(map(place, written))}.")
    elif tuned.changes:
        lines.append("Add --write to make this change.")
    return "\n".join(lines)
