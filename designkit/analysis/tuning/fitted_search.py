"""The search for a small change that meets the goals: fit each figure to short trials, and aim by that."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import sqrt
from random import Random
from typing import NamedTuple

import numpy as np

from designkit.analysis.stats import Effect
from designkit.analysis.tuning.parameters import Parameter
from designkit.analysis.tuning.response import Floats, Response
from designkit.errors import DesignError
from designkit.project import Range

TRIALS_A_PLAYTEST = 8  # a trial plays this part of --games; a candidate chosen so often ends the search
SCREENING = 0.4  # the most of the trials that move every parameter at random
# In standard errors of the fits, what is held against a candidate: at the first and last aim, and at the end.
DOUBT, LAST_DOUBT = (-2.0, 1.0), 0.5
CONFIRMING_REACH = 1.4  # standard errors: half of an interval in the confirming playtest
HOPELESS = 3.0  # a risk at which the confirming playtest all but surely fails

Candidate = tuple[int, ...]  # for each parameter, the index of its value


class SignedGoal(NamedTuple):
    """What a goal asks of one signed number."""

    name: Hashable
    range: Range
    weight: float | None = None  # of one that is only preferred; None if it must be met


Readings = Iterable[tuple[SignedGoal, Effect]]
PLAYABLE = SignedGoal("playable", Range(0.5, None))


@dataclass
class Search:
    parameters: Sequence[Parameter]
    play: Callable[[Candidate, int], Readings]  # one trial, by its number
    played: Counter[Candidate] = field(default_factory=Counter)
    faults: dict[Candidate, DesignError] = field(default_factory=dict)
    _trials: defaultdict[SignedGoal, list[tuple[Candidate, Effect]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    _responses: dict[SignedGoal, Response] = field(default_factory=dict)

    def run(self, trials: int, centre: Candidate, random: Random) -> None:
        varied = sum(len(parameter.values) > 1 for parameter in self.parameters)
        screening = min(SCREENING * trials, 3 * varied)
        self._try(centre, 0)
        for trial in range(1, trials):
            if trial < screening:
                self._try(self._near(centre, varied, random), trial)
            elif candidate := self._next(centre, np.interp(trial, (screening, trials), DOUBT), random):
                self._try(candidate, trial)
            else:
                break
        self._fit()

    def ranked(self) -> list[Candidate]:
        """Those that were played and did not fail, the best first."""
        playable = [each for each in self.played if each not in self.faults]
        return (
            [playable[at] for at in self._costs(playable, LAST_DOUBT).argsort(kind="stable")]
            if playable
            else []
        )

    def may_meet(self, candidate: Candidate) -> bool:
        risks = self._risks([candidate], 0)
        return all(risk[0] < HOPELESS for figure, risk in risks.items() if figure.weight is None)

    def _try(self, candidate: Candidate, trial: int) -> None:
        self.played[candidate] += 1
        try:
            for figure, reading in self.play(candidate, trial):
                self._trials[figure].append((candidate, reading))
        except DesignError as error:
            self.faults[candidate] = error
        self._trials[PLAYABLE].append((candidate, Effect(candidate not in self.faults, 0)))

    def _near(self, centre: Candidate, varied: int, random: Random) -> Candidate:
        """The more parameters there are, the less each is moved, so that it stays much the same game."""
        lengths = [len(parameter.values) for parameter in self.parameters]
        reaches = [max(1, length // varied) for length in lengths]
        return tuple(
            random.randrange(max(0, at - reach), min(length, at + reach + 1))
            for at, reach, length in zip(centre, reaches, lengths, strict=True)
        )

    def _next(self, centre: Candidate, doubt: float, random: Random) -> Candidate | None:
        """The one that the fits like best. Since they smooth over steps, they are not trusted to the end."""
        self._fit()
        starts = (centre, self._cheapest([*self.played], doubt), self._near(centre, 1, random))
        best = self._cheapest([self._descend(each, doubt) for each in starts], doubt)
        if self.may_meet(best):
            if self.played[best] < TRIALS_A_PLAYTEST:
                return best
            ways = [int(np.sign(each.start - at)) for each, at in zip(self.parameters, best, strict=True)]
            others = [_moved(best, number, best[number] + way) for number, way in enumerate(ways)]
        elif self.played[best] < 2:
            return best
        else:
            others = [*self._moves(best)]
        untried = [each for each in others if each not in self.played]
        return random.choice(untried) if untried else None

    def _fit(self) -> None:
        for figure, trials in self._trials.items():
            if figure is not PLAYABLE or self.faults:
                candidates, readings = zip(*trials, strict=True)
                self._responses[figure] = Response(self._points(candidates), *np.array(readings).T)

    def _points(self, candidates: Sequence[Candidate]) -> Floats:
        pairs = zip(self.parameters, np.array(candidates).T, strict=True)
        return np.hstack([parameter.points[at] for parameter, at in pairs])

    def _risks(self, candidates: Sequence[Candidate], doubt: float) -> dict[SignedGoal, Floats]:
        """Near 0 well within a goal, so a candidate gains by a margin for the luck of fresh games."""
        points, risks = self._points(candidates), {}
        for figure, response in self._responses.items():
            (values, errors), (low, high) = response.at(points), (figure.range.low, figure.range.high)
            beyond = [*([] if low is None else [low - values]), *([] if high is None else [values - high])]
            beyond_by = np.array(beyond) + doubt * errors - response.precision
            error = max(response.error / sqrt(TRIALS_A_PLAYTEST), response.precision / 20)
            risks[figure] = np.logaddexp(0, beyond_by / error + CONFIRMING_REACH).sum(0)
        return risks

    def _costs(self, candidates: Sequence[Candidate], doubt: float) -> Floats:
        """A figure costs 1 for each standard error beyond its goal. A step costs less in a larger change."""
        pairs = zip(self.parameters, np.array(candidates).T, strict=True)
        costs: Floats = 2 * np.sqrt(1 + sum(np.array(parameter.sizes)[at] for parameter, at in pairs))
        for figure, risk in self._risks(candidates, doubt).items():
            if figure.weight is None:  # a small change is no merit in one that cannot meet the goals
                costs += risk + 4 * np.maximum(risk - HOPELESS, 0)
            else:
                costs += figure.weight * np.log1p(risk)
        return np.where([each in self.faults for each in candidates], np.inf, costs)

    def _cheapest(self, candidates: Sequence[Candidate], doubt: float) -> Candidate:
        return candidates[int(self._costs(candidates, doubt).argmin())]

    def _descend(self, candidate: Candidate, doubt: float) -> Candidate:
        while (best := self._cheapest([candidate, *self._moves(candidate)], doubt)) != candidate:
            candidate = best
        return candidate

    def _moves(self, candidate: Candidate) -> Iterator[Candidate]:
        """Any value of one parameter, or a step of two, since one may make up for what the other upsets."""
        moves = [(n, at) for n, each in enumerate(self.parameters) for at in range(len(each.values))]
        steps = [(n, at) for n, at in moves if abs(at - candidate[n]) == 1]
        yield from (_moved(candidate, *move) for move in moves)
        yield from (_moved(_moved(candidate, *one), *other) for one, other in combinations(steps, 2))


def _moved(candidate: Candidate, number: int, at: int) -> Candidate:
    return (*candidate[:number], at, *candidate[number + 1 :])
