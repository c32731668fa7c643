from dataclasses import replace
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import DesignError, place
from designkit.options import Flag, GameName, Only, PdfPath, PrintOptions, Progress, print_options
from designkit.results import PrintResult


@command("print michu --layout duplex --paper letter")
def print(
    game: GameName,
    *,
    only: Only = (),
    changed: Annotated[bool, Flag("Only what differs from the last print.")] = False,
    since: Annotated[str | None, Flag("Only what differs from this version.", "NAME")] = None,
    calibrate: Annotated[bool, Flag("Make a page that measures --offset.")] = False,
    proof: Annotated[bool, Flag("Only for a look: it does not count as the last print.")] = False,
    output: PdfPath = None,
    progress: Progress | None = None,
    **options: Unpack[PrintOptions],
) -> Output[PrintResult]:
    """Make sheets of cards and other components to print and cut.

    A flag that is left out takes its value from [print] in game.toml.
    """
    from designkit.commands.shared.lists import load_game, piece_counts, selected
    from designkit.commands.shared.sheets import write_sheets
    from designkit.printing import print_record as records
    from designkit.printing.calibration import calibration_pdf
    from designkit.printing.deck import draw_copies, must_have_cards, renderer_for
    from designkit.printing.keeping import keep_printed
    from designkit.printing.settings import read_print_settings
    from designkit.printing.sheets.document import calibration_grid, print_copies, revision_of, sheets_name
    from designkit.project import language_suffix, output_folder, output_path, reading_notes, write_output
    from designkit.project.files import safe_name
    from designkit.project.loading import load_version
    from designkit.project.versions.changes import paired_rows
    from designkit.project.versions.history import current_version
    from designkit.reports.printing import print_summary

    project = load_game(game, options)
    earlier = None if since is None else load_version(project, since)
    changed = changed or bool(earlier)
    settings = read_print_settings(project, **print_options(options))
    wanted = selected(project, only)
    renderer = renderer_for(project, settings)
    deck = draw_copies(renderer, project.designs, settings.numbers, progress)
    must_have_cards(project, deck)
    result: PrintResult = {
        "cards": 0,
        "sheets": 0,
        "pages": 0,
        "layout": settings.layout,
        "flip": settings.flip,
        "revision": revision_of(deck),
        "version": None,
        "files": [],
        "notes": reading_notes(project),
        "warnings": list(project.warnings),
    }
    stem = f"cards-changed-{result['revision']}" if changed else "cards"
    if earlier:
        stem += f"-since-{safe_name(earlier.version)}"
    if only:  # a part of the deck replaces neither the whole nor another part
        stem += f"-part-{revision_of([copy for copy in deck if copy.design in wanted])}"
    if settings.layout == "backs":
        stem += "-backs"
    if proof:
        stem += "-proof"
    name = "calibration.pdf" if calibrate else sheets_name(project, settings.lang, stem)
    path = output_path(project, output, name)
    if calibrate:
        grid = calibration_grid(deck, settings)
        write_output(project, path, calibration_pdf(grid, settings, renderer.theme.body))
        layout = "manual" if settings.layout in ("manual", "backs") else "duplex"
        result.update({"sheets": 1, "pages": 2, "layout": layout, "files": [str(path)]})
        return Output(result, lambda: print_summary(result))

    record = output_folder(project) / f"last-print{language_suffix(project, settings.lang)}.json"
    if settings.ink_saver:
        _, looks = records.drawn_plain(project, settings)
    else:
        looks = records.as_printed(project, renderer, deck, settings.layout != "fronts")
    last = records.read_last_print(record, looks) if changed and not earlier else None
    if earlier:
        last = records.LastPrint(records.drawn_plain(earlier, settings)[1])
    if changed and last is None:
        result["notes"].append("This game has not been printed from this folder yet, so every card is new.")
    last, order = last or records.LastPrint([]), records.Order.of(project, settings, only, str(output))
    repeated = last.to_repeat(looks, order)
    before = repeated.before if repeated else last.cards
    swaps = records.difference(before, looks)
    fresh = [position for position in swaps.fresh if deck[position].design in wanted]
    if repeated and fresh and not only:
        result["notes"].append("This takes the place of the last reprint, and has its cards again.")
    if changed:
        names = {design.label for design in wanted}
        take_out = [each for each in swaps.take_out if not only or each.name in names]
        put_in = [looks[position] for position in fresh]
        result["take_out"], result["put_in"] = records.counted(take_out), records.counted(put_in)
        result["swaps"] = records.swap_lines(take_out, put_in)
    for pair in paired_rows(earlier, project) if earlier else ():
        if (move := pair.move) and pair.after and pair.after.count and pair.after in wanted:
            result["notes"].append(f"{pair.after.label} moves from {move['before']} to {move['after']}.")

    has_sheets = bool(fresh) or not changed
    alters_deck = has_sheets or bool(swaps.take_out)
    if alters_deck:
        version, unkept = keep_printed(project, renderer, result["revision"] if has_sheets else "")
    else:
        current = current_version(project, renderer.files)
        version, unkept = current.name if current else "", []
    project, result["version"] = replace(project, version=version), version or None
    result["warnings"] += unkept
    if has_sheets:
        copies = [deck[position] for position in fresh]
        out = print_copies(project, renderer, deck, copies, settings, progress)
        result["files"] += write_sheets(project, path, out)
        counts = piece_counts(out.kinds.elements())
        result = {**result, **counts, "sheets": out.sheets, "pages": out.pages, "layout": out.layout}
        result["notes"] += out.notes
        result["warnings"] += out.warnings
    elif last.reprint and not (only or swaps.take_out):
        result["notes"].append(f"The last reprint is {place(last.reprint.file)}.")
    reprint = None if swaps.take_out else last.reprint
    if changed and fresh:
        reprint = records.Reprint(before, order, path)
    is_whole = not (only or proof) and settings.layout != "backs"  # backs alone add no card to the deck
    try:
        if is_whole and (alters_deck or not earlier):
            records.write_last_print(record, swaps.record, reprint)
        elif last.upgraded:
            records.write_last_print(record, last.cards)
    except DesignError as error:
        result["warnings"].append(f"--changed will not know of this print. {error}")
    if last.upgraded:
        result["notes"].append(records.UPGRADED)
    return Output(result, lambda: print_summary(result, earlier.version if earlier else ""))
