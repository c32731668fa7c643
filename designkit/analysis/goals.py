"""Goals: a range that a metric should lie in."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import hypot
from typing import Literal

from designkit.analysis.metrics import FAMILIES, family_of, lookup
from designkit.analysis.metrics.card_metrics import impact_names
from designkit.analysis.metrics.metric import Estimates
from designkit.analysis.stats import SHRUNK, Estimate
from designkit.errors import DesignError, suggest
from designkit.project import Range, column_key
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import GameSetup

Verdict = Literal["met", "missed", "unclear"]


@dataclass(frozen=True)
class JudgedGoal:
    metric: str
    range: Range
    estimate: Estimate | None  # None if the game has no such figure
    is_judged: bool = True  # False where bots that play worse than people fall short of it

    @property
    def value(self) -> float | None:
        return self.estimate.value if self.estimate else None

    @property
    def verdict(self) -> Verdict:
        return verdict(self.estimate, self.range) if self.is_judged else "unclear"

    @property
    def outcome(self) -> str:
        return self.verdict if self.is_judged else "not judged"

    def is_clearly_nearer(self, before: "JudgedGoal") -> bool:
        now, was = self.estimate, before.estimate
        if now is None or was is None:
            return now is not None
        error = hypot(now.high - now.low, was.high - was.low) / 4
        return miss(now, self.range) < miss(was, self.range) and abs(now.value - was.value) > SHRUNK * error


def judge(estimates: Estimates, goals: Mapping[str, Range]) -> list[JudgedGoal]:
    return [JudgedGoal(name, goal, lookup(estimates, name)) for name, goal in goals.items()]


def verdict(estimate: Estimate | None, goal: Range) -> Verdict:
    if estimate is None:
        return "unclear"
    if estimate.low in goal and estimate.high in goal:
        return "met"
    below = goal.low is not None and estimate.high < goal.low
    return "missed" if below or (goal.high is not None and estimate.low > goal.high) else "unclear"


def miss(estimate: Estimate | None, goal: Range) -> float:
    """How far the interval lies outside the goal, as a share of the goal's own size."""
    if estimate is None:
        return 1.0
    under = 0.0 if goal.low is None else max(0.0, goal.low - estimate.low)
    over = 0.0 if goal.high is None else max(0.0, estimate.high - goal.high)
    return (under + over) / max(abs(goal.low or 0), abs(goal.high or 0), 0.05)


def check_goal(name: str, setup: GameSetup, tally: Tally | None, where: str) -> None:
    """Refuse a misspelt name. An ending that never came up has a share of 0, and must be told from one."""
    if (family := family_of(name)) is None:
        raise DesignError(f"There is no metric '{name}'.", where, suggest(name, FAMILIES))
    start, _, part = name.partition(".")
    if start == "impact":
        if column_key(name) not in map(column_key, names := impact_names(setup.designs)):
            raise DesignError(
                f"There is no card '{part}', for the goal '{name}'.", where, suggest(name, names)
            )
    elif part and family.metric and tally is not None:
        seen = list(tally[family.metric].known_parts())
        written = [word for script in setup.rules.values() for word in script.words]
        if column_key(part) not in map(column_key, [*seen, *written]):
            remedy = suggest(name, [f"{start}.{each}" for each in seen]) or "Use a name from self.track(…)."
            raise DesignError(
                f"The rules have nothing called '{part}', for the goal '{name}'.", where, remedy
            )


def check_share(name: str, goal: Range) -> None:
    """`win_rate=50..70` lacks its per cent signs, and no search could meet it."""
    ends = [end for end in (goal.low, goal.high) if end is not None]
    if (family := family_of(name)) and family.style.endswith("%") and max(map(abs, ends)) > 1:
        meant = "..".join("" if end is None else f"{end:g}%" for end in (goal.low, goal.high))
        raise DesignError(
            f"The goal {name}={goal} is for a share of the games.", remedy=f"Write it like {meant}"
        )
