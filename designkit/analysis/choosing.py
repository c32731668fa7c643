"""Which variant of a comparison to choose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from designkit.analysis.comparing import ComparedVariant
from designkit.analysis.goals import miss
from designkit.analysis.metrics.card_metrics import impact_names
from designkit.analysis.metrics.wins import SHARES, Wins
from designkit.analysis.stats import SHRUNK, Effect, Estimate
from designkit.analysis.summary import Finding, Playtest
from designkit.analysis.unplayed import much_unplayed
from designkit.project.versions.changes import paired_rows

NEVER_TRADED = ("card", "combo", "strategy", "unfinished", "loop", "error")  # for a goal
SPOILS, MUCH_WORSE = 1, 0.5  # in a finding's weight
ABOUT = {
    "unfinished": "games that do not end",
    "loop": "an endless loop",
    "error": "the rules' failure",
    "runaway": "games that are decided early",
    "lead": "the lead at half-time",
    "no winner": "games that nobody wins",
}


@dataclass(frozen=True)
class BestVariant:
    variant: ComparedVariant
    is_unchanged: bool
    goals_met: Sequence[str] = ()  # that the unchanged game does not meet
    findings_gone: Sequence[str] = ()
    passed_over: ComparedVariant | None = None  # it would be better, if it broke nothing

    @property
    def is_open(self) -> bool:
        """Whether there was nothing to choose by."""
        return self.is_unchanged and not self.variant.playtest.goals and not faults(self.variant.playtest)


def choose_variant(compared: Sequence[ComparedVariant]) -> BestVariant:
    """The nearest to the goals, with the least wrong. It must differ clearly, and break nothing."""
    base = compared[0].playtest
    before = faults(base)
    better = [
        variant
        for variant in compared[1:]
        if _rank(base, variant.playtest) < _rank(base, base) and _is_clearly_other(base, variant)
        if not much_unplayed(variant.playtest.setup)
    ]
    better.sort(key=lambda each: (*_rank(base, each.playtest), _changed_cards_distance(each)))
    best = next((each for each in better if not _breaks(before, _own_faults(base, each.playtest))), None)
    if best is None or much_unplayed(base.setup) or base.aims_by_random_play:
        return BestVariant(compared[0], is_unchanged=True)
    met = {goal.metric for goal in base.goals if goal.verdict == "met"}
    newly_met = [
        goal.metric for goal in best.playtest.goals if goal.verdict == "met" and goal.metric not in met
    ]
    left = _left(base, best.playtest)
    unfair = {kind for kind, _ in left if kind in SHARES}  # one seat's handicap is another's advantage
    gone = [_about(each) for key, each in before.items() if key not in left and each.kind not in unfair]
    return BestVariant(best, False, newly_met, gone, None if best is better[0] else better[0])


def faults(playtest: Playtest) -> dict[tuple[str, object], Finding]:
    return {(each.kind, each.subject): each for each in playtest.findings if each.kind != "goal"}


def _own_faults(base: Playtest, variant: Playtest) -> dict[tuple[str, object], Finding]:
    """Without an enemy or event that it left alone. Those decide the most where the games are the closest."""
    pairs = paired_rows(base.project, variant.project)
    kept = {row.after.label for row in pairs if row.before and row.after and not row.cells}
    return {
        key: each
        for key, each in faults(variant).items()
        if not (each.fault and each.fault[0] == "decider" and each.subject in kept)
    }


def _breaks(before: dict[tuple[str, object], Finding], after: dict[tuple[str, object], Finding]) -> bool:
    """Whether it brings a fault that is never traded, or makes any so much worse that it spoils the game."""
    return any(key[0] in NEVER_TRADED for key in after.keys() - before.keys()) or any(
        each.weight > max(SPOILS, MUCH_WORSE + (before[key].weight if key in before else 0))
        for key, each in after.items()
    )


def _left(base: Playtest, variant: Playtest) -> dict[tuple[str, object], Finding]:
    """Its own faults, and those of the unchanged game that its games were too few to show again."""
    pairs = paired_rows(base.project, variant.project)
    names: dict[object, str] = {
        row.before.label: row.after.label for row in pairs if row.before and row.after
    }

    def may_remain(finding: Finding) -> bool:
        renamed = replace(finding, subject=names.get(finding.subject, finding.subject))
        before, after = _size(base, finding), _size(variant, renamed)
        return bool(before and after and before.less(after).score * before.size < SHRUNK * abs(before.size))

    return {key: each for key, each in faults(base).items() if may_remain(each)} | faults(variant)


def _size(playtest: Playtest, finding: Finding) -> Effect | None:
    """Of the card's, seat's or side's fault, whether or not it was found here."""
    if finding.kind in SHARES:
        who: Any = finding.subject
        return playtest.tally[Wins].advantage(SHARES[finding.kind], who)
    if not finding.fault or finding.fault[0] != "card":
        return None
    distances = playtest.curves.distances
    return next((distances[row] for row in distances if playtest.cards[row].name == finding.subject), None)


def _about(finding: Finding) -> str:
    if finding.kind in ("seat", "side"):
        return f"{finding.kind} {finding.subject}"
    return ABOUT.get(finding.kind) or str(finding.subject or finding.kind)


def _rank(base: Playtest, playtest: Playtest) -> tuple[int, float, float, int]:
    missed = [goal for goal in playtest.goals if goal.verdict == "missed"]
    distance = sum(miss(Estimate(*[goal.value or 0] * 3), goal.range) for goal in missed)
    weight = sum(min(finding.weight, 2) for finding in _left(base, playtest).values())
    unclear = sum(goal.verdict == "unclear" for goal in playtest.goals)
    return (
        len(missed),
        round(2 * distance) / 2 if distance > 1 else round(distance, 1),
        round(2 * weight) / 2,
        unclear,
    )


def _is_clearly_other(base: Playtest, variant: ComparedVariant) -> bool:
    """A finding may come and go by chance, unless the change was to its very card, or moved a figure.

    Nor does chance bring back into play the cards that an option had crowded out.
    """
    changed = {change.metric.removeprefix("impact.") for change in variant.changes}
    gone = faults(base).keys() - _left(base, variant.playtest).keys()
    moved = any(change.clear and change.metric != "deck_size" for change in variant.changes)
    resized = "deck_size" in base.mode.goals and any(change.clear for change in variant.changes)
    is_freed = base.evidence.crowding is not None and variant.playtest.evidence.crowding is None
    return moved or resized or is_freed or any(subject in changed for _, subject in gone)


def _changed_cards_distance(variant: ComparedVariant) -> float:
    changed, playtest = {change.metric for change in variant.changes}, variant.playtest
    names = impact_names(playtest.setup.designs)
    return sum(abs(far.size) for index, far in playtest.curves.distances.items() if names[index] in changed)
