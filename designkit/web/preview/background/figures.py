"""A playtest's figures as the page shows them, and the table that compares the draft with the saved game."""

from collections.abc import Mapping
from typing import Any

from designkit.analysis.stats import rate
from designkit.web.preview.state import FiguresState, MeasureState, MetricState


def figures_state(result: Mapping[str, Any], checked: bool) -> FiguresState:
    return {
        "games": result["games"],
        "checked": checked,
        "metrics": {name: m for name, m in result["metrics"].items() if m["value"] is not None},
        "seats": [{"value": seat["win_rate"], "interval": seat["interval"]} for seat in result["seats"]],
        "impacts": [
            None
            if c["impact"] is None
            else {"value": c["impact"], "interval": c["interval"], "clear": c["clear"]}
            for c in result["cards"]
        ],
        "findings": [{"text": each["text"], "advice": each["advice"]} for each in result["findings"]],
        "goals": [
            {"metric": g["metric"], "goal": g["goal"], "verdict": g["verdict"]} for g in result["goals"]
        ],
    }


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
        never = rate(0, figures["games"])
        return {"value": 0, "interval": (never.low, never.high)}
    return figures["metrics"].get(name)


def _apart(*measures: MeasureState) -> bool:
    first, second = sorted(tuple(m["interval"] or (m["value"], m["value"])) for m in measures)
    return first[1] < second[0]
