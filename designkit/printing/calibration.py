"""A two-sided page that measures how far a printer's second side drifts."""

from designkit.graphics.display_list import Page
from designkit.graphics.geometry import Rect
from designkit.graphics.pdf import DocumentInfo, pdf_bytes
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.grid import CardGrid, behind
from designkit.printing.sheets.pen import Pen
from designkit.text.fonts import Typeface

STEP = 0.25  # mm of offset from one tick to the next
PITCH = 7  # mm between ticks: more than the scale's whole range, so that only one pair can meet
STEPS = 12
TICK = 7
EDGE = 24  # from the paper's edges to the scales

HOW = (
    "Print both pages at 100% on one sheet, just as you will print the cards.",
    "Hold the sheet to a light, with this side towards you.",
    "On each scale, find the line that continues the line showing through.",
    "Add its number to the offset that this page was printed with: {offset}.",
    "Give the two sums to --offset, across first: --offset 0.5,-1",
    "If the two arrows point opposite ways, change --flip.",
)


def calibration_pdf(grid: CardGrid, settings: PrintSettings, typeface: Typeface) -> bytes:
    """Two verniers, on a page that lies as the cards' pages do.

    Behind each tick of the front stands a tick of the back that is out by the number beside it,
    so the pair that meets on paper names the offset that cancels the drift.
    """
    width, height = grid.page
    across, down = (
        [(k * STEP, side / 2 + k * PITCH) for k in range(-STEPS, STEPS + 1) if abs(k * PITCH) < side / 2 - 10]
        for side in grid.page
    )
    arrow = Rect(width / 2 + 8, height / 2 - 30, 10, 16)

    pen = first = Pen(typeface)
    # Drawn from where each must appear on the back: mirroring twice changes nothing.
    ticks = [Rect(x, EDGE - TICK, 0, TICK) for _, x in across]
    ticks += [Rect(EDGE - TICK, y, TICK, 0) for _, y in down if y > EDGE + 16]
    mirrored = [behind(tick, grid, settings.flip) for tick in ticks]
    pen.lines((area.limits for area in mirrored), width=0.6)
    front = behind(arrow, grid, settings.flip)
    _arrow(pen, front, False)
    pen.text("Front", front.x + 5, front.bottom + 7, 12, align=0.5)

    page = Pen(typeface)
    with page.at(*settings.offset) as pen:
        for value, x in across:
            pen.lines([(x + value, EDGE, x + value, EDGE + TICK)], width=0.6)
            pen.text(_signed(value), x + value, EDGE + TICK + 3, 6.5, align=0.5)
        for value, y in down:
            if y > EDGE + 16:
                pen.lines([(EDGE, y + value, EDGE + TICK, y + value)], width=0.6)
                pen.text(_signed(value), EDGE + TICK + 1.5, y + value + 0.8, 6.5)
        pen.text("across", width / 2, EDGE + TICK + 9, 10, align=0.5)
        pen.text("down", EDGE + TICK + 9, height / 2 + 1, 10)
        _arrow(pen, arrow.moved(-14, 0), grid.turns_backs(settings.flip))
    left, offset = EDGE + TICK + 22, ",".join(f"{part:g}" for part in settings.offset)
    lines = [f"{n}. {line.format(offset=offset)}" for n, line in enumerate(HOW, 1)]
    size = min(10, (width - left - 8) / max(page.width(line, 1) for line in lines))
    page.text("Line up the backs", left, height / 2 + 14, size * 1.6)
    for row, line in enumerate(lines):
        page.text(line, left, height / 2 + 23 + row * size * 0.6, size)
    info = DocumentInfo("Calibration", "en", true_size=True, duplex=settings.flip)
    return pdf_bytes([Page(*grid.page, first.marks), Page(*grid.page, page.marks)], info)


def _signed(value: float) -> str:
    return f"{value:+g}" if value else "0"


def _arrow(pen: Pen, area: Rect, turned: bool) -> None:
    """An arrow that points to the top of a card."""
    middle = area.x + area.width / 2
    tip, tail, barb = (area.bottom, area.y, area.bottom - 5) if turned else (area.y, area.bottom, area.y + 5)
    pen.lines([(middle, tail, middle, tip), (area.x, barb, middle, tip), (area.right, barb, middle, tip)], 2)
