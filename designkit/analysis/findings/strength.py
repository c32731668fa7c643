"""Findings that may say more about the bots than about the game."""

from collections.abc import Callable
from dataclasses import replace

from designkit.analysis.summary import Finding, Playtest
from designkit.simulation.measuring.tally import Tally

CLEAR = 2.5  # standard errors
UNSURE_WEIGHT = 0.5


def unless_it_changes(
    finding: Finding, playtest: Playtest, differs: Callable[[Tally], str | None]
) -> Finding:
    """`differs` says how the games of weaker or stronger bots clearly differ, if they do."""
    for who, tally in playtest.evidence.other_tables.items():
        if difference := differs(tally):
            return without_advice(
                finding, f"This changes with the bots' strength: between {who}, {difference}."
            )
    return finding


def without_advice(finding: Finding, reason: str) -> Finding:
    weight = min(finding.weight, UNSURE_WEIGHT + finding.weight / 20)
    return replace(finding, weight=weight, text=f"{finding.text} {reason}", advice="", tool="")
