"""Boxes of a known size, and ways to put them together. Nothing is drawn until the pages are settled.

Lengths are points, measured from a box's top-left corner.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from designkit.graphics.colours import Colour
from designkit.graphics.display_list import Layer, Mark, Shape
from designkit.graphics.geometry import Matrix, Rect, rect_path
from designkit.graphics.sizes import INCH

MM = 72 / INCH


@dataclass(frozen=True)
class Box:
    width: float = 0
    height: float = 0
    parts: Sequence[tuple[float, float, "Box"]] = ()
    paint: Callable[[], Iterable[Mark]] | None = None  # what lies under the parts
    scale: float = 1  # of its parts
    keeps_sides: bool = False  # its left stays on the left in a right-to-left book


def box_marks(box: Box, x: float = 0, y: float = 0) -> Iterator[Mark]:
    """The display list of a box whose top-left corner is here."""
    if box.paint and (marks := tuple(box.paint())):
        yield Layer(marks, Matrix(e=x, f=y))
    if box.scale != 1:
        inner = tuple(box_marks(Box(parts=box.parts)))
        yield Layer(inner, Matrix(box.scale, 0, 0, box.scale, x, y))
        return
    for right, down, part in box.parts:
        yield from box_marks(part, x + right, y + down)


def mirrored(box: Box) -> Box:
    """With its parts in the opposite order. A box without parts, such as a line or a card, stays readable."""
    if box.keeps_sides or not box.parts:
        return box

    def paint() -> Iterator[Mark]:
        if box.paint:
            yield Layer(tuple(box.paint()), Matrix(-1, 0, 0, 1, box.width, 0))

    parts = [(box.width / box.scale - x - part.width, y, mirrored(part)) for x, y, part in box.parts]
    return replace(box, parts=parts, paint=paint)


def beside(boxes: Sequence[Box], gap: float = 0, align: float = 0) -> Box:
    """Left to right. `align` runs from 0, tops level, to 1, bottoms level."""
    height = max((box.height for box in boxes), default=0)
    *lefts, right = accumulate((box.width + gap for box in boxes), initial=0.0)
    parts = [(x, (height - box.height) * align, box) for x, box in zip(lefts, boxes, strict=True)]
    return Box(right - gap if boxes else 0, height, parts)


def above(boxes: Sequence[Box], gap: float = 0, align: float = 0) -> Box:
    """Top to bottom. `align` runs from 0, flush left, to 1, flush right."""
    width = max((box.width for box in boxes), default=0)
    *tops, bottom = accumulate((box.height + gap for box in boxes), initial=0.0)
    parts = [((width - box.width) * align, y, box) for y, box in zip(tops, boxes, strict=True)]
    return Box(width, bottom - gap if boxes else 0, parts)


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

    def paint() -> Iterator[Mark]:
        area = Rect(0, 0, box.width, box.height)
        radii = [max(radius, 0.001)] * 4  # viewers thicken a plain rectangle to whole pixels
        if fill or edge:
            yield Shape(rect_path(area, radii), area, fill, edge, 0.7, (2.5, 2) * dashed)

    return Box(box.width, box.height, [(0, 0, box)], paint)


def shrunk(box: Box, width: float, height: float = float("inf")) -> Box:
    """The box, made smaller if it does not fit."""
    if box.width <= width + 0.01 and box.height <= height + 0.01:
        return box
    scale = min(width / max(box.width, 1), height / max(box.height, 1))
    return Box(box.width * scale, box.height * scale, [(0, 0, box)], scale=scale)


def largest(make: Callable[[float], Box], size: float, width: float, height: float) -> Box:
    """`make(size)`, or with a smaller size that fits. Unlike `shrunk`, this leaves labels legible."""
    for _ in range(6):
        box = make(size)
        excess = max(box.width / width, box.height / height)
        if excess <= 1:
            break
        size /= min(excess * 1.02, 1.6)
    return shrunk(box, width, height)
