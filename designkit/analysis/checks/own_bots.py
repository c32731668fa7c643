"""The designer's own bots against the learner."""

from collections.abc import Iterator

from designkit.analysis.evidence import Matchup
from designkit.analysis.experiment import Experiment
from designkit.analysis.summary import Playtest
from designkit.simulation.rules.errors import RulesError

STAGE = "Playing your bots"
MOST_BOTS = 6
SCREENING_GAMES, CONFIRMING_GAMES = 96, 320
FIRST_LOOK = 32  # games
SMALLEST_LEAD = 0.02


def own_bots(experiment: Experiment) -> list[str]:
    return [name for script in experiment.setup.rules.values() for name in script.bots][:MOST_BOTS]


def _is_behind(found: Matchup) -> bool:
    return found.wins.high < found.fair + 3 * SMALLEST_LEAD


def _is_plain(found: Matchup) -> bool:
    """An early look asks for twice the usual interval."""
    return _is_behind(found) or 2 * found.wins.low - found.wins.value > found.fair + SMALLEST_LEAD


def stronger_bots(experiment: Experiment, playtest: Playtest, names: list[str]) -> Iterator[Matchup]:
    """A bot that fails, perhaps because it was written for another mode, gets a note."""
    first = max(30, experiment.scaled(SCREENING_GAMES))
    together = playtest.cooperative or playtest.players == 1
    fresh = range(first + 1, first + max(100, experiment.scaled(CONFIRMING_GAMES)) + 1)
    for name in filter(own_bots(experiment).__contains__, names):
        try:
            found = experiment.matchup(
                name, "learner", range(1, first + 1), STAGE, together, _is_behind, FIRST_LOOK
            )
            if found.wins.value > found.fair + SMALLEST_LEAD:
                found = experiment.matchup(name, "learner", fresh, STAGE, together, _is_plain, 2 * FIRST_LOOK)
                if found.wins.low > found.fair + SMALLEST_LEAD:
                    yield found
        except RulesError as error:
            playtest.evidence.notes.append(
                f"Your bot {name} was not measured, since it failed: {error.cause.splitlines()[0]}"
            )
