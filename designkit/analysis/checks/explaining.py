"""What follows the findings: why each comes about, the moment that shows it, and a change that helps."""

from dataclasses import replace

from designkit.analysis.checks.moments import find_moments
from designkit.analysis.checks.remedies import try_remedies
from designkit.analysis.checks.stalls import look_into_stalls
from designkit.analysis.experiment import Experiment
from designkit.analysis.summary import Playtest
from designkit.simulation.setup import Lineup


def explain(experiment: Experiment, playtest: Playtest, lineup: Lineup, card_lineup: Lineup) -> None:
    """Where nothing was found, it plays no game."""
    look_into_stalls(experiment, playtest, lineup)
    find_moments(experiment, playtest)
    try_remedies(experiment, replace(playtest), lineup, card_lineup)
