"""Small print: the footer, the ruler that shows a sheet's true size, and a version's name on cards."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from designkit.graphics.colours import WHITE
from designkit.graphics.display_list import Face, Shape
from designkit.graphics.geometry import Rect, rect_path
from designkit.graphics.sizes import INCH
from designkit.printing.deck import Copy
from designkit.printing.sheets.margins import BAND, MarginBand
from designkit.printing.sheets.pen import HAIRLINE, Pen
from designkit.project.files import digest
from designkit.text.fonts import Typeface

SMALL_PRINT = 6  # points


def draw_small_print(pen: Pen, bands: list[MarginBand], footer: tuple[str, str]) -> None:
    for band, is_footer in zip(bands, (True, False), strict=False):
        area = band.area
        with pen.at(*((area.right, area.bottom, 90) if band.upright else (area.x, area.bottom, 0))) as along:
            if is_footer:
                _footer(along, band.length, *footer)
            else:
                _ruler(along, band.length)


def stamped(copies: Sequence[Copy], name: str, typeface: Typeface) -> list[Copy]:
    """On a white label at the foot of each front, nearer the edge than a template's text may go."""

    @cache
    def stamp(face: Face) -> Face:
        pen = Pen(typeface)
        size = min(5, 5 * 0.6 * face.width / pen.width(name, 5))
        width, bottom = pen.width(name, size) + 1.6, face.height - 1
        middle = face.width - 4 - width / 2 if face.shape == "rect" else face.width / 2
        label = Rect(middle - width / 2, bottom - 2.1, width, 2.1)
        pen.marks.append(Shape(rect_path(label, [0.9] * 4), label, WHITE))
        pen.text(name, middle, bottom - 0.5, size, align=0.5)
        return replace(face, marks=(*face.marks, *pen.marks), key=digest(f"{face.key} {name}".encode())[:24])

    return [replace(copy, front=stamp(copy.front)) if copy.is_card_stock else copy for copy in copies]


def _footer(pen: Pen, length: float, title: str, label: str) -> None:
    room = length - pen.width(label, SMALL_PRINT) - 4
    title = " ".join(title.split())[:200]
    while len(title) > 1 and pen.width(title, SMALL_PRINT) > room:
        title = title[:-2] + "…"
    if room > 2:
        pen.text(title, 0, -0.6, SMALL_PRINT, grey=0.25)
    pen.text(label, length, -0.6, SMALL_PRINT, align=1, grey=0.25)


def _ruler(pen: Pen, length: float) -> None:
    """Centimetres at one end and inches at the other, as long as the paper allows."""
    cm = min(10, int(length - 12) // 10)
    inches = min(2, int((length - 10 * cm - 24) / INCH))
    scales = [(0.0, cm, 10.0, 10, "cm"), (length - INCH * inches - 7, inches, INCH, 8, "in")]
    for start, count, unit, parts, name in scales:
        if count > 0:
            ticks = [
                (start + unit * i / parts, 1 if i % parts == 0 else 0.6 if 2 * i % parts == 0 else 0.35)
                for i in range(count * parts + 1)
            ]
            end = start + count * unit
            pen.lines(
                [(start, -0.1, end, -0.1), *((x, -0.1, x, -BAND * tall) for x, tall in ticks)], HAIRLINE
            )
            pen.text(f"{count} {name}", end + 1.2, -0.4, SMALL_PRINT, grey=0.25)
