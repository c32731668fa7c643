"""The tuning search, on made-up figures whose smallest sufficient change is known."""

from random import Random

import pytest

from designkit.analysis.stats import Effect
from designkit.analysis.tuning.fitted_search import Search, SignedGoal
from designkit.analysis.tuning.parameters import Parameter
from designkit.errors import DesignError
from designkit.project import Change, Range


def ranging(values, now):
    sizes = [abs(value - now) if isinstance(value, int) else value != now for value in values]
    return Parameter(Change("option", "x", tuple(values)), tuple(values), tuple(sizes), now)


def best(parameters, figures, seed):
    """`figures` gives each figure's goal, true value and error in a trial. Returns the values found."""
    random = Random(seed)

    def values(candidate):
        return tuple(each.values[at] for each, at in zip(parameters, candidate, strict=True))

    def play(candidate, trial):
        for name, (goal, value, error) in enumerate(figures(*values(candidate))):
            yield SignedGoal(name, goal), Effect(random.gauss(value, error), error)

    search = Search(parameters, play)
    search.run(60, tuple(each.start for each in parameters), random)
    return values(search.ranked()[0]), search.may_meet(search.ranked()[0])


def needs_a_stop(stops):
    if not stops:
        raise DesignError("Most of its games never end.")
    return [(Range(9, None), 20 / (stops + 1), 0.2)]


SURFACES = {
    "a wide range": ([ranging(range(200), 50)], lambda a: [(Range(241, 251), 2 * a, 0.3)], (121,)),
    "a step": ([ranging(range(21), 2)], lambda a: [(Range(40, 46), 30 + 12 * (a > 11), 0.5)], (12,)),
    "a valley": ([ranging(range(21), 3)], lambda a: [(Range(None, 6.5), (a - 14) ** 2, 0.3)], (12,)),
    "beside a fault": ([ranging(range(7), 4)], needs_a_stop, (1,)),
    "on an exact edge": ([ranging(range(9), 0)], lambda a: [(Range(3, None), a, 0)], (3,)),
    "a word": (
        [ranging("abc", "a"), ranging(range(15, 26), 23)],
        lambda word, a: [(Range(35, 39), 2 * a - 9 * (word == "c"), 0.5)],
        ("c", 23),
    ),
    "cards that differ": (
        [Parameter(Change("count", "x", ()), (None, *range(9)), (0, *[1] * 9), None)],
        lambda a: [(Range(17, 19), 7 if a is None else 3 * a, 0.3)],
        (6,),
    ),
    "an exact total, and idle numbers": (
        [ranging(range(9), 4)] * 4,
        lambda a, b, c, d: [(Range(8, 8), a + b, 0), (Range(19, 23), 3 * a, 0.5)],
        (7, 1, 4, 4),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("surface", SURFACES)
def test_the_smallest_change_that_meets_the_goals_is_found(surface):
    parameters, figures, smallest = SURFACES[surface]
    assert [best(parameters, figures, seed) for seed in range(5)].count((smallest, True)) >= 4


def test_a_large_change_is_preferred_to_missing_the_goal_when_trials_are_noisy():
    def length(*counts):
        return [(Range(45, 55), 51 + 1.25 * sum(counts), 3.1)]

    found = [best([ranging(range(5), 4)] * 3, length, seed)[0] for seed in range(10)]
    assert sum(sum(counts) <= 4 for counts in found) >= 8  # within one turn of the goal


def test_a_goal_out_of_reach_gives_the_nearest():
    assert best([ranging(range(30), 9)], lambda a: [(Range(40, 50), a, 0.1)], 0) == ((29,), False)
