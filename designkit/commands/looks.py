from pathlib import Path
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import UsageError
from designkit.options import Flag, ReadingOptions
from designkit.results import LooksResult
from designkit.shell import command_line


@command("looks", "looks my-game", "looks my-game --copy fantasy")
def looks(
    game: Annotated[
        str | Path | None, Flag("Also show what each of its columns is on a card.", "GAME")
    ] = None,
    *,
    copy: Annotated[str | None, Flag("Copy this look into the game, as templates to change.", "NAME")] = None,
    **options: Unpack[ReadingOptions],
) -> Output[LooksResult]:
    """List the ready-made looks, or copy one out to change it."""
    from designkit.commands.shared.lists import load_game, reading_messages
    from designkit.faces.renderer import CardRenderer
    from designkit.project.changes.card_tables import copy_look
    from designkit.project.looks import LOOKS, find_look
    from designkit.reports.look_summaries import copy_summary, looks_summary

    result: LooksResult = {
        "looks": [{"name": look.name, "about": look.about} for look in LOOKS.values()],
        "look": None,
        "columns": [],
        "files": [],
        "notes": [],
        "warnings": [],
    }
    if game is None and copy is not None:
        raise UsageError(
            "Name the game to copy the look into.", remedy=command_line("looks", "GAME", "--copy", copy)
        )
    if game is None:
        return Output(result, lambda: looks_summary(result))
    project = load_game(game, options)
    result.update(reading_messages(project))  # type: ignore[typeddict-item]
    renderer = CardRenderer(project)
    result["look"] = project.look
    result["columns"] = [
        {"list": cards.id, "column": header, "role": role, "why": why}
        for cards in project.lists
        for header, role, why in renderer.roles(cards).of_columns(cards)
    ]
    if copy is None:
        return Output(result, lambda: looks_summary(result))
    look = find_look(copy)
    result["look"], result["files"] = look.name, list(map(str, copy_look(project, look)))
    return Output(result, lambda: copy_summary(result))
