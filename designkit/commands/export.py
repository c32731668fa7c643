from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.options import CardOptions, Flag, GameName, Numbers, Only, Progress, print_options
from designkit.printing.exports import TARGETS
from designkit.results import ExportResult

if TYPE_CHECKING:
    from designkit.graphics.display_list import Page

EXPORTS = tuple(TARGETS)
_TARGETS_HELP = ", ".join(f"{name} ({target.description})" for name, target in TARGETS.items()) + "."


@command("export michu --to vtt")
def export(
    game: GameName,
    *,
    to: Annotated[str, Flag(_TARGETS_HELP)] = "png",
    order: Annotated[bool, Flag("For a shop: a whole order, ready to upload.")] = False,
    profile: Annotated[str | Path | None, Flag("For dtc: your own CMYK profile.", "FILE")] = None,
    base_url: Annotated[str | None, Flag("For tts: where the images will be hosted.", "URL")] = None,
    piles: Annotated[
        str | None, Flag("For a virtual table: a pile for each value of this column, or each list.", "COLUMN")
    ] = None,
    deal: Annotated[int | None, Flag("For vtt and pcio: the cards that Deal gives each seat.", "N")] = None,
    numbers: Numbers = None,
    ink_saver: Annotated[bool, Flag("A light version of the cards.")] = False,
    only: Only = (),
    output: Annotated[str | Path | None, Flag("The folder to write in.", "FOLDER", short="-o")] = None,
    progress: Progress | None = None,
    **options: Unpack[CardOptions],
) -> Output[ExportResult]:
    """Make images, or files for a print shop or a virtual table.

    `--to tgc --order` includes the rulebook, and so runs the game's rules.py.
    """
    from designkit.commands.shared.lists import load_game, piece_counts, reading_messages, selected
    from designkit.printing.deck import draw_copies, faults, must_have_cards, renderer_for
    from designkit.printing.exports.job import ExportJob, ExportOptions, check_target, run_export
    from designkit.printing.settings import read_print_settings
    from designkit.printing.sheets.document import revision_of
    from designkit.project import language_suffix, output_folder
    from designkit.project.files import typed_path
    from designkit.reports.printing import export_summary

    to, asked = to.lower(), ExportOptions(bool(order), profile, base_url, piles, deal)
    check_target(to, asked)
    project = load_game(game, options)
    settings = read_print_settings(project, numbers=numbers, ink_saver=ink_saver, **print_options(options))
    wanted = selected(project, only)
    margin = TARGETS[to].safe_margin
    renderer = renderer_for(project, settings, margin)
    deck = draw_copies(renderer, project.designs, settings.numbers, progress)
    chosen = [copy for copy in deck if copy.design in wanted]
    must_have_cards(project, chosen)
    # Loose images are replaced one by one. In any other export, a part would replace the whole.
    is_apart = len(chosen) < len(deck) and (order or TARGETS[to].family != "images")
    name = f"{to}-part-{revision_of(chosen)}" if is_apart else to
    folder = typed_path(output or output_folder(project) / (name + language_suffix(project, settings.lang)))

    def booklet(size: tuple[float, float]) -> "list[Page]":
        from designkit.commands.shared.request import Request
        from designkit.rulebooks import Edition, booklet_pages

        edition = Edition(project, settings.lang)
        with Request.of(game, options).offering_replay():
            pages = booklet_pages(edition, size)
        job.warnings.extend(edition.warnings)
        return pages

    job = ExportJob(project, settings, asked, renderer, deck, chosen, folder, booklet, progress)
    files = run_export(to, job)
    counts = piece_counts(copy.kind for copy in chosen if copy.design.list_id not in job.left_out)
    result: ExportResult = {**counts, "folder": str(folder), **reading_messages(project)}
    result["files"] += map(str, files)
    result["notes"] += [*renderer.notes, *job.notes]
    spoilt = faults(chosen, for_shop=bool(margin))
    result["warnings"] += dict.fromkeys([*renderer.warnings, *spoilt, *job.warnings])
    # The summary names the folder; a line for each image would hide the warnings.
    return Output(result, lambda: export_summary(result), list_files=False)
