from pathlib import Path
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import UsageError, suggest
from designkit.options import CardOptions, Flag, GameName, Numbers, Only, Progress, print_options
from designkit.results import ExportResult

EXPORTS = ("png", "tts", "tgc", "mpc")


@command("export michu --to tts")
def export(
    game: GameName,
    *,
    to: Annotated[
        str, Flag("png, tts (Tabletop Simulator), tgc (The Game Crafter) or mpc (MakePlayingCards).")
    ] = "png",
    numbers: Numbers = None,
    ink_saver: Annotated[bool, Flag("A light version of the cards.")] = False,
    only: Only = (),
    output: Annotated[str | Path | None, Flag("The folder to write in.", "FOLDER", short="-o")] = None,
    progress: Progress | None = None,
    **options: Unpack[CardOptions],
) -> Output[ExportResult]:
    """Make images, or files for a print shop or a virtual table."""
    from designkit.commands.shared.lists import load_game, reading_messages, selected
    from designkit.printing.deck import draw_copies, faults, must_have_cards
    from designkit.printing.exports.images import SHOPS, export_images, spare
    from designkit.printing.exports.tabletop_simulator import export_tabletop
    from designkit.printing.settings import read_print_settings
    from designkit.printing.sheets.document import open_studio
    from designkit.project import language_suffix, output_folder
    from designkit.reports.printing import export_summary

    if (to := to.lower()) not in EXPORTS:
        raise UsageError(f"There is no export called '{to}'.", "--to", suggest(to, EXPORTS))
    project = load_game(game, options)
    setup = read_print_settings(project, numbers=numbers, ink_saver=ink_saver, **print_options(options))
    wanted = selected(project, only)
    renderer = open_studio(project, setup)
    deck = draw_copies(renderer, project.designs, setup.numbers, progress)
    chosen = [copy for copy in deck if copy.design in wanted]
    must_have_cards(project, chosen)
    folder = Path(output) if output else output_folder(project) / (to + language_suffix(project, setup.lang))
    sources = {path.resolve() for path in (*project.files, *renderer.files, project.rules_path) if path}
    if to == "tts":
        spare(sources, [folder / f"{project.name}.png"])
        made = export_tabletop(
            chosen, folder, project.name, project.title, renderer.theme.accent.hex, progress
        )
    else:
        made = export_images(deck, chosen, folder, SHOPS.get(to), sources, progress)
    result: ExportResult = {"cards": len(chosen), "folder": str(folder), **reading_messages(project)}
    result["files"] += map(str, made.files)
    result["warnings"] += [*renderer.warnings, *faults(chosen), *made.warnings]
    # The summary names the folder; a line for each image would hide the warnings.
    return Output(result, lambda: export_summary(result), list_files=False)
