"""Cards with an outsized number that go to whoever wins them, as in a trick. Drawing one shows nothing."""

from collections.abc import Iterator, Sequence
from typing import Any

from designkit.analysis.evidence import Prize, Trial
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.records import GameRecord, GameRecords
from designkit.analysis.stats import FEWEST_GAMES, rate
from designkit.analysis.suggestions import card_dials
from designkit.analysis.summary import Playtest
from designkit.engine import Match
from designkit.errors import DesignError
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup

GAMES = 200
MOST_CARDS = 2
LEAST_ALIKE = 0.9  # of the games, that must take the same course with an ordinary number
LEAST_DECIDED = 0.45  # of the games that a player would lose without it

Result = tuple[list[int], list[int], list[Any]]  # each decision's number of options, the winners, the scores


def prizes(experiment: Experiment, playtest: Playtest) -> Iterator[Prize]:
    """The playtest's games are played again from their answers, with an ordinary number on the card."""
    named = {index for each in playtest.evidence.off_curve for index in each.designs}
    suspects = sorted({playtest.first_rows[row] for row in experiment.watched} - named - playtest.unjudged)
    suspects = [
        row for row in suspects if playtest.cards[row].cost is None and playtest.cards[row].by != "choice"
    ]
    records = playtest.tally[GameRecords]
    if not suspects or playtest.cooperative or len(records.games) < FEWEST_GAMES:
        return
    numbers = records.ordinary()[:GAMES]
    games = [records.games[number] for number in numbers]
    for index in suspects[:MOST_CARDS]:
        if not (dial := next((each for each in card_dials(playtest, [index], 1) if each.is_suspect), None)):
            continue
        try:
            setups = experiment.setup, experiment.variant([dial.change(dial.guess)]).setup
            before, after = experiment.pool.map(_results, [(setup, games) for setup in setups])
        except DesignError:  # the game cannot take it
            continue
        alike = [
            (number, old, new)
            for number, old, new in zip(numbers, before, after, strict=True)
            if old and new and old[0] == new[0]
        ]
        decided = [number for number, old, new in alike if _won_by_it(old, new)]
        share = rate(len(decided), len(games))
        if len(alike) >= LEAST_ALIKE * len(games) and share.low > LEAST_DECIDED * (1 - 1 / playtest.players):
            trial = Trial(dial.change(dial.guess), dial.words(dial.guess), len(games), None)
            yield Prize(index, share, trial, decided[:3])


def _won_by_it(old: Result, new: Result) -> bool:
    """A penalty, which leaves the winner's score as it was, is taken to be meant."""
    (_, winners, scores), (_, others, changed) = old, new
    return set(winners).isdisjoint(others) and any(scores[at] != changed[at] for at in winners)


def _results(setup: GameSetup, records: Sequence[GameRecord]) -> list[Result | None]:
    """None for a game whose answers no longer fit."""

    def result(record: GameRecord) -> Result | None:
        try:
            match = Match(runner.spec, record.seed, [record.choose] * setup.players).play()
        except Exception:
            return None
        winners = [player.seat - 1 for player in match.winners]
        return (match.option_counts, winners, match.scores) if match.scores else None

    with enter(setup) as runner:
        return [*map(result, records)]
