from pathlib import Path
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.options import Flag, GameName, ReadingOptions
from designkit.results import Messages


@command("brief my-game", "brief my-game --rules my-rules.md")
def brief(
    game: GameName,
    *,
    rules: Annotated[
        str | Path | None, Flag("Your rules in prose (.md or .txt), if not the game's rules.md.", "FILE")
    ] = None,
    output: Annotated[str | Path | None, Flag("Where to write it.", "FILE", short="-o")] = None,
    **options: Unpack[ReadingOptions],
) -> Output[Messages]:
    """Write the one file that a friend or a coding assistant needs to write the game's rules.py."""
    from designkit.project import Reading, load, output_path, write_output
    from designkit.project.prose import own_prose
    from designkit.reports.brief import NEXT_STEP, NO_PROSE, brief_text

    project = load(game, Reading(**options))
    path = output_path(project, output, "brief.md")
    prose = own_prose(project) if rules is None else Path(rules)
    write_output(project, path, brief_text(project, str(game), prose).encode())
    warnings = [*project.warnings, *([] if prose else [NO_PROSE])]
    return Output({"files": [str(path)], "notes": [], "warnings": warnings}, lambda: NEXT_STEP)
