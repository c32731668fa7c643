"""Pages of cards as a PDF."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from designkit.errors import DesignError, place
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Face
from designkit.graphics.geometry import outline
from designkit.graphics.pdf import new_canvas, stamp
from designkit.printing.deck import Copy, Progress, draw_copies, faults, must_have_cards
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.footer import draw_small_print, footer_words
from designkit.printing.sheets.grid import Area, Size
from designkit.printing.sheets.margins import CLEARANCE, Line, MarginBand, crop_marks, free_strips
from designkit.printing.sheets.pages import Sheet, SheetSide, fill_sheets, lay_out
from designkit.printing.sheets.pen import HAIRLINE, Pen, ask_for_true_size, new_page
from designkit.project import Project, language_suffix


@dataclass(frozen=True)
class Printout:
    pdf: bytes
    layout: str  # as printed: "fronts" for a game without backs
    cards: int
    sheets: int
    pages: int
    revision: str
    warnings: list[str]
    notes: list[str]


def open_studio(project: Project, setup: PrintSettings) -> CardRenderer:
    return CardRenderer(project, lang=setup.lang, ink_saver=setup.ink_saver, size=setup.size)


def sheets_name(project: Project, lang: str | None) -> str:
    return f"cards{language_suffix(project, lang)}.pdf"


def revision_of(deck: Sequence[Copy]) -> str:
    """A short mark of a whole deck, which changes when any card or count does."""
    keys = "".join(copy.front.key + (copy.back.key if copy.back else "") for copy in deck)
    return hashlib.sha256(keys.encode()).hexdigest()[:6]


def sheets_pdf(project: Project, setup: PrintSettings, *, progress: Progress | None = None) -> Printout:
    """The whole deck."""
    renderer = open_studio(project, setup)
    deck = draw_copies(renderer, project.designs, setup.numbers, progress)
    return print_copies(project, renderer, deck, setup, revision_of(deck), progress)


def print_copies(
    project: Project,
    renderer: CardRenderer,
    copies: Sequence[Copy],
    setup: PrintSettings,
    revision: str,
    progress: Progress | None = None,
) -> Printout:
    must_have_cards(project, copies)
    notes = []
    if setup.layout != "fronts" and not any(copy.back for copy in copies):
        if setup.layout == "backs":
            where = place(project.settings_path or project.folder)
            raise DesignError(
                "These cards have no backs.", where, "Name a `back` under [cards] in game.toml."
            )
        notes.append("These cards have no backs, so only their fronts are printed.")
        setup = replace(setup, layout="fronts")
    sheets = fill_sheets(copies, setup)
    pages = lay_out(sheets, setup)

    file = io.BytesIO()
    canvas = new_canvas(file, setup.paper)
    ask_for_true_size(canvas, f"{project.title}: cards", setup.flip if setup.layout == "duplex" else None)
    crowded = False
    for done, page in enumerate(pages, 1):
        footer = footer_words(project, setup.lang, page, len(sheets), revision)
        with new_page(canvas, renderer.theme.body, page.grid.page) as pen:
            crowded |= not _draw_page(pen, page, setup, footer)
        if progress:
            progress("Filling sheets", done, len(pages))
    canvas.save()

    if crowded:
        notes.append("The cards leave no room for the footer and the ruler; a larger --margin would.")
    warnings = [*renderer.warnings, *faults(copies, setup.layout != "fronts"), *_drift_warning(sheets, setup)]
    return Printout(
        file.getvalue(), setup.layout, len(copies), len(sheets), len(pages), revision, warnings, notes
    )


def _drift_warning(sheets: Sequence[Sheet], setup: PrintSettings) -> list[str]:
    mixed = len({sheet.grid.landscape for sheet in sheets}) > 1
    if mixed and any(setup.offset) and setup.layout not in ("fronts", "fold"):
        return [
            "Some pages are portrait and some landscape, and one offset cannot suit both: set --orientation."
        ]
    return []


def _draw_page(pen: Pen, page: SheetSide, setup: PrintSettings, footer: tuple[str, str]) -> bool:
    """Returns whether there was room for the small print."""
    strips = free_strips(page.grid.page, page.frame.grown(setup.bleed))
    # Sheets are cut from the front. Marks on the reverse would drift onto the cards' backs.
    reverse = page.side == "backs" and setup.layout != "backs"
    guided = () if reverse or setup.marks == "none" else page.faces
    if setup.marks == "crop" and (square := tuple(box for face, box in guided if face.shape == "rect")):
        pen.lines(_marks(page.grid.page, square, setup.bleed, tuple(strips)), HAIRLINE)
    if page.grid.fold:
        _fold_line(pen, page, setup, strips)
    for face, box in page.faces:
        corner = (box.right, box.y, 180) if box.turned else (box.x, box.bottom, 0)
        with pen.at(*corner):
            stamp(pen.canvas, face, setup.bleed)
    outlined = [(face, box) for face, box in guided if setup.marks == "outline" or face.shape != "rect"]
    if cuts := [line for face, box in outlined for line in _cut_line(face, box)]:
        if setup.bleed:  # so that the line shows on a dark card too
            pen.lines(cuts, 3 * HAIRLINE, grey=1)
        pen.lines(cuts, HAIRLINE, grey=0.45)

    draw_small_print(pen, strips, footer)
    return len(strips) == 2


@lru_cache(maxsize=8)  # all full sheets have the same marks
def _marks(page: Size, cards: tuple[Area, ...], bleed: float, strips: tuple[MarginBand, ...]) -> list[Line]:
    return crop_marks(page, list(cards), bleed, [strip.box for strip in strips])


def _cut_line(face: Face, box: Area) -> list[Line]:
    points = [(box.x + x, box.y + y) for x, y in outline(face.shape, box.width, box.height)]
    return [(*a, *b) for a, b in zip(points, [*points[1:], points[0]], strict=True)]


def _fold_line(pen: Pen, page: SheetSide, setup: PrintSettings, strips: list[MarginBand]) -> None:
    """Dashes along the fold; only beyond the cards, where these reach right up to it."""
    level = page.grid.fold == "horizontal"
    width, height = page.grid.page[::-1] if level else page.grid.page
    frame, last = (box.transposed() if level else box for box in (page.frame, page.grid.slots[-1]))
    ends = [strip.box.transposed() if level else strip.box for strip in strips if strip.upright == level]
    top = max((box.bottom + CLEARANCE for box in ends if box.y < frame.y), default=0)
    bottom = min((box.y - CLEARANCE for box in ends if box.y > frame.y), default=height)
    clear = setup.bleed + CLEARANCE
    whole = width / 2 - last.right >= clear
    spans = [(top, bottom)] if whole else [(top, frame.y - clear), (frame.bottom + clear, bottom)]
    lines = [
        (a, width / 2, b, width / 2) if level else (width / 2, a, width / 2, b) for a, b in spans if a < b
    ]
    pen.lines(lines, grey=0.3, dashed=True)
