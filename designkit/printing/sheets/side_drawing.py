"""One side of a sheet: its faces, the guides to cut and fold by, and its small print."""

from dataclasses import replace

from designkit.graphics.colours import BLACK
from designkit.graphics.display_list import Layer, Shape
from designkit.graphics.geometry import Rect, rect_path
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.cutter import CLEAR, mark_areas
from designkit.printing.sheets.footer import draw_small_print
from designkit.printing.sheets.grid import Size, around
from designkit.printing.sheets.margins import CLEARANCE, Line, MarginBand, crop_marks, free_bands, moved_lines
from designkit.printing.sheets.pages import SheetSide
from designkit.printing.sheets.pen import HAIRLINE, Pen
from designkit.printing.sheets.pieces import placed
from designkit.printing.sheets.tiling import draw_guides
from designkit.project.translations import Words


def draw_side(
    pen: Pen, page: SheetSide, settings: PrintSettings, footer: tuple[str, str], say: Words
) -> bool:
    """Returns whether there was room for the small print."""
    sheet, size = page.sheet, page.sheet.grid.page
    # Sheets are cut from the front. Marks on the reverse would drift onto the cards' backs.
    is_cut = page.side != "backs" or settings.layout == "backs"
    bands = free_bands(size, page.frame if sheet.part else page.frame.grown(settings.bleed))
    if sheet.part:
        if page.faces:
            _draw_part(pen, page, settings, say)
    elif settings.cutter != "none":
        if marks := mark_areas(size, settings):
            bands = [_clear_of_marks(band, size, settings) for band in bands]
        pen.marks.extend(Shape(rect_path(mark), mark, BLACK) for mark in marks if page.side != "backs")
        _draw_faces(pen, page, settings)
    else:
        outlined = settings.marks == "outline" or sheet.shared
        cropped = is_cut and settings.marks == "crop" and not outlined
        if cropped and (square := _rectangles(page)):
            pen.lines(crop_marks(size, square, settings.bleed, tuple(band.area for band in bands)), HAIRLINE)
        if sheet.grid.fold:
            _fold_line(pen, page, settings, bands)
        _draw_faces(pen, page, settings)
        if is_cut:
            _draw_lines(pen, page, settings, outlined)
    draw_small_print(pen, bands, footer)
    return len(bands) == 2


def _draw_faces(pen: Pen, page: SheetSide, settings: PrintSettings) -> None:
    for face, area, turned in page.faces:
        x, y = (area.right, area.bottom) if turned else (area.x, area.y)
        pen.marks.append(placed(face, x, y, settings.bleed, 180 * turned))


def _rectangles(page: SheetSide) -> tuple[Rect, ...]:
    nets = {piece.front for piece in page.sheet.pieces if piece.cut}
    return tuple(area for face, area, _ in page.faces if face.shape == "rect" and face not in nets)


def _draw_lines(pen: Pen, page: SheetSide, settings: PrintSettings, outlined: bool) -> None:
    """Folds, and the cuts that crop marks do not show."""
    pieces = {face: piece for piece in page.sheet.pieces for face in (piece.front, piece.back)}
    cuts: list[Line] = []
    folds: list[Line] = []
    for face, area, _ in page.faces:
        piece = pieces[face]
        folds += moved_lines(piece.folds, area.x, area.y)
        if settings.marks != "none" and (outlined or not piece.is_rectangle):
            cuts += moved_lines(piece.cut_lines, area.x, area.y)
    # A pale line under each makes it show on a dark ground too.
    pen.lines(folds, 2 * HAIRLINE, grey=0.9)
    pen.lines(folds, 2 * HAIRLINE, grey=0.3, dashed=True)
    if settings.bleed or any(piece.cut for piece in page.sheet.pieces):
        pen.lines(cuts, 3 * HAIRLINE, grey=1)
    pen.lines(cuts, HAIRLINE, grey=0.45)


def _draw_part(pen: Pen, page: SheetSide, settings: PrintSettings, say: Words) -> None:
    part, piece = page.sheet.part, page.sheet.pieces[0]
    assert part
    whole, shown = Pen(pen.typeface), part.shown.moved(*part.origin)
    _draw_faces(whole, page, settings)
    _draw_lines(whole, page, settings, outlined=False)
    pen.marks.append(Layer(tuple(whole.marks), clip=rect_path(shown)))
    draw_guides(pen, part, say("{name} (back)", name=piece.name) if piece.is_back else piece.name, say)


def _clear_of_marks(band: MarginBand, page: Size, settings: PrintSettings) -> MarginBand:
    end = sum(settings.registration) + 4 * CLEAR
    area = band.area.transposed() if band.upright else band.area
    area = area._replace(x=end, width=max(0, page[band.upright] - 2 * end))
    return replace(band, area=area.transposed() if band.upright else area)


def _fold_line(pen: Pen, page: SheetSide, settings: PrintSettings, bands: list[MarginBand]) -> None:
    """Dashes along the fold; only beyond the cards, where these reach right up to it."""
    level = page.sheet.grid.fold == "horizontal"
    width, height = page.sheet.grid.page[::-1] if level else page.sheet.grid.page
    frame, last = (
        area.transposed() if level else area for area in (page.frame, around(page.sheet.grid.slots))
    )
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
