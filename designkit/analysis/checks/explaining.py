"""What follows the findings: why each comes about, the moment that shows it, and a change that helps."""

from dataclasses import replace

from designkit.analysis.checks.dead_cards import crowding
from designkit.analysis.checks.half_time import idle_lead
from designkit.analysis.checks.moments import find_moments
from designkit.analysis.checks.prices import highest_costs, worthless_cards
from designkit.analysis.checks.remedies import try_remedies
from designkit.analysis.checks.stalls import look_into_stalls
from designkit.analysis.experiment import Experiment
from designkit.analysis.summary import Playtest
from designkit.simulation.setup import Lineup


def explain(
    experiment: Experiment, playtest: Playtest, lineup: Lineup, card_lineup: Lineup, advise: bool = True
) -> None:
    """Where nothing stands out, it plays no game."""
    playtest.evidence.idle_lead = idle_lead(experiment, playtest, lineup)
    look_into_stalls(experiment, playtest, lineup)
    playtest.evidence.crowding = crowding(experiment, playtest, card_lineup)
    find_moments(experiment, playtest)
    playtest.evidence.highest_costs = highest_costs(experiment, playtest, card_lineup)
    playtest.evidence.worthless = set(worthless_cards(experiment, playtest, card_lineup))
    if advise:
        try_remedies(experiment, replace(playtest), lineup, card_lineup)
