"""Whether the lead at half-time says nothing of the winner."""

from designkit.analysis.checks.suspense import suspense
from designkit.analysis.evidence import IdleLead
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.summary import Playtest
from designkit.simulation.setup import Lineup

TELLING = 0.2  # of the games that anybody loses, which a leader wins if the lead says something
HALF_TIME = 5  # tenths


def idle_lead(experiment: Experiment, playtest: Playtest, lineup: Lineup) -> IdleLead | None:
    """The leader wins no more often than anybody, nor clearly less, which would say something too."""
    led = playtest.leads.half_time_leader_wins if playtest.leads else None
    if led is None or playtest.length.quantile(0.5) < 2 * playtest.players:
        return None
    winners = sum(len(outcome.winners) * games for outcome, games in playtest.tally[Wins].games.items())
    fair = winners / playtest.games / playtest.players
    if not led.low < fair < led.high < fair + TELLING * (1 - fair):
        return None
    # The learner may see a lead that the score does not show, such as a better deck.
    seen = suspense(experiment, playtest, lineup) if lineup.policy else None
    return None if seen and seen.favourite_wins[HALF_TIME].low > fair else IdleLead(led, fair)
