"""A piece larger than the paper, as overlapping parts with marks to join them by, and a key."""

import math
from dataclasses import dataclass

from designkit.errors import DesignError
from designkit.graphics.colours import Colour
from designkit.graphics.display_list import Shape
from designkit.graphics.geometry import Rect, rect_path
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.grid import TOLERANCE, Size, pages_of
from designkit.printing.sheets.margins import CLEARANCE, MARK, Line
from designkit.printing.sheets.pen import Pen
from designkit.printing.sheets.pieces import Piece
from designkit.project.translations import Words

_MARKS = CLEARANCE + MARK  # the room that marks take on each side of a part
_KEY = 13.0  # the height of the key, above the part
_SMALL_PRINT = 3.5  # for the footer, and for the ruler
_LEAST_STEP = 20.0
HOW = "At each join, cut one part from mark to mark, and glue it over the other. Trim the outer edges last."


@dataclass(frozen=True)
class BoardPart:
    page: Size
    column: int  # from 0
    row: int
    columns: int
    rows: int
    own: Rect  # of the piece, between this part's joins
    shown: Rect  # the same, with overlap and bleed
    origin: tuple[float, float]  # where the piece's top-left corner would be on the page

    @property
    def number(self) -> int:
        return self.row * self.columns + self.column + 1

    @property
    def frame(self) -> Rect:
        """All that it covers on the page."""
        marked = self.shown.moved(*self.origin).grown(_MARKS)
        return Rect(marked.x, marked.y - _KEY, marked.width, marked.height + _KEY)


def split(piece: Piece, settings: PrintSettings) -> list[BoardPart]:
    """The fewest parts, all of one size, in reading order. Each runs half the overlap past a join."""
    (width, height), beyond = piece.size, max(settings.overlap / 2, settings.bleed)
    plans = []
    for page in pages_of(settings.paper, settings.orientation):
        across, down = (side - 2 * (settings.margin + _MARKS + beyond) for side in page)
        down -= _KEY + 2 * _SMALL_PRINT
        if min(across, down) >= _LEAST_STEP:
            plans.append((math.ceil(width / across - TOLERANCE), math.ceil(height / down - TOLERANCE), page))
    if not plans:
        raise DesignError(
            f"{piece.name} is {width:.4g} × {height:.4g} mm, and this paper is too small for its parts.",
            remedy="Choose a larger --paper, or a smaller --margin or --overlap.",
        )
    columns, rows, page = min(plans, key=lambda plan: plan[0] * plan[1])
    wide, tall = width / columns, height / rows
    parts = []
    for row in range(rows):
        for column in range(columns):
            own = Rect(column * wide, row * tall, wide, tall)
            left, top, right, bottom = (
                settings.overlap / 2 if is_join else settings.bleed
                for is_join in (column > 0, row > 0, column < columns - 1, row < rows - 1)
            )
            shown = Rect(own.x - left, own.y - top, wide + left + right, tall + top + bottom)
            origin = (page[0] - wide) / 2 - own.x, (page[1] - tall + _KEY) / 2 - own.y
            parts.append(BoardPart(page, column, row, columns, rows, own, shown, origin))
    return parts


def draw_guides(pen: Pen, part: BoardPart, name: str, say: Words) -> None:
    """A mark at each end of the part's four cuts, and the key."""
    own, shown, frame = part.own.moved(*part.origin), part.shown.moved(*part.origin), part.frame
    level = [(y1, x1, y2, x2) for x1, y1, x2, y2 in _upright_marks(own.transposed(), shown.transposed())]
    pen.lines(_upright_marks(own, shown) + level, 0.5)
    # A narrow part leaves the key as much room as the page has.
    left = min(own.x, max(10, part.page[0] / 2 - 70))
    room = part.page[0] - 2 * left
    scale = min((_KEY - 1) / part.rows / own.height, 0.3 * room / part.columns / own.width)
    _draw_key(pen, part, Rect(left, frame.y, own.width * scale, own.height * scale))
    left += (indent := part.columns * own.width * scale + 3)
    title = say("{name}: part {n} of {total}", name=name[:80], n=part.number, total=part.columns * part.rows)
    for text, size, down in ((title, 11, 4.5), (say(HOW), 7.5, 9.5)):
        pen.text(text, left, frame.y + down, min(size, (room - indent) / pen.width(text, 1)), grey=0.15)


def _upright_marks(own: Rect, shown: Rect) -> list[Line]:
    tops = shown.y - _MARKS, shown.bottom + CLEARANCE
    return [(x, top, x, top + MARK) for x in (own.x, own.right) for top in tops]


def _draw_key(pen: Pen, part: BoardPart, first: Rect) -> None:
    """A map of all the parts, with this one dark."""
    dark = Colour(0.25, 0.25, 0.25)
    for number in range(1, part.columns * part.rows + 1):
        row, column = divmod(number - 1, part.columns)
        cell, is_this = first.moved(column * first.width, row * first.height), number == part.number
        pen.marks.append(Shape(rect_path(cell), cell, dark if is_this else None, dark, 0.15))
        if min(cell.width, cell.height) >= 3.5:
            x, y = cell.centre
            pen.text(str(number), x, y + 0.75, 6, align=0.5, grey=1 if is_this else 0.25)
