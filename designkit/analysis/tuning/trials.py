"""One trial of a candidate: a few games, read as signed figures."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from designkit.analysis.experiment import Experiment
from designkit.analysis.goals import judge
from designkit.analysis.metrics import LISTENERS, MAIN_LISTENERS, family_of, measure
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.picks import TakingQuestions
from designkit.analysis.metrics.wins import SHARES, Wins
from designkit.analysis.stats import FEWEST_GAMES, Effect
from designkit.analysis.tuning.fitted_search import TRIALS_A_PLAYTEST, Readings, SignedGoal
from designkit.analysis.tuning.other_bots import FAIRNESS, fairness_goals
from designkit.errors import DesignError
from designkit.project import Range
from designkit.simulation.batches import split
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import Lineup

OTHER_BOTS = 0.8  # the weight of all the designer's bots together


def play_trial(experiment: Experiment, lineup: Lineup, other_bots: Sequence[str], trial: int) -> Readings:
    count = max(FEWEST_GAMES, experiment.plan.games // TRIALS_A_PLAYTEST)
    games = range(trial * count + 1, (trial + 1) * count + 1)
    yield from _read(experiment, lineup, experiment.mode.goals, games)
    for bot in other_bots:
        table = Lineup((bot,) * experiment.setup.players)
        for figure, reading in _read(experiment, table, fairness_goals(experiment), games):
            yield SignedGoal((bot, figure.name), figure.range, OTHER_BOTS / len(other_bots)), reading


def _read(experiment: Experiment, lineup: Lineup, goals: Mapping[str, Range], games: range) -> Readings:
    tally, of_cards = Tally(), any(each and not each.metric for each in map(family_of, goals))
    for part in experiment.play_each(lineup, split(games, lineup), LISTENERS if of_cards else MAIN_LISTENERS):
        if tally.add(part)[Endings].unfinished > tally.games / 2:
            remedy = "Mend that first: a playtest says what those games have in common, and tries a change."
            raise DesignError("Most of its games never end.", remedy=remedy)
    if of_cards:
        tally.add(experiment.try_choices(lineup, games, tally[TakingQuestions].questions()))
    estimates = experiment.summarise(tally).metrics if of_cards else measure(experiment.setup, tally, goals)
    for goal in judge(estimates, goals):
        if (estimate := goal.estimate) is None:
            continue
        error = max(estimate.high - estimate.value, estimate.value - estimate.low) / 2
        if goal.metric not in FAIRNESS or goal.range.low or goal.range.high is None:
            yield SignedGoal(goal.metric, goal.range), Effect(estimate.value, error)
            continue
        # A gap does not say who is ahead, so it is taken apart into the difference of each pair.
        rates = tally[Wins].rates(SHARES[goal.metric.removesuffix("_gap")])
        for (first, one), (second, other) in combinations(rates.items(), 2):
            figure = SignedGoal((goal.metric, first, second), Range(-goal.range.high, goal.range.high))
            yield figure, Effect(one.value - other.value, error)
