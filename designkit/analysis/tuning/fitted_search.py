"""The search among many numbers, most of which matter little: measure their effects, then aim by them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from math import sqrt
from random import Random

import numpy as np

from designkit.analysis.goals import JudgedGoal
from designkit.analysis.metrics.wins import Wins, seat_shares, side_shares
from designkit.analysis.tuning.other_bots import FAIRNESS
from designkit.analysis.tuning.response import Floats, Response, fit
from designkit.analysis.tuning.search import UNPLAYABLE, Candidate, Search, play_for_goals
from designkit.errors import DesignError
from designkit.project import Range
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import Lineup

TRIALS_A_PLAYTEST = 8  # a trial plays this part of --games; a candidate chosen so often ends the search
FEWEST_GAMES = 30
SCREENING = 0.4  # of the trials move every parameter at random, by one step at most
STEP_COST = 0.25  # of a change of size 1; a figure costs 1 for each standard error beyond its goal
OTHER_BOTS = 0.8  # the weight of all the designer's bots together, where the learner has 1
CONFIRMING_REACH = 1.4  # standard errors: half of an interval in the confirming playtest


@dataclass
class _Figure:
    """What a goal asks of one signed number, and the trials that measured it."""

    range: Range
    weight: float
    trials: list[tuple[Candidate, float, float]] = field(default_factory=list)  # with value and error

    @property
    def error(self) -> float:
        return max(float(np.median([error for _, _, error in self.trials])), 1e-6)

    def cost(self, values: Floats) -> Floats:
        """Near 0 well within the range, so a candidate gains by a margin for the luck of a new learner."""
        low, high, error = self.range.low, self.range.high, self.error / sqrt(TRIALS_A_PLAYTEST)
        beyond = [*([] if low is None else [low - values]), *([] if high is None else [values - high])]
        cost: Floats = self.weight * np.logaddexp(0, np.array(beyond) / error + CONFIRMING_REACH).sum(0)
        return cost


# By the designer's bot that played (None for the playtest's own bots), the metric, and the part of it.
Figures = dict[tuple[str | None, str, object], _Figure]


@dataclass(frozen=True)
class _Model:
    search: Search
    responses: list[tuple[_Figure, Response]]

    def costs(self, candidates: list[Candidate]) -> Floats:
        points = _points(self.search, candidates)
        costs: Floats = STEP_COST * np.abs(points).sum(1)
        for figure, response in self.responses:
            costs += figure.cost(response.at(points))
        return costs

    def cheapest(self, candidates: list[Candidate]) -> Candidate:
        playable = [each for each in candidates if each not in self.search.faults] or candidates
        return playable[int(self.costs(playable).argmin())]

    def descend(self, candidate: Candidate) -> Candidate:
        while (best := self.cheapest([candidate, *_moves(self.search, candidate)])) != candidate:
            if best in self.search.faults:
                break
            candidate = best
        return candidate


def search_by_fit(search: Search, trials: int, centre: Candidate) -> Search:
    """Fills in `search.misses` with the cost of each candidate that was played, its size included."""
    random = Random(search.base.plan.seed)
    figures: Figures = {}
    played: Counter[Candidate] = Counter()
    for trial in range(trials):
        search.base.progress("Searching", trial, trials)
        if trial == 0:
            candidate = centre
        elif trial < SCREENING * trials:
            steps = (range(max(0, at - 1), at + 2) for at in centre)
            candidate = tuple(
                random.choice([at for at in near if at < len(parameter.values)])
                for near, parameter in zip(steps, search.parameters, strict=True)
            )
        else:
            candidate = _aim(search, figures, centre, [*played])
            if played[candidate] >= TRIALS_A_PLAYTEST:
                break
        played[candidate] += 1
        try:
            _try(search, candidate, trial, figures)
        except DesignError as error:
            search.faults[candidate] = error
    for candidate, cost in zip(played, _fit(search, figures).costs([*played]), strict=True):
        search.misses[candidate] = UNPLAYABLE if candidate in search.faults else float(cost)
    search.played = len(played)
    return search


def _aim(search: Search, figures: Figures, centre: Candidate, played: list[Candidate]) -> Candidate:
    model = _fit(search, figures)
    return model.cheapest([model.descend(each) for each in (centre, model.cheapest(played))])


def _try(search: Search, candidate: Candidate, trial: int, figures: Figures) -> None:
    experiment = search.experiment(candidate)
    count = max(FEWEST_GAMES, search.base.plan.games // TRIALS_A_PLAYTEST)
    games, goals = range(trial * count + 1, (trial + 1) * count + 1), experiment.mode.goals
    fairness = {name: goal for name, goal in goals.items() if name in FAIRNESS}
    for bot in (None, *search.other_bots):
        tally, weight = Tally(), OTHER_BOTS / len(search.other_bots) if bot else 1
        lineup = Lineup((bot,) * experiment.setup.players) if bot else search.lineup
        for goal in play_for_goals(experiment, lineup, fairness if bot else goals, games, tally):
            for part, span, value, error in _signed(goal, tally[Wins]):
                figure = figures.setdefault((bot, goal.metric, part), _Figure(span, weight))
                figure.trials.append((candidate, value, error))


def _signed(goal: JudgedGoal, wins: Wins) -> Iterator[tuple[object, Range, float, float]]:
    """A gap does not say who is ahead, so it is taken apart into the difference of each pair."""
    if (estimate := goal.estimate) is None:
        return
    error = max(estimate.high - estimate.value, estimate.value - estimate.low) / 2
    if goal.metric not in FAIRNESS or goal.range.low or goal.range.high is None:
        yield None, goal.range, estimate.value, error
        return
    rates = wins.rates(seat_shares) if goal.metric == "seat_gap" else wins.rates(side_shares)
    for (first, one), (second, other) in combinations(rates.items(), 2):
        yield (first, second), Range(-goal.range.high, goal.range.high), one.value - other.value, error


def _fit(search: Search, figures: Figures) -> _Model:
    responses = []
    for figure in figures.values():
        candidates, values, _ = zip(*figure.trials, strict=True)
        responses.append((figure, fit(_points(search, [*candidates]), np.array(values), figure.error)))
    return _Model(search, responses)


def _points(search: Search, candidates: list[Candidate]) -> Floats:
    """The size of each parameter's change, which is negative where its value falls."""
    columns = [
        np.array(parameter.sizes)[at] * np.sign(at - parameter.start)
        for parameter, at in zip(search.parameters, np.array(candidates).T, strict=True)
    ]
    return np.array(columns, float).T


def _moves(search: Search, candidate: Candidate) -> Iterator[Candidate]:
    """One step of one parameter, or of two, since one may make up for what the other upsets."""
    steps = [
        (number, at)
        for number, parameter in enumerate(search.parameters)
        for at in (candidate[number] - 1, candidate[number] + 1)
        if 0 <= at < len(parameter.values)
    ]
    for moved in map(dict, (*combinations(steps, 1), *combinations(steps, 2))):
        yield tuple(moved.get(number, at) for number, at in enumerate(candidate))
