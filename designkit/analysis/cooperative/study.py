"""The check that follows a solo or co-operative playtest."""

from collections.abc import Sequence
from dataclasses import replace

from designkit.analysis.cooperative import losses
from designkit.analysis.cooperative.endgames import Endgame, endgames
from designkit.analysis.cooperative.figures import Cooperation
from designkit.analysis.cooperative.levels import level, mode_steps, play_levels
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.records import GameRecord, GameRecords
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.summary import Playtest
from designkit.simulation.batches import even_parts
from designkit.simulation.setup import Lineup

OTHERS_GAMES = 200  # of each other bot, that help to find the margins
BATCH = 250
USUAL_SHARE = 1 / 3


def study_cooperation(experiment: Experiment, playtest: Playtest, with_levels: bool) -> Cooperation:
    """Without `with_levels`, no other bot or mode is played."""
    own = {(playtest.mode.name, " and ".join(playtest.bots)): playtest.tally}
    tallies, records = play_levels(experiment, playtest) if with_levels else own, playtest.tally[GameRecords]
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
    stakes = losses.at_stake(script.text for script in playtest.setup.rules.values())
    measure, way = losses.measure_of(games, margins, stakes)
    swings = {at: each for at, each in losses.swings(games, measure).items() if at not in playtest.unjudged}
    helpful = {at for at, each in swings.items() if each.clear and way * each.effect.size > 0}
    defeats = list(losses.defeats(dict(zip(numbers, games, strict=True)), helpful))
    steps = [] if is_for_score else list(mode_steps(levels))
    apart = {} if measure else losses.deciders(swings, experiment.watched)
    events = [at for at in swings if at not in playtest.impacts]  # the curve judges the others
    deciders = {
        at: gap
        for at, gap in apart.items()
        if at in events and (at in experiment.watched or not _is_usual(playtest, at, events))
    }
    return Cooperation(
        levels, steps, len(games), is_for_score, defeats, margins, swings, measure, way, deciders
    )


def _is_usual(playtest: Playtest, design: int, events: Sequence[int]) -> bool:
    """A card that is much of its deck, as a calm day may be, is what the others stand out from."""
    own, cards = playtest.cards[design], (playtest.cards[at] for at in events)
    deck = sum(each.copies for each in cards if each.design.list_id == own.design.list_id)
    return own.copies > max(1, USUAL_SHARE * deck)


def fresh_games(experiment: Experiment, lineup: Lineup, count: int, stage: str) -> list[Endgame]:
    """Only a seed's first games are recorded, so these have a seed of their own."""
    seed = experiment.plan.seed + experiment.unused_games(count).start
    fresh = replace(experiment, plan=replace(experiment.plan, seed=seed))
    records = fresh.play(lineup, range(1, count + 1), stage)[GameRecords]
    return _played_again(fresh, [*records.games.values()])


def _played_again(experiment: Experiment, records: Sequence[GameRecord]) -> list[Endgame]:
    tasks = [
        (experiment.setup, records[part.start : part.stop]) for part in even_parts(range(len(records)), BATCH)
    ]
    return [game for part in experiment.pool.map(endgames, tasks) for game in part]
