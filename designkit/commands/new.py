from pathlib import Path
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.options import Flag, ReadingOptions
from designkit.results import NewResult


@command(
    "new my-game --kit duel",
    "new my-game --kit duel --from my-list.xlsx",
    "new my-game --from my-list.xlsx --rules my-rules.md",
)
def new(
    name: Annotated[str, Flag("What the game is called.", "NAME")],
    *,
    from_: Annotated[str | Path | None, Flag("An example to copy, or your own card list.", "GAME")] = None,
    rules: Annotated[
        str | Path | None, Flag("Your rules in prose (.md or .txt), for a game of your own.", "FILE")
    ] = None,
    kit: Annotated[str | None, Flag("Ready-made rules; `designkit kits` lists them.", "KIT")] = None,
    python: Annotated[bool, Flag("Add the kit's rules as a rules.py to change.")] = False,
    **options: Unpack[ReadingOptions],
) -> Output[NewResult]:
    """Start a game that already prints and plays."""
    from designkit.kits.grammar import kit_rules
    from designkit.project import Reading, load
    from designkit.project.starter import start_game
    from designkit.reports.kits import fit_summary, fit_warnings
    from designkit.reports.lists import new_summary
    from designkit.simulation.rules.card_text import needed_options
    from designkit.simulation.rules.kit_fit import kit_fit

    reading = Reading(**options)
    result = start_game(name, from_, reading, kit, rules, needed_options, kit_rules if python else None)
    folder = Path("cards", result["game"])
    if not kit:
        return Output(result, lambda: new_summary(result, load(folder).has_rules))
    project = load(folder)
    fit = kit_fit(project)
    result["warnings"] += fit_warnings(project, fit)
    return Output(result, lambda: fit_summary(project, fit))
