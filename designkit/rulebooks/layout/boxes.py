"""Boxes of a known size, and ways to put them together. Nothing is drawn until the pages are settled.

Lengths are points, measured from a box's top-left corner.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from reportlab.pdfgen.canvas import Canvas

from designkit.graphics.colours import Colour
from designkit.graphics.sizes import INCH

MM = 72 / INCH


@dataclass(frozen=True)
class Box:
    width: float = 0
    height: float = 0
    parts: Sequence[tuple[float, float, "Box"]] = ()
    paint: Callable[[Canvas], None] | None = None  # under the parts, with the origin at the bottom left


def draw_box(canvas: Canvas, box: Box, x: float, top: float) -> None:
    if box.paint:
        canvas.saveState()
        canvas.translate(x, top - box.height)
        box.paint(canvas)
        canvas.restoreState()
    for right, down, part in box.parts:
        draw_box(canvas, part, x + right, top - down)


def beside(boxes: Sequence[Box], gap: float = 0, align: float = 0) -> Box:
    """Left to right. `align` runs from 0, tops level, to 1, bottoms level."""
    height = max((box.height for box in boxes), default=0)
    parts, x = [], 0.0
    for box in boxes:
        parts.append((x, (height - box.height) * align, box))
        x += box.width + gap
    return Box(x - gap if boxes else 0, height, parts)


def above(boxes: Sequence[Box], gap: float = 0, align: float = 0) -> Box:
    """Top to bottom. `align` runs from 0, flush left, to 1, flush right."""
    width = max((box.width for box in boxes), default=0)
    parts, y = [], 0.0
    for box in boxes:
        parts.append(((width - box.width) * align, y, box))
        y += box.height + gap
    return Box(width, y - gap if boxes else 0, parts)


def in_rows(boxes: Iterable[Box], width: float, gap: float, align: float = 0.5) -> Box:
    """Left to right in centred rows, each as full as the width allows."""
    rows: list[list[Box]] = [[]]
    for box in boxes:
        if rows[-1] and sum(other.width + gap for other in rows[-1]) + box.width > width:
            rows.append([])
        rows[-1].append(box)
    return above([beside(row, gap, align) for row in rows], gap, 0.5)


def pad(box: Box, x: float, y: float = 0) -> Box:
    return Box(box.width + 2 * x, box.height + 2 * y, [(x, y, box)])


def within(box: Box, width: float = 0, height: float = 0, across: float = 0.5, down: float = 0.5) -> Box:
    """The box in a space of at least this size."""
    width, height = max(width, box.width), max(height, box.height)
    return Box(width, height, [((width - box.width) * across, (height - box.height) * down, box)])


def plate(
    box: Box, fill: Colour | None = None, radius: float = 0, edge: Colour | None = None, dashed: bool = False
) -> Box:
    """The box on a coloured rectangle of its own size."""

    def paint(canvas: Canvas) -> None:
        if fill:
            canvas.setFillColorRGB(*fill[:3])
        if edge:
            canvas.setStrokeColorRGB(*edge[:3])
            canvas.setLineWidth(0.7)
            canvas.setDash([2.5, 2] if dashed else [])
        corner = min(radius, box.width / 2, box.height / 2)
        canvas.roundRect(0, 0, box.width, box.height, corner, stroke=bool(edge), fill=bool(fill))

    return Box(box.width, box.height, [(0, 0, box)], paint)


def scaled(box: Box, factor: float) -> Box:
    def paint(canvas: Canvas) -> None:
        canvas.scale(factor, factor)
        draw_box(canvas, box, 0, box.height)

    return Box(box.width * factor, box.height * factor, paint=paint)


def shrunk(box: Box, width: float, height: float = float("inf")) -> Box:
    """The box, made smaller if it does not fit."""
    if box.width <= width + 0.01 and box.height <= height + 0.01:
        return box
    return scaled(box, min(width / max(box.width, 1), height / max(box.height, 1)))


def largest(make: Callable[[float], Box], size: float, width: float, height: float) -> Box:
    """`make(size)`, or with a smaller size that fits. Unlike `shrunk`, this leaves labels legible."""
    for _ in range(6):
        box = make(size)
        excess = max(box.width / width, box.height / height)
        if excess <= 1:
            break
        size /= min(excess * 1.02, 1.6)
    return shrunk(box, width, height)
