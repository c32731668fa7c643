from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import UsageError
from designkit.options import Flag, GameName, Given, Players, PlayOptions, Progress, Seed
from designkit.results import ReplayFailure, ReplayResult


@command("replay my-game 17 --bots random")
def replay(
    game: GameName,
    number: Annotated[int, Flag("The game's number, from 1.", "K")],
    *,
    players: Players = None,
    seed: Seed = 0,
    train_seed: Annotated[int | None, Flag("For one of compare's learners.", "N")] = None,
    given: Given = None,
    games: Annotated[
        int | None, Flag("Ignored, so that a playtest's flags can be pasted.", hidden=True)
    ] = None,
    progress: Progress | None = None,
    **options: Unpack[PlayOptions],
) -> Output[ReplayResult]:
    """Tell game K of the playtest with the same flags, move by move. Runs rules.py."""
    from designkit.analysis.experiment import MOST_GAMES, prepare
    from designkit.commands.shared.request import Request
    from designkit.simulation.batches import record_game
    from designkit.simulation.logs.transcript import Transcript
    from designkit.simulation.pool import open_pool
    from designkit.simulation.rules.errors import RulesError

    if not 1 <= number <= MOST_GAMES:
        raise UsageError(f"There is no game {number}.", remedy="Games are numbered from 1.")
    request = Request.of(game, options, players=players, seed=seed, train_seed=train_seed, given=given)
    project = request.project()
    failure = None
    with open_pool(options["jobs"]) as pool:
        experiment = prepare(
            project, request.plan, pool, progress, request.unchanged() if train_seed is not None else None
        )
        try:
            log = pool.run(record_game, experiment.setup, experiment.lineup(), seed, number)
        except RulesError as error:
            if error.log is None:
                raise
            log, number, failure = error.log, error.game, error
    lines, error_keys = (
        Transcript(experiment.setup.designs, experiment.setup.players).story(log),
        ReplayFailure(),
    )
    if failure:
        notes = ["The rules failed in training, in this game."] if failure.purpose == "training" else []
        error_keys = {"error": str(failure), "notes": notes}
    result: ReplayResult = {"game": number, **log.ending, "story": lines, **error_keys}
    if failure:
        return Output(result, lambda: "\n".join(lines), exit_code=1, last_message=f"Error: {failure}")
    return Output(result, lambda: "\n".join(lines))
