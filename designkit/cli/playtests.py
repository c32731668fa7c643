"""`playtest`, `replay`, `play`, `compare` and `tune`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from designkit.cli.console import finish, progress_bar, say
from designkit.cli.lists import Game, Json
from designkit.errors import DesignError

app = typer.Typer()

INTERRUPTED = 130

Mode = Annotated[str | None, typer.Option(metavar="NAME", help="A mode of game.toml; by default its first.")]
Players = Annotated[int | None, typer.Option(metavar="N", help="By default 4, or the nearest allowed.")]
Games = Annotated[int, typer.Option(metavar="N", help="How many games to play.")]
Bots = Annotated[
    str,
    typer.Option(
        metavar="NAMES", help="learner, random, search, search:N or your own; learner,random mixes."
    ),
]
Train = Annotated[int | None, typer.Option(metavar="N", help="Games that the learner trains on.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed plays the same games.")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help='An option or a cell: target=12, "Otter.cost=3".'),
]
Count = Annotated[list[str] | None, typer.Option(metavar="CHANGE", help='A count: "Otter: 6", "Otter: +2".')]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Processes to play in; by default one a core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Where to write the report.")
]


@app.command()
def playtest(
    game: Game,
    mode: Mode = None,
    players: Annotated[
        str | None, typer.Option(metavar="N", help="By default 4; 2..6 gives a table.")
    ] = None,
    games: Games = 2000,
    bots: Bots = "learner",
    train: Train = None,
    seed: Seed = 0,
    settings: Set = None,
    count: Count = None,
    skill: Annotated[
        str | None, typer.Option(metavar="BOT", help="Also measure this bot against random players.")
    ] = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Play thousands of games, and say what is wrong. Runs rules.py.

    \b
    Example:
      designkit playtest my-game --players 2..4 --count "Otter: +2"
    """
    from designkit.commands import playtests
    from designkit.reports.playtests import playtest_summary

    with progress_bar() as progress:
        result = playtests.playtest(
            game, mode=mode, players=players, games=games, bots=bots, train=train, seed=seed, set=settings,
            count=count, skill=skill, jobs=jobs, cluster=cluster, output=output, progress=progress,
        )  # fmt: skip
    finish(result, as_json, playtest_summary(result))
    if result.get("interrupted"):
        say("Stopped early: these are the games that had finished.")
        raise typer.Exit(INTERRUPTED)


@app.command()
def replay(
    game: Game,
    number: Annotated[int, typer.Argument(metavar="K", help="The game's number, from 1.")],
    mode: Mode = None,
    players: Players = None,
    # Unused, and here so that a playtest's flags can be pasted.
    games: Annotated[int | None, typer.Option(hidden=True)] = None,
    bots: Bots = "learner",
    train: Train = None,
    seed: Seed = 0,
    train_seed: Annotated[
        int | None, typer.Option(metavar="N", help="For one of compare's learners.")
    ] = None,
    settings: Set = None,
    count: Count = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Tell game K of the playtest with the same flags, move by move. Runs rules.py.

    \b
    Example:
      designkit replay my-game 17 --bots random
    """
    from designkit.commands import watching

    with progress_bar() as progress:
        result = watching.replay(
            game, number, mode=mode, players=players, bots=bots, train=train, seed=seed,
            train_seed=train_seed, set=settings, count=count, jobs=jobs, progress=progress,
        )  # fmt: skip
    finish(result, as_json, "\n".join(result["story"]))
    if "error" in result:
        raise DesignError(result["error"])


@app.command()
def play(
    game: Game,
    seat: Annotated[int, typer.Option(metavar="N", help="Your seat.")] = 1,
    mode: Mode = None,
    players: Players = None,
    bots: Bots = "learner",
    train: Train = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Deal the same game again.")] = None,
    settings: Set = None,
    count: Count = None,
    jobs: Jobs = None,
) -> None:
    """Take a seat against bots, in the terminal. Runs rules.py.

    \b
    Example:
      designkit play my-game --players 2 --bots search
    """
    from designkit.commands import watching

    with ExitStack() as bar:

        def show(text: str) -> None:
            bar.close()  # training is over once the game speaks
            print(text)

        watching.play(
            game, seat=seat, mode=mode, players=players, bots=bots, train=train, seed=seed, set=settings,
            count=count, jobs=jobs, show=show, progress=bar.enter_context(progress_bar()),
        )  # fmt: skip


@app.command()
def compare(
    game: Game,
    others: Annotated[
        list[str] | None, typer.Argument(metavar="[OTHER]...", help="Other games, each a variant.")
    ] = None,
    mode: Mode = None,
    players: Players = None,
    games: Games = 2000,
    bots: Bots = "learner",
    train: Train = None,
    seed: Seed = 0,
    settings: Set = None,
    count: Count = None,
    learners: Annotated[int, typer.Option(metavar="N", help="Learners to train for each variant.")] = 3,
    jobs: Jobs = None,
    cluster: Cluster = None,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Show what each change would do, and which effects are clear. Runs rules.py.

    Each --count and --set is a variant of its own, and a range is one for each step.

    \b
    Example:
      designkit compare my-game --count "Otter: 0..8" --set target=12
    """
    from designkit.commands import tweaking
    from designkit.reports.playtests import compare_summary

    with progress_bar() as progress:
        result = tweaking.compare(
            game, *(others or ()), mode=mode, players=players, games=games, bots=bots, train=train, seed=seed,
            set=settings, count=count, learners=learners, jobs=jobs, cluster=cluster, output=output,
            progress=progress,
        )  # fmt: skip
    finish(result, as_json, compare_summary(result))


@app.command()
def tune(
    game: Game,
    goal: Annotated[
        list[str] | None, typer.Option(metavar="KEY=RANGE", help="Besides the [goals] of game.toml.")
    ] = None,
    mode: Mode = None,
    players: Players = None,
    games: Games = 2000,
    bots: Bots = "learner",
    train: Train = None,
    seed: Seed = 0,
    settings: Set = None,
    count: Count = None,
    trials: Annotated[int, typer.Option(metavar="N", help="How many candidates to try.")] = 60,
    write: Annotated[
        bool, typer.Option("--write", help="Put the change into the list and game.toml.")
    ] = False,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Find the smallest change within the ranges that meets the goals. Runs rules.py.

    \b
    Example:
      designkit tune my-game --goal turns=40..60 --count "Otter: 0..8" --set target=10..20
    """
    from designkit.commands import tweaking
    from designkit.reports.playtests import tune_summary

    with progress_bar() as progress:
        result = tweaking.tune(
            game, goal=goal, mode=mode, players=players, games=games, bots=bots, train=train, seed=seed,
            set=settings, count=count, trials=trials, write=write, jobs=jobs, cluster=cluster,
            progress=progress,
        )  # fmt: skip
    finish(result, as_json, tune_summary(result))
