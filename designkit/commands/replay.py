from dataclasses import replace
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import UsageError
from designkit.options import Flag, GameName, Given, Players, PlayOptions, Progress, Seed
from designkit.results import ReplayFailure, ReplayResult


@command("replay my-game 17 --bots random", "replay my-game 17 --card Otter")
def replay(
    game: GameName,
    number: Annotated[int, Flag("The game's number, from 1.", "K")],
    *,
    card: Annotated[str | None, Flag("Tell only the moments at which this card acted.", "NAME")] = None,
    turn: Annotated[int | None, Flag("Tell only the round that begins with this turn.", "N")] = None,
    players: Players = None,
    seed: Seed = 0,
    train_seed: Annotated[int | None, Flag("For one of compare's learners.", "N")] = None,
    given: Given = None,
    run: Annotated[str | None, Flag("As the report that gives this code played it.", "CODE")] = None,
    games: Annotated[
        int | None, Flag("Ignored, so that a playtest's flags can be pasted.", hidden=True)
    ] = None,
    progress: Progress | None = None,
    **options: Unpack[PlayOptions],
) -> Output[ReplayResult]:
    """Tell game K of the playtest with the same flags, move by move. Runs rules.py."""
    from designkit.analysis.experiment import MOST_GAMES
    from designkit.auditing.audit import card_named
    from designkit.auditing.moments import card_moments
    from designkit.commands.shared.request import Request
    from designkit.reports.audits import moments_story
    from designkit.simulation.batches import record_game
    from designkit.simulation.logs.transcript import Transcript
    from designkit.simulation.pool import open_pool
    from designkit.simulation.rules.errors import RulesError

    if not 1 <= number <= MOST_GAMES:
        raise UsageError(f"There is no game {number}.", remedy="Games are numbered from 1.")
    request = Request.of(game, options, players=players, seed=seed, train_seed=train_seed, given=given)
    failure, moments = None, None
    with open_pool(options["jobs"]) as pool:
        experiment = request.experiment(pool, progress, run)
        project = experiment.project
        name = None if card is None else card_named(project, card)
        try:
            log = pool.run(record_game, experiment.setup, experiment.lineup(), seed, number)
            if name:
                game_of = experiment.lineup(), seed, number
                moments = card_moments(project, experiment.mode, experiment.setup, pool, game_of, name)
        except RulesError as error:
            if error.log is None:
                raise
            log, number, failure = error.log, error.game, error
    transcript, error_keys = Transcript(experiment.setup.designs, experiment.setup.players), ReplayFailure()
    if name and moments is not None:
        lines = [*moments_story(name, moments), *transcript.ending(log.ending)]
    elif turn is not None and not failure:
        if not (
            turns := [each for each in log.turns if turn <= each.number < turn + experiment.setup.players]
        ):
            raise UsageError(
                f"Game {number} has no turn {turn}.", "--turn", f"It has {len(log.turns):,} turns."
            )
        story = transcript.story(replace(log, set_up=[], table=turns[0].table, turns=turns))
        lines = [f"Before turn {turns[0].number} (each pile from bottom to top)", *story[1:]]
        if turns[-1] is not log.turns[-1]:
            at = len(lines) - len(transcript.ending(log.ending))
            lines[at:at] = ["", f"The game goes on until turn {log.turns[-1].number:,}."]
    else:
        lines = transcript.story(log)
    if failure:
        notes = ["The rules failed in training, in this game."] if failure.purpose == "training" else []
        error_keys = {"error": str(failure), "notes": notes}
    result: ReplayResult = {"game": number, **log.ending, "story": lines, **error_keys}
    if failure:
        return Output(result, lambda: "\n".join(lines), exit_code=1, last_message=f"Error: {failure}")
    return Output(result, lambda: "\n".join(lines))
