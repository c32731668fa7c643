"""The cost that a list's own prices suggest for a card, going by its other columns."""

from collections.abc import Sequence
from math import gcd

import numpy as np

from designkit.analysis.cards.traits import ListColumns, number
from designkit.project import Design

FEWEST_OTHERS = 6
FEWEST_PRICES = 4
RIDGE = 0.3
MOST_STEPS = 200


def usual_cost(columns: ListColumns, design: Design) -> float | None:
    """By robust ridge regression over the other cards. None where the columns do not explain the prices."""
    others = [d for d in columns.cards.designs if d is not design and columns.cost_of(d) is not None]
    if len(others) < FEWEST_OTHERS:
        return None
    rows = [*others, design]
    parts = [[number(d, header) or 0 for d in rows] for header in columns.numbers if header != columns.cost]
    for header in columns.categories:
        cells = [d.values.get(header) for d in rows]
        parts += [[cell == kind for cell in cells] for kind in dict.fromkeys(cells)]
    table = np.array([[10.0] * len(rows), *parts], float).T
    known, costs = table[:-1], np.array([columns.cost_of(other) for other in others], float)
    weights = np.ones(len(others))
    for _ in range(10):
        weighted = known.T * weights
        slopes = np.linalg.solve(weighted @ known + RIDGE * np.eye(len(parts) + 1), weighted @ costs)
        misses = np.abs(costs - known @ slopes)
        weights = 1 / (1 + (misses / (2 * np.median(misses) + 0.1 * costs.std() + 1e-9)) ** 2)
    return float(table[-1] @ slopes) if np.median(misses) < 0.3 * costs.std() else None


def cost_steps(columns: ListColumns) -> list[float]:
    """The costs that a card might be given. Only a list with a scale of prices can take a higher one."""
    costs = columns.costs
    return steps_of(costs, beyond=(costs[-1] - costs[0]) / 2 * (len(costs) >= FEWEST_PRICES))


def steps_of(values: Sequence[float], beyond: float = 0) -> list[float]:
    """In these numbers' own steps, from the lowest, or from one step, to so far beyond the highest."""
    places = max(len(f"{value:.4f}".rstrip("0").partition(".")[2]) for value in values)
    whole = sorted(round(value * 10**places) for value in values)
    step = gcd(*whole) or 1
    low, high = min(whole[0], step), whole[-1] + round(beyond * 10**places)
    step *= 1 + (high - low) // (step * MOST_STEPS)
    return [value / 10**places if places else value for value in range(low, high + 1, step)]


def nearest(costs: Sequence[float], wanted: float) -> float:
    return min(costs, key=lambda cost: abs(cost - wanted))
