"""`replay` and `play`."""

import secrets
from collections.abc import Callable
from pathlib import Path

from designkit.analysis.playtesting import MOST_GAMES, Plan, prepare
from designkit.commands import Progress, Result
from designkit.commands.request import Request, Several, parse_changes
from designkit.errors import UsageError
from designkit.reports import game_logs
from designkit.simulation.batches import tell_game
from designkit.simulation.logs.game_log import GameLog, Named, TableView
from designkit.simulation.pool import open_pool
from designkit.simulation.rules.errors import RulesError
from designkit.simulation.seat import take_seat


def replay(
    game: str | Path,
    number: int,
    *,
    mode: str | None = None,
    players: int | None = None,
    bots: str = "learner",
    train: int | None = None,
    seed: int = 0,
    train_seed: int | None = None,
    set: Several = None,
    count: Several = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Result:
    """Tell one game of the playtest with the same flags. If the rules fail, `error` says how."""
    if not 1 <= number <= MOST_GAMES:
        raise UsageError(f"There is no game {number}.", remedy="Games are numbered from 1.")
    plan = Plan(mode, players, 1, bots, train, seed, train_seed)
    project = Request(game, plan, parse_changes(count, set)).project()
    with open_pool(jobs) as pool:
        experiment = prepare(project, plan, pool, progress)
        try:
            return _told(pool.run(tell_game, experiment.setup, experiment.lineup(), seed, number), number)
        except RulesError as error:
            if error.story is None:
                raise
            notes = ["The rules failed in training, in this game."] if error.purpose == "training" else []
            return _told(error.story, error.game) | {"error": str(error), "notes": notes}


def _told(story: GameLog, number: int) -> Result:
    return {"game": number, **_ending(story), "story": game_logs.story_lines(story)}


def _ending(story: GameLog) -> Result:
    return {
        "turns": story.turns[-1].number if story.turns else 0,
        "ending": story.reason or None,
        "winners": list(story.winners),
        "scores": list(story.scores),
    }


def play(
    game: str | Path,
    *,
    seat: int = 1,
    mode: str | None = None,
    players: int | None = None,
    bots: str = "learner",
    train: int | None = None,
    seed: int | None = None,
    set: Several = None,
    count: Several = None,
    jobs: int | None = None,
    show: Callable[[str], None] = print,
    ask: Callable[[str], str] = input,
    progress: Progress | None = None,
) -> Result:
    """Take a seat against bots. Without a seed, every game is a new one."""
    plan = Plan(mode, players, 1, bots, train)
    project = Request(game, plan, parse_changes(count, set)).project()
    with open_pool(jobs) as pool:
        experiment = prepare(project, plan, pool, progress)
        if not 1 <= seat <= experiment.setup.players:
            raise UsageError(f"There is no seat {seat}.", "--seat", f"Take 1 to {experiment.setup.players}.")
        lineup = experiment.lineup()
    names = [kind.name for kind in experiment.setup.kinds]

    def decide(
        table: TableView, question: str, options: list[tuple[Named, ...]], about: tuple[Named, ...]
    ) -> int:
        show("\n".join(game_logs.question_lines(table, question, options, about, seat, names)))
        while (answer := ask(f"Your choice (1-{len(options)}): ").strip()) not in map(
            str, range(1, len(options) + 1)
        ):
            show(f"Type a number from 1 to {len(options)}, or press Ctrl-C to leave.")
        show("")
        return int(answer) - 1

    seed = secrets.randbelow(10**6) if seed is None else seed
    show(f"{project.title}: you have seat {seat}. To deal this game again, add --seed {seed}")
    story = take_seat(
        experiment.setup,
        lineup,
        seed,
        seat,
        decide,
        lambda step: show("\n".join(game_logs.step_lines(step, names))),
    )
    show("\n".join(game_logs.ending_lines(story)))
    return {"seed": seed, **_ending(story)}
