"""`print`, `export` and `check`. None of them runs the game's rules."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from designkit.commands import Progress, Result
from designkit.errors import DesignError, UsageError, suggest
from designkit.faces.renderer import CardRenderer
from designkit.printing.calibration import calibration_pdf
from designkit.printing.changes import Printed, as_printed, difference, read_box, write_box
from designkit.printing.checks import check_game
from designkit.printing.deck import Copy, draw_copies, faults, must_have_cards
from designkit.printing.exports.images import SHOPS, export_images, spare
from designkit.printing.exports.tabletop_simulator import export_tabletop
from designkit.printing.settings import PrintSettings, read_print_settings
from designkit.printing.sheets.document import open_studio, print_copies, revision_of, sheets_name
from designkit.printing.sheets.pages import fill_sheets
from designkit.project import (
    Design,
    Project,
    Reading,
    language_suffix,
    load,
    output_folder,
    pdf_path,
    reading_notes,
    select,
    write_atomic,
)

EXPORTS = ("png", "tts", *SHOPS)


def print(
    game: str | Path,
    *,
    paper: str | None = None,
    layout: str | None = None,
    flip: str | None = None,
    offset: str | Sequence[float] | None = None,
    orientation: str | None = None,
    size: str | None = None,
    margin: float | None = None,
    bleed: float | None = None,
    gap: float | None = None,
    marks: str | None = None,
    numbers: bool | None = None,
    ink_saver: bool | None = None,
    lang: str | None = None,
    only: str | Sequence[str] = (),
    changed: bool = False,
    calibrate: bool = False,
    output: str | Path | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> Result:
    """Make a PDF of sheets to print and cut. A flag left at None takes its value from `[print]`."""
    project = load(game, Reading(**reading))
    setup = read_print_settings(
        project,
        paper=paper,
        layout=layout,
        flip=flip,
        offset=offset,
        orientation=orientation,
        size=size,
        margin=margin,
        bleed=bleed,
        gap=gap,
        marks=marks,
        numbers=numbers,
        ink_saver=ink_saver,
        lang=lang,
    )
    wanted = _selected(project, only)
    renderer = open_studio(project, setup)
    deck = draw_copies(renderer, project.designs, setup.numbers, progress)
    must_have_cards(project, deck)
    result: Result = {
        "cards": 0,
        "sheets": 0,
        "pages": 0,
        "layout": setup.layout,
        "flip": setup.flip,
        "revision": revision_of(deck),
        **_told(project),
    }
    name = "calibration.pdf" if calibrate else sheets_name(project, setup.lang)
    path = pdf_path(project, output, name)
    if calibrate:
        grid = fill_sheets(deck[:1], replace(setup, layout="duplex"))[0].grid
        write_atomic(path, calibration_pdf(grid, setup, renderer.theme.body))
        layout = "manual" if setup.layout in ("manual", "backs") else "duplex"
        return result | {"sheets": 1, "pages": 2, "layout": layout, "files": [str(path)]}

    record = output_folder(project) / f"last-print{language_suffix(project, setup.lang)}.json"
    box = read_box(record) if changed else None
    if changed and box is None:
        result["notes"].append("This game has not been printed from this folder yet, so every card is new.")
    looks = _looks(project, setup, deck)
    since = difference(box or (), looks)
    fresh = [position for position in since.fresh if deck[position].design in wanted]
    if changed:
        names = {design.label for design in wanted}
        result["take_out"] = _tally(card for card in since.take_out if not only or card.name in names)
        result["put_in"] = _tally(looks[position] for position in fresh)

    if fresh or not changed:
        copies = [deck[position] for position in fresh]
        out = print_copies(project, renderer, copies, setup, result["revision"], progress)
        write_atomic(path, out.pdf)
        result |= {"cards": out.cards, "sheets": out.sheets, "pages": out.pages, "layout": out.layout}
        result["files"].append(str(path))
        result["notes"] += out.notes
        result["warnings"] += out.warnings
    if not only and setup.layout != "backs":  # backs alone put no card in the box
        try:
            write_box(record, since.box)
        except DesignError as error:
            result["warnings"].append(f"--changed will not know of this print. {error}")
    return result


def export(
    game: str | Path,
    *,
    to: str = "png",
    size: str | None = None,
    numbers: bool | None = None,
    ink_saver: bool = False,
    lang: str | None = None,
    only: str | Sequence[str] = (),
    output: str | Path | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> Result:
    """Make images (`png`), a print shop's files (`tgc`, `mpc`) or a Tabletop Simulator deck (`tts`)."""
    if (to := to.lower()) not in EXPORTS:
        raise UsageError(f"There is no export called '{to}'.", "--to", suggest(to, EXPORTS))
    project = load(game, Reading(**reading))
    setup = read_print_settings(project, size=size, numbers=numbers, ink_saver=ink_saver, lang=lang)
    wanted = _selected(project, only)
    renderer = open_studio(project, setup)
    deck = draw_copies(renderer, project.designs, setup.numbers, progress)
    chosen = [copy for copy in deck if copy.design in wanted]
    must_have_cards(project, chosen)
    folder = Path(output) if output else output_folder(project) / (to + language_suffix(project, setup.lang))
    if to == "tts":
        spare(_sources(project, renderer), [folder / f"{project.name}.png"])
        made = export_tabletop(
            chosen, folder, project.name, project.title, renderer.theme.accent.hex, progress
        )
    else:
        made = export_images(deck, chosen, folder, SHOPS.get(to), _sources(project, renderer), progress)
    result = {"cards": len(chosen), "folder": str(folder), **_told(project)}
    result["files"] += map(str, made.files)
    result["warnings"] += [*renderer.warnings, *faults(chosen), *made.warnings]
    return result


def check(
    game: str | Path,
    *,
    size: str | None = None,
    lang: str | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> Result:
    """List every problem with the cards, in every language unless one is named."""
    project = load(game, Reading(**reading))
    setup = read_print_settings(project, size=size, lang=lang)
    languages = [lang] if lang else list(project.languages)
    findings, warnings = check_game(project, setup, languages, progress)
    problems = [
        {
            "kind": finding.kind,
            "text": finding.text,
            "card": finding.design and finding.design.name,
            "row": finding.design and finding.design.row,
            "lang": finding.lang,
        }
        for finding in findings
    ]
    result = {"designs": len(project.designs), "languages": languages, "problems": problems, **_told(project)}
    result["warnings"] += warnings
    return result


def _told(project: Project) -> Result:
    return {"files": [], "notes": reading_notes(project), "warnings": list(project.warnings)}


def _selected(project: Project, only: str | Sequence[str]) -> set[Design]:
    selectors = [only] if isinstance(only, str) else only
    if not only:
        return set(project.designs)
    return {design for selector in selectors for design in select(project.designs, selector)}


def _sources(project: Project, renderer: CardRenderer) -> set[Path]:
    return {path.resolve() for path in (*project.files, *renderer.files, project.rules_path) if path}


def _looks(project: Project, setup: PrintSettings, deck: list[Copy]) -> list[Printed]:
    """The deck as `--changed` compares it: saving ink or adding numbers does not alter a card."""
    if setup.ink_saver or setup.numbers:
        deck = draw_copies(open_studio(project, replace(setup, ink_saver=False)), project.designs)
    return [as_printed(copy, setup.layout != "fronts") for copy in deck]


def _tally(cards: Iterable[Printed]) -> list[dict[str, Any]]:
    return [{"name": name, "count": count} for name, count in Counter(card.name for card in cards).items()]
