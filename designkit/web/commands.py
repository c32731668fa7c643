"""The commands that serve a page. They are here because pages use the other commands."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypedDict, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import UsageError
from designkit.options import Flag, GameName, Players, PlayOptions, ReadingOptions


class TableResult(TypedDict):
    links: list[str]  # one for each person
    host: str
    resumed: bool


@command("preview", "preview my-game", json=False)
def preview(
    game: Annotated[str | Path | None, Flag("A game's name or folder, or a card list.", "GAME")] = None,
    *,
    port: Annotated[int | None, Flag("Default: 8023, or a free one.", "N")] = None,
    open: Annotated[bool, Flag("Open the page in a browser.")] = True,
    **options: Unpack[ReadingOptions],
) -> Output[None]:
    """Open a page that redraws and playtests the game whenever you save.

    With no game it opens the start page, which lists your games and makes one from a spreadsheet.
    """
    from designkit.project import Reading
    from designkit.web.start.hosting import serve

    serve(game, Reading(**options), port, open)
    return Output(None)


@command("table my-game", "table my-game --people 3 --host 0.0.0.0")
def table(
    game: GameName,
    *,
    people: Annotated[int, Flag("How many people play; bots take the other seats.", "N")] = 1,
    players: Players = None,
    seed: Annotated[int | None, Flag("Deal the same game again.", "N")] = None,
    lang: Annotated[str | None, Flag("The cards' language, such as es.")] = None,
    pace: Annotated[float, Flag("How long a bot waits before its move.", "SECONDS")] = 0.8,
    replay: Annotated[
        str | int | None, Flag("Open a replay: of the playtest's game K, or of a file in playtests.", "K")
    ] = None,
    run: Annotated[str | None, Flag("Replay it as the report with this code played it.", "CODE")] = None,
    host: Annotated[str, Flag("0.0.0.0 lets in the phones on your network.", "ADDRESS")] = "127.0.0.1",
    port: Annotated[int | None, Flag("Default: 8024, or the next free one.", "N")] = None,
    public_url: Annotated[str | None, Flag("The address of a tunnel, for the links.", "URL")] = None,
    open: Annotated[bool, Flag("Open the host's page in a browser.")] = True,
    games: Annotated[
        int | None, Flag("Ignored, so that a playtest's flags can be pasted.", hidden=True)
    ] = None,
    on_ready: Callable[[TableResult], None] | None = None,
    **options: Unpack[PlayOptions],
) -> Output[TableResult]:
    """Play with people in their browsers, with bots in the other seats. Runs rules.py."""
    from designkit.commands.shared.request import Request
    from designkit.web.table.deal import TableSettings
    from designkit.web.table.hosting import Address, print_links, serve

    if people < 0:
        raise UsageError(f"{people} people cannot play.", "--people", "Give 1 or more, or 0 to watch bots.")
    if not 0 <= pace <= 60:
        raise UsageError(f"A bot cannot wait {pace:g} seconds.", "--pace", "Give 0 to 60.")
    if run and replay is None:
        raise UsageError(
            "A report's code is only for its replays.", "--run", "Add --replay and a game's number."
        )
    request = Request.of(game, options, players=players, seed=seed or 0)
    settings = TableSettings(request, people, seed, lang, pace, options["jobs"], run=run)
    address, name = Address(host, port, public_url), None if replay is None else str(replay)
    return Output(serve(settings, address, on_ready or print_links, open, name))
