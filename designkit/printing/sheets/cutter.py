"""For a cutting machine: Silhouette's registration marks, and each sheet's outlines as DXF and SVG."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from designkit.graphics.geometry import Point, Rect, bounds
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.grid import Size
from designkit.printing.sheets.margins import Line, moved_lines
from designkit.printing.sheets.pieces import Piece

SQUARE = 5.0  # the side of the mark at the top left
CLEAR = 2.5  # of blank paper round each mark
CORNER = 3.0  # the radius of a card's corners


class Arc(NamedTuple):
    """A quarter of a circle, clockwise on the page from `start` degrees; 0 points right and 90 down."""

    x: float
    y: float
    radius: float
    start: int

    def point(self, degrees: float) -> Point:
        angle = math.radians(degrees)
        return self.x + self.radius * math.cos(angle), self.y + self.radius * math.sin(angle)


Contour = tuple[Point | Arc, ...]  # closed; straight lines join its parts


class Outlines(NamedTuple):
    page: Size
    cuts: tuple[Contour, ...]
    folds: tuple[Line, ...]

    @property
    def extent(self) -> Rect:
        return bounds(point for contour in self.cuts for part in contour for point in _ends(part))


def mark_areas(page: Size, settings: PrintSettings) -> list[Rect]:
    """The black rectangles that the marks are made of."""
    if not settings.cutter.startswith("silhouette"):
        return []
    inset, length, thickness = settings.registration
    areas = []
    for is_right, is_low in ((False, False), (True, False), (False, True), (True, True)):
        sizes = [(length + thickness / 2, thickness), (thickness, length + thickness / 2)]
        if settings.cutter == "silhouette" and is_right == is_low:
            sizes = [] if is_low else [(SQUARE + thickness, SQUARE + thickness)]
        edge = inset - thickness / 2  # the inset is to the middle of a line
        for wide, tall in sizes:
            x, y = page[0] - edge - wide if is_right else edge, page[1] - edge - tall if is_low else edge
            areas.append(Rect(x, y, wide, tall))
    return areas


def safe_margins(settings: PrintSettings) -> list[Size]:
    """Margins, across and down, that keep anything within them clear of the marks."""
    if not settings.cutter.startswith("silhouette"):
        return [(settings.margin, settings.margin)]
    inset, length, thickness = settings.registration
    narrow, wide = (
        max(settings.margin, inset + reach + CLEAR)
        for reach in (thickness / 2, max(length, SQUARE + thickness / 2))
    )
    return [(narrow, wide), (wide, narrow)]


def outlines(page: Size, pieces: Sequence[tuple[Piece, Rect]]) -> Outlines:
    folds = (line for piece, area in pieces for line in moved_lines(piece.folds, area.x, area.y))
    return Outlines(page, tuple(_contour(piece, area) for piece, area in pieces), tuple(folds))


def _contour(piece: Piece, area: Rect) -> Contour:
    if piece.is_rectangle and piece.kind in ("card", "aid"):
        radius = min(CORNER, min(piece.size) / 8)
    elif piece.front.shape == "round" and area.width == area.height:
        radius = area.width / 2
    else:
        return tuple((area.x + x, area.y + y) for x, y, _, _ in piece.cut_lines)
    centres = area.grown(-radius).corners
    return tuple(Arc(x, y, radius, start) for (x, y), start in zip(centres, (180, 270, 0, 90), strict=True))


def _ends(part: Point | Arc) -> tuple[Point, Point]:
    return (part.point(part.start), part.point(part.start + 90)) if isinstance(part, Arc) else (part, part)


def svg_text(sheet: Outlines) -> str:
    """On the sheet's own size: cuts in red, and folds in blue."""

    def steps(contour: Contour) -> Iterator[str]:
        for index, part in enumerate(contour):
            (x, y), (end_x, end_y) = _ends(part)
            yield f"{'L' if index else 'M'}{x:.3f} {y:.3f}"
            if isinstance(part, Arc):
                yield f"A{part.radius:.3f} {part.radius:.3f} 0 0 1 {end_x:.3f} {end_y:.3f}"

    def group(name: str, colour: str, paths: Sequence[str]) -> list[str]:
        start = f'<g id="{name}" fill="none" stroke="{colour}" stroke-width="0.1">'
        return [start, *(f'<path d="{path}"/>' for path in paths), "</g>"] if paths else []

    width, height = sheet.page
    size = f'width="{width:g}mm" height="{height:g}mm" viewBox="0 0 {width:g} {height:g}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>',
        *group("fold", "#0000ff", ["M{:.3f} {:.3f} L{:.3f} {:.3f}".format(*line) for line in sheet.folds]),
        *group("cut", "#ff0000", [f"{' '.join(steps(contour))} Z" for contour in sheet.cuts]),
        "</svg>\n",
    ]
    return "\n".join(lines)


def dxf_text(sheet: Outlines) -> str:
    """Release 12, in millimetres from the sheet's bottom-left corner, on the layers CUT and FOLD."""
    height = sheet.page[1]
    pairs: list[tuple[int, object]] = [(0, "SECTION"), (2, "HEADER"), (9, "$ACADVER"), (1, "AC1009")]
    pairs += [(9, "$INSUNITS"), (70, 4), (0, "ENDSEC"), (0, "SECTION"), (2, "ENTITIES")]

    def add(entity: str, layer: str, numbers: dict[int, float]) -> None:
        pairs.extend([(0, entity), (8, layer), (62, 1 if layer == "CUT" else 5)])  # red, or blue
        pairs.extend((code, f"{number:.4f}") for code, number in numbers.items())

    def add_line(layer: str, x1: float, y1: float, x2: float, y2: float) -> None:
        if math.dist((x1, y1), (x2, y2)) > 1e-6:
            add("LINE", layer, {10: x1, 20: height - y1, 11: x2, 21: height - y2})

    for line in sheet.folds:
        add_line("FOLD", *line)
    for contour in sheet.cuts:
        for part, following in zip(contour, (*contour[1:], contour[0]), strict=True):
            if isinstance(part, Arc):  # with y upwards, angles run the other way
                angles = {50: (-part.start - 90) % 360, 51: -part.start % 360}
                add("ARC", "CUT", {10: part.x, 20: height - part.y, 40: part.radius, **angles})
            add_line("CUT", *_ends(part)[1], *_ends(following)[0])
    return "".join(f"{code}\n{value}\n" for code, value in [*pairs, (0, "ENDSEC"), (0, "EOF")])
