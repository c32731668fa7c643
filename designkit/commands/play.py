from collections.abc import Callable
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import UsageError
from designkit.options import Flag, GameName, Players, PlayOptions, Progress
from designkit.results import PlayResult


@command("play my-game --players 2 --bots search", json=False)
def play(
    game: GameName,
    *,
    seat: Annotated[int, Flag("Your seat.", "N")] = 1,
    players: Players = None,
    seed: Annotated[int | None, Flag("Deal the same game again.", "N")] = None,
    show: Callable[[str], None] = print,
    ask: Callable[[str], str] = input,
    progress: Progress | None = None,
    **options: Unpack[PlayOptions],
) -> Output[PlayResult]:
    """Take a seat against bots, in the terminal. Runs rules.py."""
    import secrets

    from designkit.analysis.experiment import prepare
    from designkit.commands.shared.request import Request
    from designkit.simulation.pool import open_pool
    from designkit.simulation.seat import take_seat

    request = Request.of(game, options, players=players)
    project = request.project()
    with open_pool(options["jobs"]) as pool:
        experiment = prepare(project, request.plan, pool, progress)
        if not 1 <= seat <= experiment.setup.players:
            raise UsageError(f"There is no seat {seat}.", "--seat", f"Take 1 to {experiment.setup.players}.")
        lineup = experiment.lineup()

    def pick(count: int) -> int:
        while (answer := ask(f"Your choice (1-{count}): ").strip()) not in map(str, range(1, count + 1)):
            show(f"Type a number from 1 to {count}, or press Ctrl-C to leave.")
        show("")
        return int(answer) - 1

    seed = secrets.randbelow(10**6) if seed is None else seed
    show(f"{project.title}: you have seat {seat}. To deal this game again, add --seed {seed}")
    return Output({"seed": seed, **take_seat(experiment.setup, lineup, seed, seat, show, pick)})
