"""A light version of any card: areas become outlines, and light on dark becomes dark on white."""

from collections.abc import Iterable, Sequence

from designkit.graphics.bleed import with_bleed
from designkit.graphics.colours import WHITE, Colour, average
from designkit.graphics.display_list import ImageMark, Layer, Mark, Shape, TextMark
from designkit.graphics.geometry import Matrix, Rect, bounds, polygon_path, rect_path
from designkit.graphics.images import recoloured

_DETAIL = 6.0  # mm: a shape that fits in this is a pip or an eye, and stays solid
_STROKE = 1.8  # mm: a shape this thin is as good as a line
_LARGE_ICON = 14.0
_LINE = 0.25
_PALE = 0.85
_GREY = Colour(0.2, 0.2, 0.2)
_FAINT = 0.3  # what is more transparent than this is ornament
_ART = 0.35  # how much of a picture's ink is kept
_FRAME = 1.6  # mm from the cut

# The dark areas so far, on the card; None for one that stays solid.
_Backgrounds = list[tuple[Rect, Colour | None]]


def save_ink(marks: Sequence[Mark], shape: str, width: float, height: float) -> list[Mark]:
    """A coloured background becomes a thin frame, for its colour may be what tells the suits apart."""
    backgrounds: _Backgrounds = []
    light = _light_marks(marks, Matrix(), backgrounds)
    card = Rect(0, 0, width, height)
    if colour := next(
        (
            colour
            for area, colour in reversed(backgrounds)
            if all(area.holds(corner, 0.2) for corner in card.corners)
        ),
        None,
    ):
        frame = polygon_path(with_bleed(shape, width, height, -_FRAME))
        if shape == "rect":
            frame = rect_path(card.grown(-_FRAME), [2] * 4)
        light.append(Shape(frame, card, None, colour, 2 * _LINE))
    return light


def _light_marks(marks: Iterable[Mark], matrix: Matrix, backgrounds: _Backgrounds) -> list[Mark]:
    light: list[Mark] = []
    for mark in marks:
        if isinstance(mark, Layer):
            if mark.opacity > _FAINT:
                inner = _light_marks(mark.marks, mark.matrix.within(matrix), backgrounds)
                light.append(mark._replace(marks=tuple(inner)))
        elif isinstance(mark, ImageMark):
            if tint := mark.bitmap.tint:  # a white icon would vanish with its background
                mark = mark._replace(
                    bitmap=recoloured(mark.bitmap, _readable(tint, mark.box, matrix, backgrounds))
                )
            small = max(mark.box[2:]) * matrix.scale < _LARGE_ICON
            light.append(mark if small else Layer((mark,), opacity=_ART))
        elif isinstance(mark, Shape):
            light += _shape(mark, matrix, backgrounds)
        elif isinstance(mark, TextMark):
            light += _text(mark, matrix, backgrounds)
    return light


def _readable(colour: Colour, box: Rect, matrix: Matrix, backgrounds: _Backgrounds) -> Colour:
    """White on red turns red, so that the card keeps its colour."""
    if colour.luminance > 0.5:
        centre = matrix.apply(box.centre)
        under = next((under for area, under in reversed(backgrounds) if area.holds(centre)), _GREY)
        if under is None:
            return colour
        if colour.luminance > _PALE:
            colour = under
    return colour.shade(min(0.5, colour.luminance))._replace(alpha=1)


def _shape(shape: Shape, matrix: Matrix, backgrounds: _Backgrounds) -> list[Mark]:
    line = _LINE / matrix.scale
    fill = average(shape.fill) if shape.fill else None
    stroke = shape.stroke if shape.stroke and shape.stroke.alpha > _FAINT and shape.stroke_width else None
    if stroke:
        stroke = _readable(stroke, shape.box, matrix, backgrounds)
    shape = shape._replace(fill=None, stroke=stroke, stroke_width=min(shape.stroke_width, 1.6 * line))
    if fill and fill.alpha > _FAINT and not shape.even_odd:
        area = bounds(map(matrix.apply, shape.box.corners))
        if min(area[2:]) <= _STROKE and fill.luminance > _PALE and not stroke:  # a white dot, or an underline
            return [shape._replace(fill=_readable(fill, shape.box, matrix, backgrounds))]
        if max(area[2:]) <= _DETAIL and fill.luminance <= _PALE:
            if fill.luminance < 0.5:
                backgrounds.append((area, None))
            return [shape._replace(fill=fill)]
        shape = shape._replace(fill=WHITE._replace(alpha=fill.alpha))
        if fill.luminance <= _PALE:
            backgrounds.append((area, fill))
        if not stroke:
            edge = (
                fill
                if fill.luminance <= _PALE
                else _readable(fill, shape.box, matrix, backgrounds).lighten(0.5)
            )
            shape = shape._replace(stroke=edge.shade(min(0.75, edge.luminance)), stroke_width=line, dash=())
    return [shape] if shape.fill or shape.stroke else []


def _text(text: TextMark, matrix: Matrix, backgrounds: _Backgrounds) -> list[Mark]:
    if (fill := average(text.fill)).alpha <= _FAINT:
        return []
    if text.outline and fill.luminance > _PALE:
        fill = text.outline
    box, fill = text.box, _readable(fill, text.box, matrix, backgrounds)
    runs = tuple(
        run._replace(colour=run.colour and _readable(run.colour, box, matrix, backgrounds))
        for run in text.runs
    )
    if runs and runs[0].size * matrix.scale >= _LARGE_ICON * 1.2:
        return [TextMark(runs, box, fill.lighten(0.9), fill, 1.6 * _LINE / matrix.scale)]
    return [TextMark(runs, box, fill)]
