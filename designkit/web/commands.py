"""The commands that serve a page. They are here because pages use the other commands."""

from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.options import Flag, GameName, ReadingOptions


@command("preview my-game", json=False)
def preview(
    game: GameName,
    *,
    port: Annotated[int | None, Flag("Default: 8023, or a free one.", "N")] = None,
    open: Annotated[bool, Flag("Open the page in a browser.")] = True,
    **options: Unpack[ReadingOptions],
) -> Output[None]:
    """Open a page that redraws and playtests the game whenever you save."""
    from designkit.project import Reading
    from designkit.web.preview.server import serve

    serve(game, Reading(**options), port, open)
    return Output(None)
