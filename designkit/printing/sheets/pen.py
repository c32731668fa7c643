"""Lines, small print and faces on a page, in millimetres from its top-left corner."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from math import inf

from designkit.graphics.colours import Colour
from designkit.graphics.display_list import Layer, Mark, Shape, TextMark
from designkit.graphics.geometry import Rect, VectorPath, origin_at, polygon_path
from designkit.graphics.sizes import POINT
from designkit.printing.sheets.margins import Line
from designkit.text.fonts import Typeface
from designkit.text.lines import wrap
from designkit.text.markup import Span
from designkit.text.paragraphs import Paragraph, TypeStyle, to_paragraphs
from designkit.text.placing import place_line

HAIRLINE = 0.25  # points


@dataclass(frozen=True)
class Pen:
    """Collects marks. The widths of lines and the sizes of type are in points."""

    typeface: Typeface
    marks: list[Mark] = field(default_factory=list)

    def lines(self, lines: Iterable[Line], width: float = 0.3, grey: float = 0, dashed: bool = False) -> None:
        if path := _path(tuple(lines)):
            stroke = Colour(grey, grey, grey), width * POINT, (3 * POINT,) * dashed
            self.marks.append(Shape(path, Rect(0, 0, 0, 0), None, *stroke, round_ends=False))

    def text(self, text: str, x: float, y: float, size: float, align: float = 0, grey: float = 0) -> None:
        """`y` is the baseline. `align` is 0 to start at `x`, 0.5 to centre on it and 1 to end there."""
        width, em = self.width(text, size), size * POINT
        left = x - align * width
        runs = [run for line in wrap(self._set(text), inf) for run in place_line(line, em, left, y)[0]]
        self.marks.append(
            TextMark(tuple(runs), Rect(left, y - 0.7 * em, width, 0.7 * em), Colour(*[grey] * 3))
        )

    def width(self, text: str, size: float) -> float:
        return sum(paragraph.offsets[-1] for paragraph in self._set(text)) * (size * POINT)

    def _set(self, text: str) -> tuple[Paragraph, ...]:
        return to_paragraphs((Span(text.replace("\n", " ")),), TypeStyle(self.typeface))

    @contextmanager
    def at(self, x: float, y: float, degrees: float = 0) -> Iterator["Pen"]:
        """A pen whose origin is here, turned anticlockwise."""
        yield (inner := Pen(self.typeface))
        self.marks.append(Layer(tuple(inner.marks), origin_at(x, y, -degrees)))


@lru_cache(maxsize=16)  # every sheet has the same ruler and marks
def _path(lines: tuple[Line, ...]) -> VectorPath:
    return tuple(step for line in lines for step in polygon_path([line[:2], line[2:]], closed=False))
