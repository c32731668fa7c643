"""Sheets as a PDF, with the files that a cutting machine needs for them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from designkit.errors import DesignError, place
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Page
from designkit.graphics.pdf import Document, DocumentInfo
from designkit.options import Progress
from designkit.printing.deck import Copy, draw_copies, faults, must_have_cards, renderer_for
from designkit.printing.keeping import keep_printed
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.cutter import Outlines, dxf_text, outlines, svg_text
from designkit.printing.sheets.footer import stamped
from designkit.printing.sheets.grid import CardGrid
from designkit.printing.sheets.pages import Sheet, fill_sheets, lay_out
from designkit.printing.sheets.pen import Pen
from designkit.printing.sheets.side_drawing import draw_side
from designkit.project import Project, language_suffix
from designkit.project.files import digest


@dataclass(frozen=True)
class Printout(Document):
    layout: str  # as printed: "fronts" for a game without backs
    sheets: int
    revision: str
    warnings: list[str]
    notes: list[str]
    cuts: Sequence[Outlines] = ()  # for a cutter; sheets that are cut alike share one
    kinds: Counter[str] = field(default_factory=Counter)  # how many of each kind of component
    methods: frozenset[str] = frozenset()  # besides cutting: "parts", "standee", "net", "stickers"

    @property
    def pages(self) -> int:
        return len(self.printed)

    def cut_files(self, stem: str) -> list[tuple[str, bytes]]:
        return [
            (f"{stem}-cut-{number}.{ending}", text(cut).encode())
            for number, cut in enumerate(self.cuts, 1)
            for ending, text in (("dxf", dxf_text), ("svg", svg_text))
        ]


def sheets_name(project: Project, lang: str | None, stem: str = "cards") -> str:
    return f"{stem}{language_suffix(project, lang)}.pdf"


def revision_of(deck: Sequence[Copy]) -> str:
    """A short hash of a whole deck, which changes when any card or count does."""
    faces = (face for copy in deck for face in (*copy.fronts, copy.back) if face)
    return digest("".join(face.key for face in faces).encode())[:6]


def sheets_pdf(project: Project, settings: PrintSettings) -> Printout:
    """The whole deck, of which a version is kept."""
    renderer = renderer_for(project, settings)
    deck = draw_copies(renderer, project.designs, settings.numbers)
    must_have_cards(project, deck)
    version, warnings = keep_printed(project, renderer, revision_of(deck))
    out = print_copies(replace(project, version=version), renderer, deck, deck, settings)
    return replace(out, warnings=[*out.warnings, *warnings])


def calibration_grid(deck: Sequence[Copy], settings: PrintSettings) -> CardGrid:
    return fill_sheets(deck[:1], replace(settings, layout="duplex"))[0].grid


def print_copies(
    project: Project,
    renderer: CardRenderer,
    deck: Sequence[Copy],
    copies: Sequence[Copy],
    settings: PrintSettings,
    progress: Progress | None = None,
) -> Printout:
    """Some or all of a deck."""
    must_have_cards(project, copies)
    if any(settings.offset) and settings.layout != "fold":
        # An offset holds only for pages that lie as the one on which it was measured.
        is_landscape = calibration_grid(deck, settings).landscape
        settings = replace(settings, orientation="landscape" if is_landscape else "portrait")
    if settings.stamp and project.version:
        copies = stamped(copies, project.version, renderer.theme.body)
    sheets, notes = fill_sheets(copies, settings), []
    if settings.layout == "fronts" and any(copy.kind == "token" and copy.has_two_sides for copy in copies):
        notes.append("The tokens have backs of their own, which a two-sided (duplex) or fold layout prints.")
    if settings.layout != "fronts" and not any(piece.back for sheet in sheets for piece in sheet.pieces):
        if settings.layout == "backs":
            where = place(project.settings_path or project.folder)
            raise DesignError(
                "These cards have no backs.", where, "Name a `back` under [cards] in game.toml."
            )
        if not any(copy.back for copy in copies):
            notes.append("These cards have no backs, so only their fronts are printed.")
        settings = replace(settings, layout="fronts")
    out = print_sheets(project, renderer, sheets, settings, revision_of(deck), "cards", progress)
    kinds = Counter(copy.kind for copy in copies)
    needs = {
        "parts": any(sheet.part for sheet in sheets),
        "standee": kinds["standee"],
        settings.dice: kinds["die"],
    }
    return replace(
        out,
        warnings=[*renderer.warnings, *faults(copies, settings.layout != "fronts")],
        notes=[*renderer.notes, *notes, *out.notes],
        kinds=kinds,
        methods=frozenset(method for method, needed in needs.items() if needed),
    )


def print_sheets(
    project: Project,
    renderer: CardRenderer,
    sheets: Sequence[Sheet],
    settings: PrintSettings,
    revision: str,
    subject: str,
    progress: Progress | None = None,
) -> Printout:
    pages, say = lay_out(sheets, settings), renderer.words
    cuts: dict[Outlines, list[int]] = {}  # with the numbers of their sheets
    for number, sheet in enumerate(sheets if settings.cutter != "none" else (), 1):
        if not sheet.part:
            cuts.setdefault(outlines(sheet.grid.page, sheet.placed), []).append(number)
    cut_numbers = {sheet: number for number, alike in enumerate(cuts.values(), 1) for sheet in alike}

    printed = []
    crowded = False
    for done, page in enumerate(pages, 1):
        labels = [
            say("sheet {n} of {total}", n=page.number, total=len(sheets)),
            say(page.side),
            say("cut file {n}", n=cut_numbers[page.number]) if page.number in cut_numbers else "",
            say("version {name}", name=project.version) if project.version else "",
            f"{say('revision')} {revision}",
        ]
        footer = say(project.title), " · ".join(filter(None, labels))
        pen = Pen(renderer.theme.body)
        crowded |= not draw_side(pen, page, settings, footer, say)
        printed.append(Page(*page.sheet.grid.page, pen.marks))
        if progress:
            progress("Filling sheets", done, len(pages))

    notes = [*_part_notes(sheets), *(_cut_note(number, *each) for number, each in enumerate(cuts.items(), 1))]
    if crowded and subject == "cards":
        notes.append("The cards leave no room for the footer and the ruler; a larger margin would.")
    flip = settings.flip if settings.layout == "duplex" else None
    info = DocumentInfo(f"{project.title}: {subject}", say.lang, True, flip)
    return Printout(printed, info, settings.layout, len(sheets), revision, [], notes, list(cuts))


def _part_notes(sheets: Sequence[Sheet]) -> list[str]:
    notes = (
        f"{sheet.pieces[0].name} is larger than the paper, and comes in {part.columns * part.rows} parts "
        f"to join: {part.columns} across and {part.rows} down."
        for sheet in sheets
        if (part := sheet.part)
    )
    return list(dict.fromkeys(notes))


def _cut_note(number: int, cut: Outlines, sheets: Sequence[int]) -> str:
    x, y, width, height = cut.extent
    which = f"sheet {sheets[0]}" if len(sheets) == 1 else f"{len(sheets)} sheets, from sheet {sheets[0]}"
    return (
        f"Cut file {number} is for {which}. On a page of {cut.page[0]:g} × {cut.page[1]:g} mm it should "
        f"measure {width:.1f} × {height:.1f} mm, {x:.1f} mm from the left and {y:.1f} mm from the top."
    )
