"""The designer's own bots against the learner."""

from collections.abc import Iterator

from designkit.analysis.evidence import StrongerBot
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.records import GameRecords
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.stats import Estimate
from designkit.analysis.summary import Playtest
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.rules.errors import RulesError

STAGE = "Playing your bots"
MOST_BOTS = 6
SCREENING_GAMES, CONFIRMING_GAMES = 96, 320
SMALLEST_LEAD = 0.02


def own_bots(experiment: Experiment) -> list[str]:
    return [name for script in experiment.setup.rules.values() for name in script.bots][:MOST_BOTS]


def stronger_bots(experiment: Experiment, playtest: Playtest, names: list[str]) -> Iterator[StrongerBot]:
    """A bot that fails, perhaps because it was written for another mode, gets a note."""
    for name in filter(own_bots(experiment).__contains__, names):
        try:
            first = max(30, experiment.scaled(SCREENING_GAMES))
            wins, fair, won = _wins(experiment, playtest, name, range(1, first + 1))
            if wins.value > fair + SMALLEST_LEAD:
                games = range(first + 1, first + max(100, experiment.scaled(CONFIRMING_GAMES)) + 1)
                wins, fair, won = _wins(experiment, playtest, name, games)
                if wins.low > fair + SMALLEST_LEAD:
                    yield StrongerBot(name, wins, fair, won)
        except RulesError as error:
            playtest.evidence.notes.append(
                f"Your bot {name} was not measured, since it failed: {error.cause.splitlines()[0]}"
            )


def _wins(
    experiment: Experiment, playtest: Playtest, name: str, games: range
) -> tuple[Estimate, float, list[int]]:
    """The bot's wins, a learner's, and games that it won. Partners each get a table of their own."""

    def play(first: str, others: str) -> Tally:
        lineup = experiment.lineup((first, *[others] * (playtest.players - 1)))
        return experiment.play(lineup, games, STAGE)

    together = playtest.cooperative or playtest.players == 1
    tally = play(name, name if together else "learner")
    wins, won = tally[Wins], tally[GameRecords].won_by(name)
    if together:
        return wins.win_rate(), play("learner", "learner")[Wins].win_rate().value, won
    return wins.bot_rates()[name], wins.win_rate().value / playtest.players, won
