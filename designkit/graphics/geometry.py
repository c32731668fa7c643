"""Boxes, turns and outlines, in millimetres with y downwards."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

Point = tuple[float, float]
# Each step is a method of ReportLab's paths (moveTo, lineTo, curveTo, rect or close), with its numbers.
Step = tuple[str, tuple[float, ...]]
VectorPath = tuple[Step, ...]
_KAPPA = 0.5523  # a Bézier curve with handles this long is a quarter circle


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def corners(self) -> list[Point]:
        """Clockwise from the top left, so that the sides run top, right, bottom, left."""
        x, y, width, height = self
        return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]

    @property
    def limits(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom."""
        return self.x, self.y, self.right, self.bottom

    def moved(self, across: float, down: float) -> "Rect":
        return self._replace(x=self.x + across, y=self.y + down)

    def transposed(self) -> "Rect":
        return Rect(self.y, self.x, self.height, self.width)

    def grown(self, *sides: float) -> "Rect":
        """By one length all round, or by four: top, right, bottom and left."""
        top, right, bottom, left = (sides * 4)[:4]
        width, height = self.width + left + right, self.height + top + bottom
        return Rect(self.x - left, self.y - top, max(0.0, width), max(0.0, height))

    def holds(self, point: Point, slack: float = 0.0) -> bool:
        x, y = point
        return -slack <= x - self.x <= self.width + slack and -slack <= y - self.y <= self.height + slack


class Matrix(NamedTuple):
    """A transformation, as PDF's six numbers."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    @property
    def scale(self) -> float:
        """Of a matrix that scales both ways alike, as those of templates do."""
        return math.hypot(self.a, self.b)

    def apply(self, point: Point) -> Point:
        x, y = point
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def within(self, outer: "Matrix") -> "Matrix":
        linear = outer._replace(e=0, f=0)
        return Matrix(*linear.apply(self[0:2]), *linear.apply(self[2:4]), *outer.apply(self[4:6]))


def turn(degrees: float, centre: Point) -> Matrix:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, y = centre
    return Matrix(cos, sin, -sin, cos, x - x * cos + y * sin, y - x * sin - y * cos)


def origin_at(x: float, y: float, degrees: float) -> Matrix:
    """Moves the origin here, and turns clockwise about it."""
    return turn(degrees, (0, 0))._replace(e=x, f=y)


def centred(centre: Point, width: float, height: float) -> Rect:
    return Rect(centre[0] - width / 2, centre[1] - height / 2, width, height)


def bounds(points: Iterable[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def step(name: str, *numbers: float) -> Step:
    """Rounded, so that a face has the same key on every machine."""
    return name, tuple(round(number, 4) + 0.0 for number in numbers)


def polygon_path(points: Sequence[Point], closed: bool = True) -> VectorPath:
    steps = tuple(step("lineTo" if index else "moveTo", *point) for index, point in enumerate(points))
    return (*steps, step("close")) if closed else steps


def rect_path(box: Rect, radii: Sequence[float] = (0, 0, 0, 0)) -> VectorPath:
    if not any(radii):
        return (step("rect", *box),)
    limit = min(box.width, box.height) / 2
    return _rounded(box, tuple((min(radius, limit), min(radius, limit)) for radius in radii))


def ellipse_path(box: Rect) -> VectorPath:
    return _rounded(box, ((box.width / 2, box.height / 2),) * 4)


@lru_cache(maxsize=4096)
def _rounded(box: Rect, radii: tuple[Point, ...]) -> VectorPath:
    path, rest = [], 1 - _KAPPA
    headings = [(0, -1), (1, 0), (0, 1), (-1, 0), (0, -1)]
    for index, ((x, y), (rx, ry)) in enumerate(zip(box.corners, radii, strict=True)):
        (ax, ay), (bx, by) = ((dx * rx, dy * ry) for dx, dy in headings[index : index + 2])
        path.append(step("lineTo" if index else "moveTo", x - ax, y - ay))
        path.append(
            step("curveTo", x - ax * rest, y - ay * rest, x + bx * rest, y + by * rest, x + bx, y + by)
        )
    return (*path, step("close"))


def regular_polygon(box: Rect, sides: int, inner: float | None = None) -> list[Point]:
    """Corners round the ellipse in `box`, from the top. With `inner`, a star of that many points."""
    reaches = [1.0] * sides if inner is None else [1.0, inner] * sides
    (x, y), angle = box.centre, math.tau / len(reaches)
    return [
        (x + math.sin(n * angle) * reach * box.width / 2, y - math.cos(n * angle) * reach * box.height / 2)
        for n, reach in enumerate(reaches)
    ]


def outline(shape: str, width: float, height: float) -> list[Point]:
    """The cut line as a polygon, clockwise. A hexagon has its points on the longer axis."""
    if shape == "round":
        return regular_polygon(Rect(0, 0, width, height), 96)
    if shape == "hex":
        unit = [(0.5, 0.0), (1, 0.25), (1, 0.75), (0.5, 1), (0, 0.75), (0, 0.25)]
        if width >= height:
            unit = [(1 - y, x) for x, y in unit]
        return [(x * width, y * height) for x, y in unit]
    return Rect(0, 0, width, height).corners


def cut_path(shape: str, width: float, height: float, radius: float) -> VectorPath:
    """The edge of a piece once it is cut out. `radius` is that of a rectangle's corners."""
    if shape == "rect":
        return rect_path(Rect(0, 0, width, height), [radius] * 4)
    return polygon_path(outline(shape, width, height))


def fair_shares(wishes: Sequence[float], room: float, claims: Sequence[float] = ()) -> list[float]:
    """The room shared by claim, or equally. What one does not wish for goes to the others."""
    claims, shares = claims or [1] * len(wishes), [0.0] * len(wishes)
    unmet = sum(claims)
    for at in sorted(
        (at for at, claim in enumerate(claims) if claim), key=lambda at: wishes[at] / claims[at]
    ):
        shares[at] = min(wishes[at], max(0.0, room) * claims[at] / max(unmet, claims[at]))
        room, unmet = room - shares[at], unmet - claims[at]
    return shares
