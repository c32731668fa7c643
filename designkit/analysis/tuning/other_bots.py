"""Fairness between the designer's own bots. A balance that holds for one style of play alone is fragile."""

from collections.abc import Iterator
from contextlib import suppress

from designkit.analysis.checks.own_bots import STAGE, own_bots
from designkit.analysis.evidence import Matchup
from designkit.analysis.experiment import Experiment
from designkit.analysis.goals import JudgedGoal, judge
from designkit.analysis.metrics import measure
from designkit.project import Range
from designkit.simulation.rules.errors import RulesError
from designkit.simulation.setup import Lineup

FAIRNESS = ("seat_gap", "side_gap")
SCREENING_GAMES, FIRST_LOOK = 400, 50
LEAST_SHARE = 0.4  # of a fair share of the wins, against the learner; a casual player may win no more


def fairness_goals(experiment: Experiment) -> dict[str, Range]:
    return {name: goal for name, goal in experiment.mode.goals.items() if name in FAIRNESS}


def sound_bots(experiment: Experiment) -> Iterator[str]:
    """Those that hold their own against the learner. None where no goal is about fairness."""
    if not Lineup(experiment.bots).learns or experiment.setup.players == 1 or not fairness_goals(experiment):
        return
    for bot in own_bots(experiment):
        with suppress(RulesError):  # it may be written for another mode
            games = range(1, SCREENING_GAMES + 1)
            found = experiment.matchup(bot, "learner", games, STAGE, decided=_is_plain, first_look=FIRST_LOOK)
            if found.wins.value > LEAST_SHARE * found.fair:
                yield bot


def _is_plain(found: Matchup) -> bool:
    return not found.wins.low < LEAST_SHARE * found.fair < found.wins.high


def fairness_between(experiment: Experiment, bot: str) -> list[JudgedGoal]:
    goals = fairness_goals(experiment)
    table, games = Lineup((bot,) * experiment.setup.players), range(1, experiment.plan.games + 1)
    return judge(measure(experiment.setup, experiment.play(table, games, STAGE), goals), goals)
