"""`rulebook`."""

from pathlib import Path
from typing import Any

from designkit.commands import Progress, Result
from designkit.commands.request import Request
from designkit.printing import read_print_settings
from designkit.project import Reading, language_suffix, load, pdf_path, reading_notes, write_atomic
from designkit.rulebooks import Edition, make_rulebook


def rulebook(
    game: str | Path,
    *,
    booklet: bool = False,
    lang: str | None = None,
    paper: str | None = None,
    output: str | Path | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> Result:
    """Typeset the rulebook: as pages, or as a booklet to fold and staple."""
    project = load(game, Reading(**reading))
    setup = read_print_settings(project, paper=paper)
    if progress:
        progress("Setting the rulebook", 0, 1)
    edition = Edition(project, lang)
    with Request(game).offering_replay():
        book = make_rulebook(edition, setup.paper, booklet)
    name = f"rulebook{'-booklet' if booklet else ''}{language_suffix(project, lang)}.pdf"
    path = write_atomic(pdf_path(project, output, name), book.pdf)
    return {
        "pages": book.pages,
        "sheets": book.pages // 4 if booklet else book.pages,
        "booklet": booklet,
        "lang": edition.lang,
        "files": [str(path)],
        "notes": reading_notes(project),
        "warnings": [*project.warnings, *edition.warnings],
    }
