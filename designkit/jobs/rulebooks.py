"""`rulebook`."""

import os
from pathlib import Path
from typing import Any

from designkit.errors import UsageError, place
from designkit.jobs import Progress, Result
from designkit.press import read_setup
from designkit.press.sheets import language_suffix
from designkit.rulebook import Edition, make_rulebook
from designkit.source import Reading, load, output_folder, reading_notes, write_atomic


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
    if progress:
        progress("Setting the rulebook", 0, 1)
    edition = Edition(project, lang)
    book = make_rulebook(edition, read_setup(project, paper=paper).paper, booklet)
    name = f"rulebook{'-booklet' if booklet else ''}{language_suffix(project, lang)}.pdf"
    path = write_atomic(_chosen(output, name) if output else output_folder(project) / name, book.pdf)
    return {
        "pages": book.pages,
        "sheets": book.pages // 4 if booklet else book.pages,
        "booklet": booklet,
        "lang": edition.lang,
        "files": [str(path)],
        "notes": list(reading_notes(project)),
        "warnings": [*project.warnings, *edition.warnings],
    }


def _chosen(output: str | Path, name: str) -> Path:
    """A slip of the hand after -o must not replace a list or a template with a PDF."""
    path = Path(output)
    if os.path.isdir(path) or str(output).endswith(("/", "\\")):  # noqa: PTH112 (never raises)
        return path / name
    if os.path.isfile(path) and path.suffix.lower() != ".pdf" and path.stat().st_size:  # noqa: PTH113
        raise UsageError("This file is there already, and is no PDF.", place(path), "Give -o another name.")
    return path
