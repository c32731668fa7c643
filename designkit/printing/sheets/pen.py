"""Lines and small print on a page, in millimetres from its top-left corner."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from designkit.graphics.pdf import draw_text
from designkit.printing.sheets.grid import Size
from designkit.printing.sheets.margins import Line
from designkit.text.fonts import Typeface

HAIRLINE = 0.25  # points


@dataclass(frozen=True)
class Pen:
    canvas: Canvas
    typeface: Typeface
    page_height: float

    def lines(self, lines: Iterable[Line], width: float = 0.3, grey: float = 0, dashed: bool = False) -> None:
        path = _path(tuple(lines), self.page_height)
        self.canvas.addLiteral(f"q {width} w {grey} G [{'3' if dashed else ''}] 0 d {path}S Q")

    def text(self, text: str, x: float, y: float, size: float, align: float = 0, grey: float = 0) -> None:
        """`y` is the baseline. `align` is 0 to start at `x`, 0.5 to centre on it and 1 to end there."""
        self.canvas.setFillGray(grey)
        draw_text(self.canvas, self.typeface, text, *self._at(x - align * self.width(text, size), y), size)

    def width(self, text: str, size: float) -> float:
        return self.typeface.width(text) * size / mm

    @contextmanager
    def at(self, x: float, y: float, turn: float = 0) -> Iterator["Pen"]:
        """A pen whose origin is here, turned anticlockwise."""
        self.canvas.saveState()
        self.canvas.translate(*self._at(x, y))
        if turn:
            self.canvas.rotate(turn)
        yield Pen(self.canvas, self.typeface, 0)
        self.canvas.restoreState()

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return x * mm, (self.page_height - y) * mm


@lru_cache(maxsize=16)  # every sheet has the same ruler and marks
def _path(lines: tuple[Line, ...], height: float) -> str:
    return "".join(
        f"{x1 * mm:.2f} {(height - y1) * mm:.2f} m {x2 * mm:.2f} {(height - y2) * mm:.2f} l\n"
        for x1, y1, x2, y2 in lines
    )


@contextmanager
def new_page(canvas: Canvas, typeface: Typeface, page: Size) -> Iterator[Pen]:
    canvas.setPageSize((page[0] * mm, page[1] * mm))
    yield Pen(canvas, typeface, page[1])
    canvas.showPage()


def ask_for_true_size(canvas: Canvas, title: str, flip: str | None) -> None:
    """Preset the print dialog, in the viewers that support it: no scaling, and one side or two."""
    canvas.setTitle(title)
    canvas.setCreator("designkit")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", f"DuplexFlip{flip.title()}Edge" if flip else "Simplex")
