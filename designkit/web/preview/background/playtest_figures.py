"""A playtest's figures as the page shows them, and the table that compares the draft with the saved game."""

from typing import TYPE_CHECKING

from designkit.analysis.stats import Estimate, rate
from designkit.web.preview.state import CooperationState, FiguresState, ImpactState, MeasureState, MetricState

if TYPE_CHECKING:
    from designkit.analysis.summary import Playtest


def figures_state(playtest: "Playtest", checked: bool) -> FiguresState:
    from designkit.analysis.findings.all_clear import all_clear
    from designkit.reports.cooperative import shown_figures, wins_tell
    from designkit.reports.playtests import goal_title, seat_rows, side_rows, trust_words

    findings = [each for each in playtest.findings if each.leads]
    verdict = all_clear(playtest) if checked and not findings else None
    by_wins = wins_tell(playtest)
    return {
        "games": playtest.games,
        "verdict": verdict.text if verdict else "",
        "all_clear": bool(verdict and verdict.can_tell),
        "metrics": {name: _measure_state(estimate) for name, estimate in shown_figures(playtest).items()},
        "wins": {
            by: [(row.name, _measure_state(row.wins)) for row in rows]
            for by, rows in (("seat", seat_rows(playtest)), ("side", side_rows(playtest)))
            if rows and not playtest.cooperative
        },
        "cooperation": _cooperation_state(playtest),
        "impacts": [_impact_state(playtest, row) if by_wins else None for row in range(len(playtest.cards))],
        "findings": [
            {
                "text": each.text,
                "advice": each.advice,
                "game": next(iter(each.games), None),
                "turn": each.turn,
                "bots": each.bots,
                "change": next(({"kind": c.kind, "label": c.label} for c in each.changes), None),
                "tool": each.tool,
                "mode": each.mode if each.mode != playtest.mode.name else None,
            }
            for each in findings
        ],
        "trust": playtest.trust.verdict if playtest.trust else "",
        "trust_text": trust_words(playtest, flags=False) if checked else "",
        "goals": [
            {"title": goal_title(g), "verdict": g.verdict, "outcome": g.outcome} for g in playtest.goals
        ],
    }


def _impact_state(playtest: "Playtest", row: int) -> ImpactState | None:
    """As in the report, a solo or co-operative game's card has what it does when it comes up."""
    card, found = playtest.cards[row], playtest.evidence.cooperation
    swing = found.swings.get(playtest.first_rows[row]) if found and not found.measure else None
    if swing and card.by != "choice":
        return {**_measure_state(swing.effect.estimate), "clear": swing.clear}
    return {**_measure_state(card.impact), "clear": card.clear} if card.impact else None


def _cooperation_state(playtest: "Playtest") -> CooperationState | None:
    from designkit.reports import cooperative

    if (found := playtest.evidence.cooperation) is None:
        return None
    return {
        "title": cooperative.level_title(found),
        "levels": cooperative.level_rows(found),
        "modes": cooperative.mode_lines(found),
        "sections": cooperative.sections(playtest, found),
    }


def _measure_state(estimate: Estimate) -> MeasureState:
    return {"value": estimate.value, "interval": (estimate.low, estimate.high)}


def metric_table(now: FiguresState, saved: FiguresState | None) -> list[MetricState]:
    """Clear changes come first, and among them the endings. A share of 100% throughout is left out."""
    rows: list[MetricState] = []
    for name in now["metrics"] | (saved["metrics"] if saved else {}):
        after, before = _measure(now, name), _measure(saved, name) if saved else None
        is_share = name == "win_rate" or name.startswith("endings.")
        if name == "deck_size" or (is_share and all(m["value"] == 1 for m in (after, before) if m)):
            continue
        clear = bool(after and before and _apart(after, before))
        rows.append({"name": name, "now": after, "saved": before, "clear": clear})
    return sorted(
        rows, key=lambda row: (not row["clear"], not (row["clear"] and row["name"].startswith("endings.")))
    )


def _measure(figures: FiguresState, name: str) -> MeasureState | None:
    """An ending that never came up has a share of 0."""
    if name not in figures["metrics"] and name.startswith("endings."):
        return _measure_state(rate(0, figures["games"]))
    return figures["metrics"].get(name)


def _apart(*measures: MeasureState) -> bool:
    first, second = sorted(m["interval"] for m in measures)
    return first[1] < second[0]
