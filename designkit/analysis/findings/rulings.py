"""Findings that rest on a ruling, by what `compare --rulings` last found for these very files."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from designkit.analysis.cards.traits import shared_name
from designkit.analysis.metrics.card_metrics import impact_names
from designkit.analysis.stats import in_100, percent
from designkit.analysis.summary import Finding, Playtest
from designkit.project import cache_folder, write_cache

if TYPE_CHECKING:
    from designkit.analysis.rulings import WeighedRuling

UNDONE = 0.5  # of a fault, that another choice must take away
_KIND, _MOST_KEPT = "rulings", 200


class KnownShift(NamedTuple):
    ruling: str
    choice: bool | int | float | str
    metric: str
    before: float
    after: float
    bots: str


def remember(base: Playtest, weighed: Sequence["WeighedRuling"]) -> None:
    known = [
        KnownShift(each.ruling.name, tried.change.values[0], s.metric, s.before, s.after, _bots(base))
        for each in weighed
        for tried in each.tried
        for s in tried.shifts
        if s.clear
    ]
    write_cache(_KIND, base.setup.key, json.dumps(known).encode(), _MOST_KEPT)


def with_rulings(playtest: Playtest, findings: list[Finding]) -> list[Finding]:
    known = _recall(playtest) if findings and playtest.project.rulings else []
    return [replace(each, text=" ".join([each.text, *_notes(playtest, each, known)])) for each in findings]


def _recall(playtest: Playtest) -> list[KnownShift]:
    from pydantic import TypeAdapter

    with suppress(OSError, ValueError):
        return TypeAdapter(list[KnownShift]).validate_json(
            (cache_folder() / _KIND / playtest.setup.key).read_bytes()
        )
    return []


def _bots(playtest: Playtest) -> str:
    return " and ".join(playtest.bots)


def _notes(playtest: Playtest, finding: Finding, known: Sequence[KnownShift]) -> Iterator[str]:
    metric, excess = _fault(playtest, finding) if known else ("", 0)
    for ruling in playtest.project.rulings if excess else ():
        own = [
            s for s in known if (s.ruling, s.metric) == (ruling.name, metric) and s.choice in ruling.choices
        ]
        best = min(own, key=lambda shift: abs(excess + shift.after - shift.before), default=None)
        if best and (best.before - best.after) / excess >= UNDONE:
            among = "" if best.bots == _bots(playtest) else f" among {best.bots} bots"
            answer = ruling.wording(best.choice).rstrip(".")
            yield f"This rests on the ruling “{ruling.question}”"
            yield f"With the answer “{answer}”, {_then(best)}{among}."


def _then(shift: KnownShift) -> str:
    if shift.metric.startswith("impact."):
        return f"the card wins {in_100(shift.after - shift.before)}"
    if shift.metric == "turns":
        return f"a game takes {shift.after:.1f} turns and not {shift.before:.1f}"
    return f"it is {percent(shift.after)} and not {percent(shift.before)}"


def _fault(playtest: Playtest, finding: Finding) -> tuple[str, float]:
    """The figure behind a finding, and how far it lies above a sound one; 0 where that is not known."""
    size, evidence = finding.size.value if finding.size else 0, playtest.evidence
    for card in evidence.off_curve if finding.kind == "card" else ():
        if shared_name([playtest.project.designs[index] for index in card.designs]) == finding.subject:
            return impact_names(playtest.setup.designs)[card.designs[0]], card.distance.size
    for each in evidence.favoured:
        if (each.kind, each.who) == (finding.kind, finding.subject):
            return f"{each.kind}.{each.who}", each.advantage.size
    if finding.kind == "goal" and (goal := playtest.mode.goals.get(str(finding.subject))):
        nearest = goal.low if goal.low is not None and size < goal.low else goal.high
        return str(finding.subject), 0 if size in goal or nearest is None else size - nearest
    faults = {"unfinished": ("endings.unfinished", size), "ties": ("ties", size)}
    return (faults | {"difficulty": ("win_rate", size - 0.5)}).get(finding.kind, ("", 0))
