"""The card's cut edge: what touches it is carried on outwards, and the trimmed card looks the same."""

import math
from collections.abc import Sequence

from designkit.graphics.geometry import Matrix, Point, Rect, outline

REACH = 25.0  # further than any bleed; drawing clips it to the bleed that was asked for
_TOUCH = 0.15  # closer than any blade cuts

_Side = tuple[float, float, float]  # the outward normal, and the side's distance along it


def _sides(points: Sequence[Point]) -> list[_Side]:
    sides = []
    for (x, y), (next_x, next_y) in zip(points, [*points[1:], points[0]], strict=True):
        length = math.hypot(next_x - x, next_y - y)
        nx, ny = (next_y - y) / length, (x - next_x) / length
        sides.append((nx, ny, nx * x + ny * y))
    return sides


class Edge:
    def __init__(self, shape: str, width: float, height: float) -> None:
        self.box = Rect(0, 0, width, height)
        self.round = shape == "round"
        self._well_inside = Rect(1, 1, width - 2, height - 2) if shape != "hex" else Rect(0, 0, -1, -1)
        self._sides = _sides(outline("rect" if self.round else shape, width, height))
        self._touchable = _sides(self.box.corners) + (self._sides if shape == "hex" else [])

    def depth(self, point: Point) -> float:
        """How far inside the cut a point lies."""
        x, y = point
        if self.round:
            rx, ry = self.box.centre
            return (1 - math.hypot(x / rx - 1, y / ry - 1)) * min(rx, ry)
        return min(distance - nx * x - ny * y for nx, ny, distance in self._sides)

    def _outwards(self, start: Point, end: Point, matrix: Matrix) -> Point | None:
        """If a line lies along the edge, the step that leads away from the card, in the line's own space."""
        (ax, ay), (bx, by) = matrix.apply(start), matrix.apply(end)
        for nx, ny, distance in self._touchable:
            gaps = distance - nx * ax - ny * ay, distance - nx * bx - ny * by
            if max(gaps) <= _TOUCH and abs(gaps[0] - gaps[1]) <= _TOUCH:
                reach = REACH / matrix.scale**2
                return (matrix.a * nx + matrix.b * ny) * reach, (matrix.c * nx + matrix.d * ny) * reach
        return None

    def reaches(self, box: Rect, matrix: Matrix) -> tuple[float, float, float, float]:
        """How far each side of a box runs on: top, right, bottom, left."""
        corners = box.corners
        if all(self._well_inside.holds(matrix.apply(corner)) for corner in corners[::2]):
            return 0, 0, 0, 0  # every side has one of these two corners
        top, right, bottom, left = (
            max(0.0, round(step[0] * dx + step[1] * dy, 3))
            if (step := self._outwards(corners[index], corners[(index + 1) % 4], matrix))
            else 0.0
            for index, (dx, dy) in enumerate([(0, -1), (1, 0), (0, 1), (-1, 0)])
        )
        return top, right, bottom, left

    def polygon(self, points: Sequence[Point], matrix: Matrix) -> list[Point]:
        """The polygon with a flap on each side that lies along the edge."""
        steps = [self._outwards(a, b, matrix) for a, b in zip(points, [*points[1:], points[0]], strict=True)]
        result = []
        for index, (x, y) in enumerate(points):
            before, after = steps[index - 1], steps[index]
            if before and after:
                corner = [] if before == after else [(before[0] + after[0], before[1] + after[1])]
                moves = [before, *corner, after]
            else:
                moves = [step for step in (before, (0.0, 0.0), after) if step]
            result += [(x + dx, y + dy) for dx, dy in moves]
        return result

    def line(self, start: Point, end: Point, matrix: Matrix) -> list[Point]:
        """The line, longer at each end that is on the edge."""
        length = math.dist(start, end) * matrix.scale

        def run_on(point: Point, other: Point) -> Point:
            if not length or self.depth(matrix.apply(point)) > _TOUCH:
                return point
            share = REACH / length
            return point[0] + (point[0] - other[0]) * share, point[1] + (point[1] - other[1]) * share

        return [run_on(start, end), run_on(end, start)]

    def is_rim(self, box: Rect, matrix: Matrix) -> bool:
        """Whether the ellipse in a box is the edge of a round token."""
        return self.round and all(self.reaches(box, matrix))


def with_bleed(shape: str, width: float, height: float, bleed: float) -> list[Point]:
    """The cut line, moved outwards."""
    points = outline(shape, width, height)
    sides = _sides(points)
    moved = []
    for index, (x, y) in enumerate(points):
        (ax, ay, _), (bx, by, _) = sides[index - 1], sides[index]
        mitre = bleed / (1 + ax * bx + ay * by)
        moved.append((x + (ax + bx) * mitre, y + (ay + by) * mitre))
    return moved
