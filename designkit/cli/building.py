"""`build`."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

from designkit.cli.console import finish, progress_bar
from designkit.cli.lists import Json
from designkit.cli.printing import Paper
from designkit.cli.reading import with_reading

app = typer.Typer()


@app.command()
@with_reading
def build(
    game: Annotated[
        list[str] | None,
        Argument(metavar="[GAME]...", help="Names, folders or card lists. Default: every game."),
    ] = None,
    *,
    paper: Paper = None,
    lang: Annotated[str | None, Option(help="Only this language. Default: all of the game's.")] = None,
    players: Annotated[
        int | None, Option(help="Players in the playtest. Default: 4, or the nearest.")
    ] = None,
    games: Annotated[int | None, Option(min=1, help="Games in each playtest. Default: 2000.")] = None,
    bots: Annotated[str | None, Option(help="Who plays: learner (the default), random or search.")] = None,
    seed: Annotated[int | None, Option(help="Another seed plays other games. Default: 0.")] = None,
    jobs: Annotated[int | None, Option(min=1, help="Processes to play in. Default: one a core.")] = None,
    as_json: Json = False,
    reading: dict[str, Any],
) -> None:
    """Make cards, rulebook, print-and-play file and playtest report. This runs the game's rules.py.

    Example: designkit build michu --paper letter
    """
    from designkit.commands import building
    from designkit.reports.rulebooks import build_summary

    try:
        with progress_bar() as progress:
            result = building.build(
                *game or (),
                paper=paper,
                lang=lang,
                players=players,
                games=games,
                bots=bots,
                seed=seed,
                jobs=jobs,
                progress=progress,
                **reading,
            )
    except building.Unbuilt as error:
        finish(error.result, False, "" if as_json else build_summary(error.result))
        raise
    finish(result, as_json, build_summary(result))
