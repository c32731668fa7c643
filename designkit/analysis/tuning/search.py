"""A local search of counts, options and cells, for the smallest change that meets the goals."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, prod
from random import Random

from designkit.analysis.experiment import Experiment
from designkit.analysis.goals import JudgedGoal, judge, miss, verdict
from designkit.analysis.metrics import measure, metric_of
from designkit.analysis.metrics.cards import CardMetrics
from designkit.analysis.metrics.deck_size import DeckSize
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.picks import TakingQuestions
from designkit.analysis.stats import Estimate
from designkit.analysis.tuning.other_bots import fairness_between
from designkit.analysis.tuning.parameters import Parameter
from designkit.errors import DesignError
from designkit.project import Change, Range
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import Lineup

# Shares of --games, each with the benefit of the doubt that a candidate gets once another meets the goals.
STAGES = {0.05: 0.3, 0.15: 0.1, 0.4: 0.0, 1.0: 0.0}
PARENTS = 3  # the search goes on from any of the best few, since their figures are noisy
RANDOM_SHARE = 0.2  # of the proposals come from anywhere in the ranges
PROPOSALS_PER_TRIAL = 20  # repeats, and candidates too big to win, are not played
UNPLAYABLE = 1000.0

Candidate = tuple[int, ...]  # for each parameter, the index of its value


@dataclass
class Search:
    base: Experiment
    parameters: list[Parameter]
    lineup: Lineup  # training is slow, so one learner plays all the candidates
    other_bots: Sequence[str] = ()  # the designer's, between which the game should be fair too
    misses: dict[Candidate, float] = field(default_factory=dict)  # 0 for those that meet the goals
    other_misses: dict[Candidate, float] = field(default_factory=dict)  # of those, between the other bots
    faults: dict[Candidate, DesignError] = field(default_factory=dict)
    played: int = 0  # a candidate with the wrong deck size is turned down without a game

    def run(self, trials: int) -> "Search":
        _explore(self, trials, lambda done: self.base.progress("Searching", done, trials))
        _shrink(self)
        return self

    def changes(self, candidate: Candidate) -> list[Change]:
        picked = (each.change_to(at) for each, at in zip(self.parameters, candidate, strict=True))
        return list(filter(None, picked))

    def label(self, candidate: Candidate) -> str:
        return ", ".join(change.label for change in self.changes(candidate)) or "the unchanged game"

    def size(self, candidate: Candidate) -> float:
        return sum(parameter.sizes[at] for parameter, at in zip(self.parameters, candidate, strict=True))

    def ranked(self) -> list[Candidate]:
        return sorted(
            (candidate for candidate in self.misses if candidate not in self.faults),
            key=lambda each: (self.misses[each], self.other_misses.get(each, 0), self.size(each)),
        )

    def best(self) -> Candidate | None:
        return next((candidate for candidate in self.ranked() if not self.misses[candidate]), None)

    def size_to_beat(self) -> float:
        best = self.best()
        return inf if best is None or self.other_misses[best] else self.size(best)

    def promising(self) -> list[Candidate]:
        """The best candidate, and those that could beat it by how near they came."""
        best, size = self.best(), self.size_to_beat()
        return [each for each in self.ranked() if each == best or self.size(each) < size]

    def experiment(self, candidate: Candidate) -> Experiment:
        return self.base.variant(self.changes(candidate))

    def judge(self, candidate: Candidate) -> None:
        if candidate in self.misses or self.size(candidate) >= self.size_to_beat():
            return
        try:
            experiment = self.experiment(candidate)
            missed = self._miss(experiment)
            if not missed:
                others = (goal for bot in self.other_bots for goal in fairness_between(experiment, bot))
                self.other_misses[candidate] = sum(miss(_sure(g.estimate, 0.5), g.range) for g in others)
            self.misses[candidate] = missed
        except DesignError as error:
            self.misses[candidate], self.faults[candidate] = UNPLAYABLE, error

    def _miss(self, experiment: Experiment) -> float:
        goals = experiment.mode.goals
        if "deck_size" in goals and (
            missed := miss(DeckSize().estimates(experiment.setup)["deck_size"], goals["deck_size"])
        ):
            return 1 + missed
        self.played += 1
        tally, answered = Tally(), self.best() is not None
        for share, doubt in STAGES.items():
            games = range(tally.games + 1, max(30, int(experiment.plan.games * share)) + 1)
            judged = play_for_goals(experiment, self.lineup, goals, games, tally)
            # Stopping early may lose a smaller change, but never the only one.
            if any(_clearly_misses(goal.estimate, goal.range, doubt if answered else 1) for goal in judged):
                break
        return sum(miss(goal.estimate, goal.range) for goal in judged)


def play_for_goals(
    experiment: Experiment, lineup: Lineup, goals: Mapping[str, Range], games: range, tally: Tally
) -> list[JudgedGoal]:
    """Add the games to the tally, and judge all that it then holds."""
    of_cards = any(metric_of(name) is CardMetrics for name in goals)
    for part in experiment.batches(lineup, games, detailed=of_cards):
        tally.add(part)
        if tally[Endings].unfinished > tally.games / 2:
            raise DesignError("Most of its games never end.")
    if not of_cards:
        return judge(measure(experiment.setup, tally, goals), goals)
    tally.add(experiment.try_choices(lineup, games, tally[TakingQuestions].questions()))
    return judge(experiment.summarise(tally).metrics, goals)


def _clearly_misses(estimate: Estimate | None, goal: Range, doubt: float) -> bool:
    return verdict(_sure(estimate, doubt), goal) == "missed"


def _sure(estimate: Estimate | None, doubt: float) -> Estimate | None:
    """With only this share of its interval."""
    if estimate is None:
        return None
    return Estimate(
        estimate.value, *(estimate.value + doubt * (end - estimate.value) for end in estimate.interval)
    )


def _explore(search: Search, trials: int, progress: Callable[[int], None]) -> None:
    """Try the ends of the ranges, then random neighbours of the best candidates so far."""
    parameters, random = search.parameters, Random(search.base.plan.seed)
    start = tuple(parameter.start for parameter in parameters)
    ends = [tuple(end * (len(parameter.values) - 1) for parameter in parameters) for end in (0, 1)]
    one_end = [(*start[:n], end[n], *start[n + 1 :]) for end in ends for n in range(len(start))]
    first = [start, *ends, *one_end]
    del first[trials // 2 + 1 :]
    everything = prod(len(parameter.values) for parameter in parameters)
    for step in range(PROPOSALS_PER_TRIAL * trials):
        if search.played >= trials or len(search.misses) == everything or search.size_to_beat() == 0:
            break
        progress(search.played)
        if step < len(first):
            candidate = first[step]
        elif (parents := search.promising()[:PARENTS]) and random.random() > RANDOM_SHARE:
            candidate = _neighbour(random.choice(parents), parameters, random)
        else:
            candidate = tuple(random.randrange(len(parameter.values)) for parameter in parameters)
        search.judge(candidate)


def _neighbour(candidate: Candidate, parameters: list[Parameter], random: Random) -> Candidate:
    """Move one to three parameters, mostly by a little and sometimes across their range."""
    moved = list(candidate)
    for number in random.sample(range(len(moved)), min(len(moved), random.choice((1, 2, 2, 3)))):
        last = len(parameters[number].values) - 1
        distance = int((last + 1) ** random.random())
        moved[number] = min(max(moved[number] + random.choice((-distance, distance)), 0), last)
    return tuple(moved)


def _shrink(search: Search) -> None:
    """Undo as much of the best change as the goals allow, one parameter at a time."""
    tried = None
    while (best := search.best()) != tried and best is not None:
        tried = best
        for number, parameter in enumerate(search.parameters):
            at, start = best[number], parameter.start
            for nearer in (start, (at + start) // 2, at + (start > at) - (start < at)):
                search.judge((*best[:number], nearer, *best[number + 1 :]))
