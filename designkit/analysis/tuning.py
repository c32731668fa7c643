"""Searching counts, options and cells for the smallest change that meets the goals."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import prod
from random import Random
from typing import Any

from designkit.analysis import metrics
from designkit.analysis.experiment import Experiment, prepare
from designkit.analysis.goals import verdict
from designkit.analysis.metrics.deck_size import DeckSize
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.playtesting import run_playtest
from designkit.analysis.stats import Estimate
from designkit.analysis.summary import Playtest
from designkit.errors import DesignError
from designkit.project import Change, Project, Range, apply_changes, current_value, select
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.rules.errors import RulesError
from designkit.simulation.setup import Lineup

# Shares of --games, each with the benefit of the doubt that a candidate gets once another meets the goals.
STAGES = {0.05: 0.3, 0.15: 0.1, 0.4: 0.0, 1.0: 0.0}
MOST_CONFIRMED = 3
PARENTS = 3  # the search goes on from any of the best few, since their figures are noisy
RANDOM_SHARE = 0.2  # of the proposals come from anywhere in the ranges
PROPOSALS_PER_TRIAL = 20  # repeats, and candidates too big to win, are not played
FRESH_SEEDS = 1_000_003  # added to the seed for the confirming playtest
UNPLAYABLE = 1000.0

Candidate = tuple[int, ...]  # for each parameter, the index of its value


@dataclass(frozen=True)
class Parameter:
    """One thing to vary. None among its values leaves it as it is."""

    change: Change
    values: tuple[Any, ...]
    sizes: tuple[float, ...]  # how big a change each value is

    @property
    def unchanged(self) -> int:
        return self.sizes.index(min(self.sizes))


@dataclass(frozen=True)
class Tuned:
    met: bool
    changes: list[Change]
    playtest: Playtest  # on fresh seeds
    tried: int
    unplayable: list[str]


@dataclass
class _Search:
    base: Experiment
    parameters: list[Parameter]
    lineup: Lineup  # training is slow, so one learner plays all the candidates
    misses: dict[Candidate, float] = field(default_factory=dict)  # 0 for those that meet the goals
    faults: dict[Candidate, DesignError] = field(default_factory=dict)
    played: int = 0  # a candidate with the wrong deck size is turned down without a game

    def changes(self, candidate: Candidate) -> list[Change]:
        picked = zip(self.parameters, candidate, strict=True)
        return [
            parameter.change.with_value(parameter.values[at])
            for parameter, at in picked
            if parameter.sizes[at]
        ]

    def label(self, candidate: Candidate) -> str:
        return ", ".join(change.label for change in self.changes(candidate)) or "the unchanged game"

    def size(self, candidate: Candidate) -> float:
        return sum(parameter.sizes[at] for parameter, at in zip(self.parameters, candidate, strict=True))

    def ranked(self) -> list[Candidate]:
        playable = (candidate for candidate in self.misses if candidate not in self.faults)
        return sorted(playable, key=lambda candidate: (self.misses[candidate], self.size(candidate)))

    def best(self) -> Candidate | None:
        return next((candidate for candidate in self.ranked() if not self.misses[candidate]), None)

    def promising(self) -> list[Candidate]:
        """The best candidate, and the smaller ones by how near they came."""
        best = self.best()
        return [
            each for each in self.ranked() if not best or each == best or self.size(each) < self.size(best)
        ]

    def experiment(self, candidate: Candidate) -> Experiment:
        base = self.base
        project = apply_changes(base.project, self.changes(candidate), base.mode.name or None)
        return with_goals(prepare(project, base.plan, base.pool), base.mode.goals)

    def cost(self, candidate: Candidate) -> float:
        """Below 1 for what meets the goals, and there lower for a smaller change."""
        size, best = self.size(candidate), self.best()
        if candidate not in self.misses and (best is None or size < self.size(best)):
            try:
                self.misses[candidate] = self._miss(self.experiment(candidate))
            except DesignError as error:
                self.misses[candidate], self.faults[candidate] = UNPLAYABLE, error
        miss = self.misses.get(candidate, 0.0)  # one no smaller than the best cannot win, and is not played
        return 1 + miss if miss else size / (1 + size)

    def _miss(self, experiment: Experiment) -> float:
        goals = experiment.mode.goals
        if "deck_size" in goals and (
            miss := _distance(DeckSize().estimates(experiment.setup)["deck_size"], goals["deck_size"])
        ):
            return 1 + miss
        self.played += 1
        tally, answered = Tally(), self.best() is not None
        for share, doubt in STAGES.items():
            games = range(tally.games + 1, max(30, int(experiment.plan.games * share)) + 1)
            for part in experiment.batches(self.lineup, games):
                tally.add(part)
                if tally[Endings].unfinished > tally.games / 2:
                    raise DesignError("Most of its games never end.")
            measured = metrics.measure(experiment.setup, tally, also=goals)
            estimates = {name: metrics.lookup(measured, name) for name in goals}
            benefit = (
                doubt if answered else 1.0
            )  # stopping early may lose a smaller change, but never the only one
            if any(_clearly_misses(estimates[name], goal, benefit) for name, goal in goals.items()):
                break
        return sum(_distance(estimates[name], goal) for name, goal in goals.items())


def with_goals(experiment: Experiment, goals: Mapping[str, Range]) -> Experiment:
    return replace(experiment, mode=replace(experiment.mode, goals=goals))


def _clearly_misses(estimate: Estimate | None, goal: Range, doubt: float) -> bool:
    """Whether a candidate misses a goal, given the benefit of this share of its interval."""
    if estimate:
        value = estimate.value
        estimate = Estimate(value, *(value + doubt * (end - value) for end in estimate.interval))
    return verdict(estimate, goal) == "missed"


def _distance(estimate: Estimate | None, goal: Range) -> float:
    """How far the interval lies outside the goal, as a share of the goal's own size."""
    if estimate is None:
        return 1.0
    under = 0.0 if goal.low is None else max(0.0, goal.low - estimate.low)
    over = 0.0 if goal.high is None else max(0.0, estimate.high - goal.high)
    return (under + over) / max(abs(goal.low or 0), abs(goal.high or 0), 0.05)


def _parameter(project: Project, change: Change, mode: str | None, players: int) -> Parameter:
    now = current_value(project, change, mode, players)
    if now is None:  # the selected cards differ, and leaving them so is a choice too
        return Parameter(change, (None, *change.values), (0.0, *[1.0] * len(change.values)))
    if not all(type(value) in (int, float) for value in (now, *change.values)):
        return Parameter(change, change.values, tuple(float(value != now) for value in change.values))
    values = tuple(sorted(change.values))
    # A count is measured in cards; another number in tenths of what it was, or in ones where it is small.
    if change.kind == "count":
        unit = 1 / len(select(project.designs, change.target))
    else:
        unit = max(abs(now) / 10, min((b - a for a, b in pairwise(values)), default=1))
    return Parameter(change, values, tuple(abs(value - now) / unit for value in values))


def tune_game(base: Experiment, ranges: Sequence[Change], trials: int) -> Tuned:
    mode, players = base.mode.name or None, base.setup.players
    parameters = [_parameter(base.project, change, mode, players) for change in ranges]
    try:
        lineup = base.lineup()
        base.check_goals(base.gather("Playing", base.batches(lineup, range(1, 51)), 50))
    except RulesError:  # a game that is broken as it stands may be just what the search will mend
        lineup = Lineup(base.bots)
    search = _searched(base, parameters, lineup, trials)
    tuned = _confirm(search)
    if not tuned.met and lineup.learns and (best := search.best()) is not None:
        # The change alters how the game is best played, so search again with a learner that knows it.
        again = _confirm(_searched(base, parameters, search.experiment(best).lineup(), trials))
        tuned = replace(again if again.met else tuned, tried=tuned.tried + again.tried)
    return tuned


def _searched(base: Experiment, parameters: list[Parameter], lineup: Lineup, trials: int) -> _Search:
    search = _Search(base, parameters, lineup)
    _explore(search, trials, lambda done: base.progress("Searching", done, trials))
    _shrink(search)
    return search


def _confirm(search: _Search) -> Tuned:
    """Play the best candidates on fresh seeds, each with a learner of its own, until one holds."""
    results: dict[Candidate, Playtest] = {}
    for candidate in search.ranked():
        if results and (len(results) == MOST_CONFIRMED or search.misses[candidate]):
            break
        experiment = search.experiment(candidate)
        fresh = replace(
            experiment.plan, seed=experiment.plan.seed + FRESH_SEEDS, games=2 * experiment.plan.games
        )
        try:
            results[candidate] = run_playtest(replace(experiment, plan=fresh, progress=search.base.progress))
        except RulesError as error:  # training and more games reach situations that the search did not
            search.faults[candidate] = error
            continue
        if results[candidate].interrupted:
            raise KeyboardInterrupt
        if _met(results[candidate]):
            break
    if not results:
        raise next(iter(search.faults.values()))
    winner = max(results, key=lambda candidate: _met(results[candidate]))
    faults = [
        f"{search.label(each)} ({error.cause.splitlines()[0]})" for each, error in search.faults.items()
    ]
    return Tuned(_met(results[winner]), search.changes(winner), results[winner], search.played, faults)


def _met(playtest: Playtest) -> bool:
    return all(goal.verdict == "met" for goal in playtest.goals)


def _explore(search: _Search, trials: int, progress: Callable[[int], None]) -> None:
    """Try the ends of the ranges, then random neighbours of the best candidates so far."""
    parameters, random = search.parameters, Random(search.base.plan.seed)
    start = tuple(parameter.unchanged for parameter in parameters)
    ends = [tuple(end * (len(parameter.values) - 1) for parameter in parameters) for end in (0, 1)]
    one_end = [(*start[:n], end[n], *start[n + 1 :]) for end in ends for n in range(len(start))]
    first = [start, *ends, *one_end][: trials // 2 + 1]
    everything = prod(len(parameter.values) for parameter in parameters)
    for step in range(PROPOSALS_PER_TRIAL * trials):
        best = search.best()
        if search.played >= trials or len(search.misses) == everything or (best and not search.size(best)):
            break
        progress(search.played)
        if step < len(first):
            candidate = first[step]
        elif (parents := search.promising()[:PARENTS]) and random.random() > RANDOM_SHARE:
            candidate = _neighbour(random.choice(parents), parameters, random)
        else:
            candidate = tuple(random.randrange(len(parameter.values)) for parameter in parameters)
        search.cost(candidate)


def _neighbour(candidate: Candidate, parameters: list[Parameter], random: Random) -> Candidate:
    """Move one to three parameters, mostly by a little and sometimes across their range."""
    moved = list(candidate)
    for number in random.sample(range(len(moved)), min(len(moved), random.choice((1, 2, 2, 3)))):
        last = len(parameters[number].values) - 1
        distance = int((last + 1) ** random.random())
        moved[number] = min(max(moved[number] + random.choice((-distance, distance)), 0), last)
    return tuple(moved)


def _shrink(search: _Search) -> None:
    """Undo as much of the best change as the goals allow, one parameter at a time."""
    tried = None
    while (best := search.best()) != tried and best is not None:
        tried = best
        for number, parameter in enumerate(search.parameters):
            at, start = best[number], parameter.unchanged
            for nearer in (start, (at + start) // 2, at + (start > at) - (start < at)):
                search.cost((*best[:number], nearer, *best[number + 1 :]))
