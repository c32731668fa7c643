"""Single lines of plain text for the display list, such as a sheet's footer."""

from math import inf

from designkit.graphics.colours import BLACK, Colour
from designkit.graphics.display_list import TextMark
from designkit.graphics.geometry import Rect
from designkit.text.fonts import Typeface
from designkit.text.lines import Line, wrap
from designkit.text.markup import Span
from designkit.text.paragraphs import TypeStyle, to_paragraphs
from designkit.text.placing import place_line


def label_width(text: str, typeface: Typeface, size: float) -> float:
    return sum(line.width for line in _lines(text, typeface)) * size


def label(
    text: str, typeface: Typeface, size: float, x: float, y: float, colour: Colour = BLACK, align: float = 0
) -> TextMark:
    """`size` is in mm and `y` is the baseline. `align` runs from 0, starting at `x`, to 1, ending there."""
    width = label_width(text, typeface, size)
    left = x - align * width
    runs = [run for line in _lines(text, typeface) for run in place_line(line, size, left, y)[0]]
    return TextMark(tuple(runs), Rect(left, y - 0.7 * size, width, 0.7 * size), colour)


def _lines(text: str, typeface: Typeface) -> list[Line]:
    """One, or none for a blank text."""
    return wrap(to_paragraphs((Span(text.replace("\n", " ")),), TypeStyle(typeface)), inf)
