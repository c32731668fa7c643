"""`preview`."""

from typing import Annotated, Any

import typer

from designkit.cli.lists import Game
from designkit.cli.reading import with_reading

app = typer.Typer()


@app.command()
@with_reading
def preview(
    game: Game,
    *,
    port: Annotated[int | None, typer.Option(metavar="N", help="Default: 8023, or a free one.")] = None,
    open: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    reading: dict[str, Any],
) -> None:
    """Open a page that redraws and playtests the game whenever you save.

    \b
    Example:
      designkit preview my-game
    """
    from designkit.web.preview import server

    server.preview(game, port=port, open=open, **reading)
