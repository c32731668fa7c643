"""Which decisions matter: the wins that a seat loses by answering one question at random."""

from designkit.analysis.checks.branches import PLAIN, SEATS_TRIED, Gains, measure_gains
from designkit.analysis.checks.carried import carried_over
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.choices import Choices
from designkit.analysis.stats import Effect
from designkit.analysis.summary import Playtest
from designkit.simulation.strategies import GUESS, Strategy

STAGE = "Weighing each decision"
MOST_QUESTIONS = 8
BRANCHES = 640
MOST_GAMES = 160
SMALL_ERROR = 0.025


def question_worths(experiment: Experiment, playtest: Playtest) -> dict[str, Effect]:
    """The weightiest first."""
    questions = playtest.tally[Choices].questions()[:MOST_QUESTIONS]
    if not questions:
        return {}
    guesses = [Strategy(GUESS, "always", question) for question in questions]
    games = max(30, experiment.scaled(min(MOST_GAMES, BRANCHES // (SEATS_TRIED * len(guesses)))))
    lineup = experiment.lineup(("learner",))

    def weigh() -> dict[str, Effect]:
        gains = measure_gains(experiment, lineup, guesses, games, STAGE, _is_known).values()
        return {q: Effect(-g.effect.size, g.effect.error) for q, g in zip(questions, gains, strict=True)}

    worths = carried_over(experiment, playtest, lineup, (STAGE, sorted(questions)), dict[str, Effect], weigh)
    return dict(sorted(worths.items(), key=lambda each: -each[1].size))


def _is_known(guess: Strategy, gains: Gains) -> bool:
    effect = gains[guess].effect
    return abs(effect.score) > PLAIN or effect.error < SMALL_ERROR
