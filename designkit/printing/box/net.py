"""The flat shape of a tuck box, seen from outside. Its walls run side, back, side, front."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from designkit.graphics.geometry import Point, Rect, bounds
from designkit.printing.box.contents import Stack
from designkit.printing.sheets.margins import Line
from designkit.printing.sheets.pieces import tab_tips

ROOM, DEPTH_ROOM = 2.0, 1.0  # beside and above the deck, and in front of it: home folds are not exact
LEAST_DEPTH = 5.0  # a thinner wall cannot be folded by hand
TONGUE = 12.7
NOTCH = (12.7, 5.8)  # for the thumb: its width and depth
HEAVY = 26.0  # from this depth the bottom is glued, since a tucked one would fall open
WHOLE, HALVES = [("side", "back", "side", "front")], [("side", "back"), ("side", "front")]


@dataclass(frozen=True)
class TuckBox:
    """From fold to fold, in millimetres."""

    width: float
    height: float
    depth: float

    @classmethod
    def around(cls, stack: Stack) -> "TuckBox":
        return cls(stack.width + ROOM, stack.height + ROOM, max(LEAST_DEPTH, stack.thickness + DEPTH_ROOM))

    @property
    def has_glued_bottom(self) -> bool:
        return self.depth >= HEAVY


class Panel(NamedTuple):
    side: str  # front, back, side, top or bottom
    area: Rect  # on the net
    turn: int  # of its artwork, in degrees clockwise


@dataclass(frozen=True)
class Net:
    """The top-left corner of its first wall is the origin."""

    panels: Sequence[Panel]
    cut: Sequence[Point]  # clockwise
    folds: Sequence[Line]
    glue: Sequence[Sequence[Point]]  # the flaps that take it

    @property
    def extent(self) -> Rect:
        return bounds(self.cut)


class _Flap(NamedTuple):
    """What hangs on one end of a wall. A point is so far along the wall, and so far out from it."""

    rim: Sequence[Point]
    folds: Sequence[float] = (0,)  # how far out


def make_net(box: TuckBox, walls: Sequence[str]) -> Net:
    """Walls in a strip, which ends in a flap that is glued inside the next side."""
    height, depth = box.height, box.depth
    *lefts, right = accumulate((depth if wall == "side" else box.width for wall in walls), initial=0.0)
    panels: list[Panel] = []
    top: list[Point] = []
    bottom: list[Point] = []
    folds: list[Line] = []
    glue: list[Sequence[Point]] = []
    for index, (wall, left, end) in enumerate(zip(walls, lefts, [*lefts[1:], right], strict=True)):
        panels += _panels(box, wall, left)
        upper, lower = _flaps(box, wall, is_before_lid=walls[index + 1 : index + 2] == ("back",))
        top += [(left + along, -out) for along, out in upper.rim]
        bottom += (rim := [(left + along, height + out) for along, out in lower.rim])
        levels = [*(-out for out in upper.folds), *(height + out for out in lower.folds)]
        folds += [*((left, y, end, y) for y in levels), (end, 0, end, height)]
        if wall == "back" and box.has_glued_bottom:
            glue.append(rim)
    flap = min(12, depth - 1)
    seam = [(right, 0.0), *tab_tips((right, 0), (right, height), flap, flap / 3), (right, height)]
    points = [*top, *seam, *reversed(bottom)]
    cut = [point for point, before in zip(points, [points[-1], *points], strict=False) if point != before]
    return Net(panels, cut, folds, [*glue, seam])


def _panels(box: TuckBox, wall: str, left: float) -> Iterator[Panel]:
    """The top and the bottom read from the front of the box, and the sides downwards, like a book's spine."""
    if wall == "side":
        yield Panel(wall, Rect(left, 0, box.depth, box.height), 90)
        return
    yield Panel(wall, Rect(left, 0, box.width, box.height), 0)
    if wall == "back":
        yield Panel("top", Rect(left, -box.depth, box.width, box.depth), 180)
    if (wall == "front") == box.has_glued_bottom:
        yield Panel("bottom", Rect(left, box.height, box.width, box.depth), 0 if wall == "front" else 180)


def _flaps(box: TuckBox, wall: str, is_before_lid: bool) -> tuple[_Flap, _Flap]:
    """Those on a wall's top and bottom."""
    width, depth = box.width, box.depth
    if wall == "side":
        length = min(19 if box.has_glued_bottom else TONGUE, width / 2 - 1)
        # The corner at the front is cut back further, to let the tongue in.
        tapers = [min(0.35 * depth, 5), min(0.12 * depth, 1.5)][:: 1 if is_before_lid else -1]
        dust = _trapezium(depth, length, *tapers)
        return dust, dust
    if wall == "back":
        lid = _lid(width, depth, min(TONGUE, box.height / 3))
        return lid, _trapezium(width, min(20, depth - 1), 3, 3) if box.has_glued_bottom else lid
    floor = _trapezium(width, depth, 0, 0) if box.has_glued_bottom else _Flap([(0, 0), (width, 0)], ())
    return _notched(width), floor


def _trapezium(width: float, length: float, left: float, right: float) -> _Flap:
    return _Flap([(0, 0), (left, length), (width - right, length), (width, 0)])


def _lid(width: float, depth: float, tongue: float) -> _Flap:
    """Its tongue is half a millimetre narrower on each side, and has round corners."""
    radius = min(0.8 * tongue, width / 3)
    corner = [
        (0.5 + radius * (1 - math.cos(angle)), depth + tongue - radius * (1 - math.sin(angle)))
        for angle in (math.radians(degrees) for degrees in range(0, 91, 6))
    ]
    half = [(0, 0), (0, depth), (0.5, depth), *corner]
    return _Flap([*half, *((width - along, out) for along, out in reversed(half))], (0, depth))


def _notched(width: float) -> _Flap:
    across, down = (side * min(1, width / 40) for side in NOTCH)
    angles = (math.radians(degrees) for degrees in range(0, 181, 10))
    notch = [(width / 2 - across / 2 * math.cos(angle), -down * math.sin(angle)) for angle in angles]
    return _Flap([(0, 0), *notch, (width, 0)], ())
