"""When games are decided, going by the learner's own estimate of each seat's chance."""

from typing import Any

from designkit.analysis.evidence import Suspense
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.records import GameRecord, GameRecords
from designkit.analysis.stats import FEWEST_GAMES, rate
from designkit.analysis.summary import Playtest
from designkit.engine import Player, match_of
from designkit.engine.sight import notice
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup

GAMES = 256
STEPS = 10


def suspense(experiment: Experiment, playtest: Playtest, lineup: Lineup) -> Suspense | None:
    """From the first games of the playtest, less those that nobody won or that all tied."""
    records = playtest.tally[GameRecords].games
    together = playtest.cooperative
    games = [
        (n, records[n]) for n in sorted(records) if together or 0 < len(records[n].winners) < playtest.players
    ]
    games = games[:GAMES]
    if len(games) < FEWEST_GAMES or not playtest.decisions.made:
        return None
    seed = experiment.plan.seed
    tasks = [(experiment.setup, lineup, seed, half, together) for half in (games[::2], games[1::2])]
    right = {n: calls for part in experiment.pool.map(_call_games, tasks) for n, calls in part.items()}
    wins = [rate(sum(calls[step] for calls in right.values()), len(right)) for step in range(STEPS)]
    return Suspense(wins, sorted(right, key=lambda number: (-sum(right[number]), number))[:3])


def _call_games(
    setup: GameSetup, lineup: Lineup, seed: int, games: list[tuple[int, GameRecord]], together: bool
) -> dict[int, list[bool]]:
    """For each game and step, whether the favourite won. A seat's chance is from its next decision."""
    right = {}
    with enter(setup) as runner:
        assert lineup.policy is not None
        learner = runner.learner(lineup.policy)

        def follow(game: tuple[int, GameRecord]) -> None:
            number, record = game
            chances: list[dict[int, float]] = [{} for _ in range(STEPS)]

            def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
                notice(player, options, about)
                made = len(match_of(player).answers)
                waiting = [
                    s for s in chances[: made * STEPS // len(record.answers) + 1] if player.seat not in s
                ]
                if waiting and len(options) > 1:
                    chance = learner.assess(player, question, options, about).win
                    for step in waiting:
                        step[player.seat] = chance
                return record.answers[made]

            runner.play(seed, "playtest", number, [choose] * setup.players)
            latest: dict[int, float] = {}
            right[number] = [_is_right(latest := latest | step, record, together) for step in chances]

        runner.each(follow, games, lineup)
    return right


def _is_right(chances: dict[int, float], record: GameRecord, together: bool) -> bool:
    if not chances:
        return False
    if together:
        return (sum(chances.values()) > len(chances) / 2) == bool(record.winners)
    return max(chances, key=chances.__getitem__) in record.winners
