"""The bot that looks one move ahead, against the learner. If it wins, the fault is the learner's."""

from math import log

from designkit.analysis.evidence import Matchup
from designkit.analysis.experiment import Experiment
from designkit.analysis.summary import Playtest

BOT = "lookahead"
STAGE = "Trying a bot that looks ahead"
FIRST_GAMES, FEWEST_GAMES, MOST_GAMES = 16, 8, 256
MOST_OPTIONS, QUICK_OPTIONS = 60_000, 25_000  # that it tries in all, which is its work
LEAD = 0.15  # in wins, that the test is most alive to
RISK, MISS = 0.01, 0.1  # of calling a learner beaten that is as good, and of overlooking that lead


def look_ahead(experiment: Experiment, playtest: Playtest) -> Matchup | None:
    """Its games, if it beats the learner."""
    decisions, together = playtest.decisions, playtest.cooperative or playtest.players == 1
    if decisions.made == decisions.forced:
        return None
    options = (decisions.options - decisions.forced) / playtest.games / (1 if together else playtest.players)
    most = QUICK_OPTIONS / experiment.policy().traits.weight if experiment.plan.is_quick else MOST_OPTIONS
    affordable = int(most / options)
    if (count := min(MOST_GAMES, playtest.games, affordable)) < FEWEST_GAMES:
        playtest.evidence.notes.append("The games are too long to try a bot that looks ahead.")
        return None

    def is_decided(so_far: Matchup) -> bool:
        return wins_more(so_far, together) is not None

    found = experiment.matchup(BOT, "learner", range(1, count + 1), STAGE, together, is_decided, FIRST_GAMES)
    return found if wins_more(found, together) else None


def wins_more(found: Matchup, together: bool = False) -> bool | None:
    """Wald's sequential test, whose risk holds however often it is asked. None while it cannot tell.

    Where each bot had a table to itself, the fair share has as much luck in it, and the games count half.
    """
    fair, wins = min(max(found.fair, 0.02), 0.98), found.wins.value
    better = min(fair + LEAD, (1 + fair) / 2)
    each = wins * log(better / fair) + (1 - wins) * log((1 - better) / (1 - fair))
    odds = each * found.played / (2 if together else 1)
    return True if odds > -log(RISK) and wins > found.fair else False if odds < log(MISS) else None
