from pathlib import Path
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.options import Flag, ReadingOptions
from designkit.results import NewResult


@command("new my-game", "new my-game --from my-list.xlsx")
def new(
    name: Annotated[str, Flag("What the game is called.", "NAME")],
    *,
    from_: Annotated[str | Path | None, Flag("An example to copy, or your own card list.", "GAME")] = None,
    **options: Unpack[ReadingOptions],
) -> Output[NewResult]:
    """Start a game that already prints and plays."""
    from designkit.project import Reading
    from designkit.project.starter import start_game
    from designkit.reports.lists import new_summary

    result = start_game(name, from_, Reading(**options))
    return Output(result, lambda: new_summary(result))
