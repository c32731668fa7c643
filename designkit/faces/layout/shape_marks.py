"""The marks of rectangles, circles, polygons, paths and lines."""

from designkit.faces.layout.attributes import Element
from designkit.faces.layout.flow import STROKE_WIDTH
from designkit.graphics.bleed import Edge
from designkit.graphics.colours import Colour, Paint
from designkit.graphics.display_list import Layer, Mark, Shape
from designkit.graphics.geometry import (
    Matrix,
    Rect,
    VectorPath,
    bounds,
    ellipse_path,
    polygon_path,
    rect_path,
    regular_polygon,
)


def bleeding_path(element: Element, box: Rect, reaches: tuple[float, ...]) -> VectorPath:
    """A rounded box that runs on past the edge, where its corners are therefore square."""
    radius = min(element.length("radius", min(box[2:])), min(box[2:]) / 2)
    radii = [0.0 if reaches[corner] or reaches[corner - 1] else radius for corner in range(4)]
    return rect_path(box.grown(*reaches), radii)


def shape_marks(element: Element, box: Rect, matrix: Matrix, edge: Edge, ink: Colour) -> list[Mark]:
    """A shape, or the background of a container."""
    tag, values = element.tag, element.values
    fill: Paint | None = values.get("fill")
    stroke = values.get("stroke", ink if tag == "line" else None)
    if fill is None and stroke is None:
        return []
    pen = stroke, element.length("stroke-width", box.width, STROKE_WIDTH), values.get("dash", ())

    if tag == "path":
        path, extent = values["d"]
        return [Layer((Shape(path, extent, fill, *pen),), Matrix(e=box.x, f=box.y))]
    if tag == "line":
        across = 0.0 if "x2" in values or "y2" in values else box.width
        x, y = element.length("x1", box.width), element.length("y1", box.height)
        end = (
            box.x + element.length("x2", box.width, across or x),
            box.y + element.length("y2", box.height, y),
        )
        points = edge.line((box.x + x, box.y + y), end, matrix)
        return [Shape(polygon_path(points, closed=False), bounds(points), None, *pen)]

    if tag == "polygon":
        if "points" in values:
            points = [(box.x + x.of(box.width), box.y + y.of(box.height)) for x, y in values["points"]]
            box = bounds(points)
        else:
            points = regular_polygon(box, int(values["sides"]), values.get("inner"))
        own, running_on = polygon_path(points), polygon_path(edge.polygon(points, matrix))
    elif tag == "circle":
        own = ellipse_path(box)
        running_on = rect_path(box.grown(*edge.reaches(box, matrix))) if edge.is_rim(box, matrix) else own
    else:
        own = bleeding_path(element, box, (0, 0, 0, 0)) if stroke else ()
        running_on = bleeding_path(element, box, edge.reaches(box, matrix))
    if stroke is None or own == running_on:
        return [Shape(running_on, box, fill, *pen)]
    # A border along the edge stays where it is, and the bleed takes its colour.
    return [Shape(running_on + own, box, stroke, even_odd=True), Shape(own, box, fill, *pen)]
