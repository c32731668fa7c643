"""The figures that goals and comparisons name."""

from collections.abc import Iterable, Mapping
from typing import Any

from designkit.analysis import wins
from designkit.analysis.stats import Estimate, mean_estimate, moments, rate
from designkit.engine.match import UNFINISHED
from designkit.errors import DesignError, suggest
from designkit.project import Range, column_key
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import GameSetup

PLAIN = ("turns", "seat_gap", "side_gap", "win_rate", "deck_size")
FAMILIES = ("endings", "tracked")

Metrics = dict[str, Estimate]


def deck_size(setup: GameSetup) -> Estimate:
    size = sum(kind.count for kind in setup.designs)
    return Estimate(size, size, size)


def measure(setup: GameSetup, tally: Tally, also: Iterable[str] = ()) -> Metrics:
    """Every metric that can be measured. `also` names endings and figures that may not have come up."""
    games = tally.games
    found = {
        "turns": mean_estimate(*moments(tally.turns)),
        "seat_gap": wins.gap(tally.outcomes, wins.seat_shares),
        "side_gap": wins.gap(tally.outcomes, wins.side_shares),
        "win_rate": rate(wins.won_games(tally.outcomes), games),
        "deck_size": deck_size(setup),
    }
    for reason, count in sorted(tally.endings.items()):
        found[f"endings.{reason}"] = rate(count, games)
    for name in sorted({name for name, _ in tally.tracked}):
        found[f"tracked.{name}"] = mean_estimate(games, tally.tracked[name, 1], tally.tracked[name, 2])
    metrics = {name: estimate for name, estimate in found.items() if estimate is not None}
    for name in also:
        if lookup(metrics, name) is None and name.startswith(FAMILIES):
            metrics[name] = rate(0, games) if name.startswith("endings") else Estimate(0, 0, 0)
    return metrics


def lookup(metrics: Metrics, name: str) -> Estimate | None:
    """`endings.cards_ran_out` finds `endings.cards ran out`."""
    return metrics.get(name) or next(
        (e for n, e in metrics.items() if column_key(n) == column_key(name)), None
    )


def check_goal(name: str, setup: GameSetup, tally: Tally | None, where: str) -> None:
    """An ending that never came up has a share of 0, but one that is misspelt must not pass for that."""
    family, _, which = name.partition(".")
    if name in PLAIN:
        return
    if family not in FAMILIES or not which:
        remedy = suggest(name, [*PLAIN, "endings.REASON", "tracked.NAME"])
        raise DesignError(f"There is no metric '{name}'.", where, remedy)
    if tally is not None:
        seen = [*tally.endings, UNFINISHED] if family == "endings" else [name for name, _ in tally.tracked]
        written = [word for script in setup.rules.values() for word in script.words]
        if column_key(which) not in map(column_key, [*seen, *written]):
            remedy = suggest(name, [f"{family}.{each}" for each in seen]) or "Use a name from self.track(…)."
            raise DesignError(
                f"The rules have nothing called '{which}', for the goal '{name}'.", where, remedy
            )


def verdict(estimate: Estimate | None, goal: Range) -> str:
    if estimate is None:
        return "unclear"
    if estimate.low in goal and estimate.high in goal:
        return "met"
    below = goal.low is not None and estimate.high < goal.low
    return "missed" if below or (goal.high is not None and estimate.low > goal.high) else "unclear"


def judge(metrics: Metrics, goals: Mapping[str, Range]) -> list[dict[str, Any]]:
    return [
        {
            "metric": name,
            "goal": str(goal),
            "value": (estimate := lookup(metrics, name)) and estimate.value,
            "interval": estimate and estimate.interval,
            "verdict": verdict(estimate, goal),
        }
        for name, goal in goals.items()
    ]


def shown(metric: str, value: float | None, signed: bool = False) -> str:
    """A metric's value in the unit that suits it."""
    if value is None:
        return "not measured"
    sign = "+" if signed else ""
    if metric in ("seat_gap", "side_gap", "win_rate") or metric.startswith("endings."):
        return f"{value:{sign}.1%}"
    return (
        f"{value:{sign}.{0 if metric == 'deck_size' else 1 if abs(value) >= 10 or metric == 'turns' else 2}f}"
    )
