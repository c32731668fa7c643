"""Pages of cards as a PDF."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import IO

from designkit.errors import DesignError, place
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Face, Page
from designkit.graphics.geometry import outline
from designkit.graphics.pdf import DocumentInfo, pdf_bytes, write_pdf
from designkit.printing.deck import Copy, Progress, draw_copies, faults, must_have_cards
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.footer import draw_small_print, footer_words
from designkit.printing.sheets.grid import Area, Size
from designkit.printing.sheets.margins import CLEARANCE, Line, MarginBand, crop_marks, free_bands
from designkit.printing.sheets.pages import Sheet, SheetSide, fill_sheets, lay_out
from designkit.printing.sheets.pen import HAIRLINE, Pen
from designkit.project import Project, language_suffix


@dataclass(frozen=True)
class Printout:
    printed: list[Page]
    info: DocumentInfo
    layout: str  # as printed: "fronts" for a game without backs
    cards: int
    sheets: int
    pages: int
    revision: str
    warnings: list[str]
    notes: list[str]

    @property
    def pdf(self) -> bytes:
        return pdf_bytes(self.printed, self.info)

    def write(self, file: IO[bytes]) -> None:
        """The same as `pdf`, without holding it all in memory."""
        write_pdf(file, self.printed, self.info)


def open_studio(project: Project, settings: PrintSettings) -> CardRenderer:
    return CardRenderer(project, lang=settings.lang, ink_saver=settings.ink_saver, size=settings.size)


def sheets_name(project: Project, lang: str | None) -> str:
    return f"cards{language_suffix(project, lang)}.pdf"


def revision_of(deck: Sequence[Copy]) -> str:
    """A short hash of a whole deck, which changes when any card or count does."""
    keys = "".join(copy.front.key + (copy.back.key if copy.back else "") for copy in deck)
    return hashlib.sha256(keys.encode()).hexdigest()[:6]


def sheets_pdf(project: Project, settings: PrintSettings, *, progress: Progress | None = None) -> Printout:
    """The whole deck."""
    renderer = open_studio(project, settings)
    deck = draw_copies(renderer, project.designs, settings.numbers, progress)
    return print_copies(project, renderer, deck, settings, revision_of(deck), progress)


def print_copies(
    project: Project,
    renderer: CardRenderer,
    copies: Sequence[Copy],
    settings: PrintSettings,
    revision: str,
    progress: Progress | None = None,
) -> Printout:
    must_have_cards(project, copies)
    notes = []
    if settings.layout != "fronts" and not any(copy.back for copy in copies):
        if settings.layout == "backs":
            where = place(project.settings_path or project.folder)
            raise DesignError(
                "These cards have no backs.", where, "Name a `back` under [cards] in game.toml."
            )
        notes.append("These cards have no backs, so only their fronts are printed.")
        settings = replace(settings, layout="fronts")
    sheets = fill_sheets(copies, settings)
    pages = lay_out(sheets, settings)

    flip = settings.flip if settings.layout == "duplex" else None
    info = DocumentInfo(f"{project.title}: cards", settings.lang or project.languages[0], True, flip)
    printed = []
    crowded = False
    for done, page in enumerate(pages, 1):
        footer = footer_words(project, settings.lang, page, len(sheets), revision)
        pen = Pen(renderer.theme.body)
        crowded |= not _draw_page(pen, page, settings, footer)
        printed.append(pen.page(page.grid.page))
        if progress:
            progress("Filling sheets", done, len(pages))

    if crowded:
        notes.append("The cards leave no room for the footer and the ruler; a larger --margin would.")
    warnings = [
        *renderer.warnings,
        *faults(copies, settings.layout != "fronts"),
        *_drift_warning(sheets, settings),
    ]
    return Printout(
        printed, info, settings.layout, len(copies), len(sheets), len(pages), revision, warnings, notes
    )


def _drift_warning(sheets: Sequence[Sheet], settings: PrintSettings) -> list[str]:
    mixed = len({sheet.grid.landscape for sheet in sheets}) > 1
    if mixed and any(settings.offset) and settings.layout not in ("fronts", "fold"):
        return [
            "Some pages are portrait and some landscape, and one offset cannot suit both: set --orientation."
        ]
    return []


def _draw_page(pen: Pen, page: SheetSide, settings: PrintSettings, footer: tuple[str, str]) -> bool:
    """Returns whether there was room for the small print."""
    bands = free_bands(page.grid.page, page.frame.grown(settings.bleed))
    # Sheets are cut from the front. Marks on the reverse would drift onto the cards' backs.
    reverse = page.side == "backs" and settings.layout != "backs"
    guided = () if reverse or settings.marks == "none" else page.faces
    if settings.marks == "crop" and (square := tuple(area for face, area in guided if face.shape == "rect")):
        pen.lines(_marks(page.grid.page, square, settings.bleed, tuple(bands)), HAIRLINE)
    if page.grid.fold:
        _fold_line(pen, page, settings, bands)
    for face, area in page.faces:
        corner = (area.right, area.bottom, 180) if area.turned else (area.x, area.y, 0)
        with pen.at(*corner) as placed:
            placed.face(face, settings.bleed)
    outlined = [(face, area) for face, area in guided if settings.marks == "outline" or face.shape != "rect"]
    if cuts := [line for face, area in outlined for line in _cut_line(face, area)]:
        if settings.bleed:  # so that the line shows on a dark card too
            pen.lines(cuts, 3 * HAIRLINE, grey=1)
        pen.lines(cuts, HAIRLINE, grey=0.45)

    draw_small_print(pen, bands, footer)
    return len(bands) == 2


@lru_cache(maxsize=8)  # all full sheets have the same marks
def _marks(page: Size, cards: tuple[Area, ...], bleed: float, bands: tuple[MarginBand, ...]) -> list[Line]:
    return crop_marks(page, list(cards), bleed, [band.area for band in bands])


def _cut_line(face: Face, area: Area) -> list[Line]:
    points = [(area.x + x, area.y + y) for x, y in outline(face.shape, area.width, area.height)]
    return [(*a, *b) for a, b in zip(points, [*points[1:], points[0]], strict=True)]


def _fold_line(pen: Pen, page: SheetSide, settings: PrintSettings, bands: list[MarginBand]) -> None:
    """Dashes along the fold; only beyond the cards, where these reach right up to it."""
    level = page.grid.fold == "horizontal"
    width, height = page.grid.page[::-1] if level else page.grid.page
    frame, last = (area.transposed() if level else area for area in (page.frame, page.grid.slots[-1]))
    ends = [band.area.transposed() if level else band.area for band in bands if band.upright == level]
    top = max((area.bottom + CLEARANCE for area in ends if area.y < frame.y), default=0)
    bottom = min((area.y - CLEARANCE for area in ends if area.y > frame.y), default=height)
    clear = settings.bleed + CLEARANCE
    whole = width / 2 - last.right >= clear
    spans = [(top, bottom)] if whole else [(top, frame.y - clear), (frame.bottom + clear, bottom)]
    lines = [
        (a, width / 2, b, width / 2) if level else (width / 2, a, width / 2, b) for a, b in spans if a < b
    ]
    pen.lines(lines, grey=0.3, dashed=True)
