"""The check that follows a solo or co-operative playtest."""

from collections.abc import Sequence

from designkit.analysis.cooperative import losses
from designkit.analysis.cooperative.endgames import Endgame, endgames
from designkit.analysis.cooperative.figures import Cooperation
from designkit.analysis.cooperative.levels import level, mode_steps, play_levels
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.records import GameRecord, GameRecords
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.summary import Playtest
from designkit.simulation.batches import even_parts

OTHERS_GAMES = 200  # of each other bot, that help to find the margins
BATCH = 250


def study_cooperation(experiment: Experiment, playtest: Playtest) -> Cooperation:
    tallies, records = play_levels(experiment, playtest), playtest.tally[GameRecords]
    levels = [level(*key, tally) for key, tally in tallies.items()]
    numbers = records.ordinary()
    others = [
        record
        for (mode, _), tally in tallies.items()
        if mode == playtest.mode.name and tally is not playtest.tally
        for record in [*tally[GameRecords].games.values()][:OTHERS_GAMES]
    ]
    every = _played_again(experiment, [*(records.games[number] for number in numbers), *others])
    games = every[: len(numbers)]
    is_for_score = all(tally[Wins].for_score() for tally in tallies.values())
    margins = list(losses.margins(games, every[len(numbers) :]))
    measure, way = losses.measure_of(games, margins)
    swings = {at: each for at, each in losses.swings(games, measure).items() if at not in playtest.unjudged}
    defeats = list(losses.defeats(dict(zip(numbers, games, strict=True))))
    steps = [] if is_for_score else list(mode_steps(levels))
    return Cooperation(levels, steps, len(games), is_for_score, defeats, margins, swings, measure, way)


def _played_again(experiment: Experiment, records: Sequence[GameRecord]) -> list[Endgame]:
    tasks = [
        (experiment.setup, records[part.start : part.stop]) for part in even_parts(range(len(records)), BATCH)
    ]
    return [game for part in experiment.pool.map(endgames, tasks) for game in part]
