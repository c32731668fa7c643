"""Single lines of plain text for the display list, such as a sheet's footer."""

from designkit.graphics.colours import BLACK, Colour
from designkit.graphics.display_list import Run, TextMark
from designkit.graphics.geometry import Rect
from designkit.text.fonts import Typeface, glyphs_of, text_width


def label_width(text: str, typeface: Typeface, size: float) -> float:
    return typeface.width(text) * size


def label(
    text: str, typeface: Typeface, size: float, x: float, y: float, colour: Colour = BLACK, align: float = 0
) -> TextMark:
    """`size` is in mm and `y` is the baseline. `align` runs from 0, starting at `x`, to 1, ending there."""
    width = label_width(text, typeface, size)
    left = x = x - align * width
    runs = []
    for font, characters in typeface.runs(text):
        runs.append(Run(glyphs_of(characters, font), font, size, x, y))
        x += text_width(characters, font) * size
    return TextMark(tuple(runs), Rect(left, y - 0.7 * size, width, 0.7 * size), colour)
