from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import UsageError
from designkit.options import Flag, GameName, Paper, PdfPath, Progress, ReadingOptions
from designkit.results import RulebookResult


@command("rulebook michu --lang es --booklet", "rulebook michu --sell-sheet")
def rulebook(
    game: GameName,
    *,
    booklet: Annotated[bool, Flag("Half-size pages, in order to fold and staple.")] = False,
    sell_sheet: Annotated[bool, Flag("One page for publishers, in place of the rulebook.")] = False,
    lang: Annotated[str | None, Flag("Language, such as es.")] = None,
    paper: Paper = None,
    output: PdfPath = None,
    progress: Progress | None = None,
    **options: Unpack[ReadingOptions],
) -> Output[RulebookResult]:
    """Typeset the rulebook. If the game has a rules.py, this runs it."""
    from designkit.commands.shared.lists import load_game
    from designkit.commands.shared.request import Request
    from designkit.printing.settings import read_print_settings
    from designkit.project import language_suffix, output_path, reading_notes, write_output
    from designkit.reports.rulebooks import rulebook_summary
    from designkit.rulebooks import Edition, make_rulebook
    from designkit.rulebooks.sell_sheet import make_sell_sheet

    if booklet and sell_sheet:
        raise UsageError("A sell sheet is one page.", "--booklet", "Leave out one of the two flags.")
    project = load_game(game, options)
    setup = read_print_settings(project, paper=paper)
    if progress:
        progress("Setting the rulebook", 0, 1)
    edition = Edition(project, lang)
    with Request.of(game, options).offering_replay():
        book = (
            make_sell_sheet(edition, setup.paper)
            if sell_sheet
            else make_rulebook(edition, setup.paper, booklet)
        )
    stem = "sell-sheet" if sell_sheet else "rulebook-booklet" if booklet else "rulebook"
    name = f"{stem}{language_suffix(project, lang)}.pdf"
    path = write_output(project, output_path(project, output, name), book.pdf)
    result: RulebookResult = {
        "pages": book.pages,
        "sheets": book.pages // 4 if booklet else book.pages,
        "booklet": booklet,
        "lang": edition.lang,
        "files": [str(path)],
        "notes": [*reading_notes(project), *edition.paper_time.notes],
        "warnings": [*project.warnings, *edition.warnings],
    }
    return Output(result, lambda: rulebook_summary(result))
