"""SVG path data as a path of the display list."""

from functools import lru_cache

from designkit.errors import DesignError
from designkit.graphics.geometry import Point, Rect, VectorPath, bounds, step

MAX_LENGTH = 100_000
_STEP_NAMES = {"qCurveTo": "curveTo", "closePath": "close"}  # where those of fontTools differ


@lru_cache(maxsize=256)
def parse_svg_path(data: str) -> tuple[VectorPath, Rect]:
    """The path, and a box that holds it."""
    from fontTools.pens.recordingPen import RecordingPen
    from fontTools.svgLib.path import parse_path

    if len(data) > MAX_LENGTH:
        raise DesignError(f"a path may have at most {MAX_LENGTH:,} characters", remedy="Make it an SVG file.")
    pen = RecordingPen()
    path = []
    seen: list[Point] = []
    try:
        parse_path(data, pen)
        for verb, points in pen.value:
            if verb == "qCurveTo":  # PDF has only cubic curves
                (x, y), end = points
                points = [((a + 2 * x) / 3, (b + 2 * y) / 3) for a, b in (seen[-1], end)] + [end]
            seen += points
            if verb != "endPath":
                path.append(
                    step(_STEP_NAMES.get(verb, verb), *(value for point in points for value in point))
                )
        if pen.value[0][0] == "moveTo" and all(abs(value) < 1e5 for point in seen for value in point):
            return tuple(path), bounds(seen)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        pass
    raise DesignError("this is not a path", remedy='Write it as in SVG: d="M 0 0 L 10 0 Q 10 10 0 10 Z".')
