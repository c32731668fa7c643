"""The cost that a list's own prices suggest for a card, going by its other columns."""

from collections.abc import Sequence
from math import gcd

import numpy as np

from designkit.analysis.cards.traits import ListColumns, number
from designkit.project import Design

FEWEST_OTHERS = 6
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
    """The costs that a card might be given: in the list's own steps, to a little above its highest."""
    costs = columns.costs
    places = max(len(f"{cost:.4f}".rstrip("0").partition(".")[2]) for cost in costs)
    whole = [round(cost * 10**places) for cost in costs]
    step = gcd(*whole) or 1
    low, high = min(whole[0], step), whole[-1] + max(2 * step, (whole[-1] - whole[0]) // 2)
    step *= 1 + (high - low) // (step * MOST_STEPS)
    return [cost / 10**places if places else cost for cost in range(low, high + 1, step)]


def nearest(costs: Sequence[float], wanted: float) -> float:
    return min(costs, key=lambda cost: abs(cost - wanted))


def cheaper_cost(columns: ListColumns, design: Design) -> float:
    """For a card that is not worth its cost: the list's usual price for it, or else half."""
    cost, usual = columns.cost_of(design) or 0, usual_cost(columns, design)
    cheaper = [step for step in cost_steps(columns) if step < cost] or [0]
    return nearest(cheaper, usual if usual is not None and usual < cheaper[-1] else cost / 2)
