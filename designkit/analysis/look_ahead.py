"""The bot that looks one move ahead, against the learner. If it wins, the fault is the learner's."""

from math import log

from designkit.analysis.evidence import Matchup
from designkit.analysis.experiment import Experiment
from designkit.analysis.summary import Playtest

BOT = "lookahead"
STAGE = "Trying a bot that looks ahead"
FIRST_GAMES, FEWEST_GAMES, MOST_GAMES = 16, 64, 256
LEAD = 0.15  # in wins, that the test is most alive to
RISK, MISS = 0.01, 0.1  # of calling a learner beaten that is as good, and of overlooking that lead


def look_ahead(experiment: Experiment, playtest: Playtest) -> Matchup | None:
    """Its games, if it beats the learner."""
    if playtest.decisions.made == playtest.decisions.forced:
        return None
    games = range(1, max(FEWEST_GAMES, min(MOST_GAMES, experiment.scaled(4 * MOST_GAMES))) + 1)
    together = playtest.cooperative or playtest.players == 1
    found = experiment.matchup(
        BOT,
        "learner",
        games,
        STAGE,
        together,
        lambda so_far: wins_more(so_far, together) is not None,
        FIRST_GAMES,
    )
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
