from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.options import (
    CardOptions,
    Cutter,
    Flag,
    GameName,
    Only,
    Paper,
    PdfPath,
    Progress,
    print_options,
)
from designkit.results import BoxResult


@command("box berry-bears", "box michu --sleeved --paper letter")
def box(
    game: GameName,
    *,
    sleeved: Annotated[bool | None, Flag("The cards are in sleeves.")] = None,
    thickness: Annotated[float | None, Flag("The whole deck's, as you measured it.", "MM")] = None,
    only: Only = (),
    paper: Paper = None,
    cutter: Cutter = None,
    ink_saver: Annotated[bool | None, Flag("A light version of the box.")] = None,
    output: PdfPath = None,
    progress: Progress | None = None,
    **options: Unpack[CardOptions],
) -> Output[BoxResult]:
    """Make a tuck box that fits the deck, to print, cut and fold.

    A flag that is left out takes its value from [box] or [print] in game.toml.
    """
    from designkit.commands.shared.lists import load_game, piece_counts, reading_messages
    from designkit.commands.shared.sheets import write_sheets
    from designkit.printing.box.sheets import box_options, make_box
    from designkit.printing.settings import read_print_settings
    from designkit.project import language_suffix, output_path
    from designkit.reports.printing import box_summary

    project = load_game(game, options)
    flags = {"paper": paper, "cutter": cutter, "ink_saver": ink_saver, "layout": "fronts"}
    settings = read_print_settings(project, **flags, **print_options(options))
    asked = box_options(project, sleeved, thickness, only)
    path = output_path(project, output, f"box{language_suffix(project, settings.lang)}.pdf")
    copies, stack, made, printout = make_box(project, settings, asked, progress)
    result: BoxResult = {
        **piece_counts(copy.kind for copy in copies),
        "width": round(made.width, 2),
        "height": round(made.height, 2),
        "depth": round(made.depth, 2),
        "thickness": round(stack.thickness, 2),
        "sheets": printout.sheets,
        **reading_messages(project),
    }
    result["files"] += write_sheets(project, path, printout)
    result["notes"] += printout.notes
    result["warnings"] += printout.warnings
    return Output(result, lambda: box_summary(result, measured=asked.thickness is not None))
